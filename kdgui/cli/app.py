"""The group of commands. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from kdgui.cli.classify import classify
from kdgui.cli.evaluate import evaluate
from kdgui.cli.info import info
from kdgui.cli.options import INPUT, examples
from kdgui.cli.render import render
from kdgui.cli.terminal import printable, showing_notices
from kdgui.cli.transfer import export, import_table
from kdgui.errors import KdguiError


class Commands(click.Group):
    """Opens the window when no command is named, and turns a user's error into one line."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names_a_file = Path(args[0]).suffix or Path(args[0]).exists()
        if args[0] not in self.commands and names_a_file:
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KdguiError as error:
            raise click.ClickException(printable(" ".join(str(error).splitlines()))) from error
        except click.UsageError as error:
            error.ctx = None  # Without it, click prints the cause alone and not the usage above it.
            raise
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has had enough.
        except OSError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("There is not enough memory for this.") from error


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Loading the libraries makes many objects and no garbage. Looking for it, also at exit, slows a short run."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@click.command("open", epilog=examples("open penguins.csv"))
@click.argument("file", required=False, type=INPUT)
def open_window(file: Path | None) -> None:
    """Open the window, on a .kdtree file or a table."""
    from kdgui.gui.app import run

    raise SystemExit(run(file))


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples("penguins.csv", "classify --help"),
)
@click.version_option(package_name="kdgui-explorer")
@click.pass_context
def main(context: click.Context) -> None:
    """Explore kd-trees and classify by nearest neighbours.

    `kdgui` and `kdgui FILE` open the window. The other commands need no display.
    """
    if context.invoked_subcommand is None:
        context.invoke(open_window)
    elif context.invoked_subcommand != "open":
        context.with_resource(_collecting_rarely())
        context.with_resource(showing_notices())


for command in (open_window, import_table, classify, evaluate, export, info, render):
    main.add_command(command)
