"""The files that commands read and write."""

import io
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kdgui.cli.terminal import notify, printable, progress_bar
from kdgui.errors import KdguiError

if TYPE_CHECKING:
    from kdgui.dataset.dataset import Dataset
    from kdgui.tables.writers import Output


def is_dataset_file(path: Path) -> bool:
    if path.suffix.lower() == ".kdtree":
        return True
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def load_dataset(path: Path, **table_options: Any) -> "Dataset":
    """A saved dataset, or a table imported on the spot."""
    from kdgui.dataset.dataset import Dataset

    if is_dataset_file(path):
        if table_options:
            option = next(iter(table_options)).replace("_", "-")
            raise click.UsageError(f"--{option} is for tables, and {path.name} is a saved dataset.")
        with progress_bar("Opening"):
            return Dataset.open(path)
    with progress_bar("Importing"):
        data = Dataset.from_table(path, **table_options)
    notify(*str(data.import_report).splitlines())
    return data


def with_settings(data: "Dataset", settings: dict[str, Any]) -> "Dataset":
    """Override the saved settings for this run."""
    if "p" in settings and settings.setdefault("metric", "minkowski") != "minkowski":
        raise click.UsageError("-p goes with --metric minkowski.")
    data.configure(**settings)
    return data


def check_output(path: Path | None, force: bool, *inputs: Path | None) -> None:
    """Refuse, before any work is done, an output that would destroy something or cannot be made."""
    if path is None:
        return
    if not path.parent.is_dir():
        raise KdguiError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and any(source and path.samefile(source) for source in inputs):
        raise KdguiError(f"{path} is an input of this command. Choose another name for the output.")
    if path.exists() and not force:
        raise KdguiError(f"{path} exists. Add --force to overwrite it.")


def deliver(output: "Output", path: Path | None, title: str) -> None:
    """Write a table to a file, or as CSV to standard output."""
    from kdgui.tables.writers import write_csv, write_table

    if path is not None:
        with progress_bar(title):
            write_table(output, path)
    elif sys.stdout.isatty():
        write_csv(output, _Terminal())
    else:
        with progress_bar(title):
            write_csv(output, sys.stdout.buffer)
            sys.stdout.buffer.flush()


class _Terminal(io.BytesIO):
    def write(self, data: Any) -> int:
        click.echo(re.sub(r"[^\n\t -~]+", lambda match: printable(match[0]), bytes(data).decode()), nl=False)
        return len(data)
