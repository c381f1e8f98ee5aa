"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kdgui.choices import METRICS, SCALES, SEPARATORS, TIES, WEIGHTS

Command = Callable[..., Any]

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


def examples(*commands: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  kdgui {command}" for command in commands)


def _bundle(keyword: str, **options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Add options to a command, which receives those that were given as one dictionary."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def collect(**values: Any) -> Any:
            given = {name: value for name in options if (value := values.pop(name)) is not None}
            return command(**values, **{keyword: given})

        decorated: Command = collect
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def _separator(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    return text and (SEPARATORS | {"\\t": "\t", "space": " "}).get(text, text)


def comma_list(context: click.Context, parameter: click.Parameter, text: str | None) -> list[str] | None:
    import csv

    return None if text is None else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))


def _column_or_none(context: click.Context, parameter: click.Parameter, text: str | None) -> str | bool | None:
    return False if text in ("", "none") else text


reading_options = _bundle(
    "reading",
    sheet=click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number."),
    header_row=click.option(
        "--header-row", type=click.IntRange(0), metavar="LINE", help="The header's line; 0 for none."
    ),
    separator=click.option("--separator", callback=_separator, help=f"{', '.join(SEPARATORS)}, or any one character."),
    decimal=click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    encoding=click.option("--encoding", help="The text encoding, such as cp1252.  [default: UTF-8]"),
)

features_option = click.option(
    "--features", metavar="A,B", callback=comma_list, help="The feature columns, by name or number."
)

role_options = _bundle(
    "roles",
    label=click.option("--label", metavar="COLUMN", callback=_column_or_none, help="The label column, or none."),
    features=features_option,
    name=click.option("--name", metavar="COLUMN", callback=_column_or_none, help="The column of point names, or none."),
)

scale_option = click.option("--scale", type=click.Choice(SCALES), help="How features are weighted in distances.")

_voting = {
    "metric": click.option("--metric", type=click.Choice(METRICS), help="The distance."),
    "p": click.option("-p", type=float, help="Minkowski's power, from 1 to inf."),
    "weights": click.option("--weights", type=click.Choice(WEIGHTS), help="How much each neighbour's vote counts."),
    "ties": click.option("--ties", type=click.Choice(TIES), help="Which class wins a tied vote."),
    "scale": scale_option,
}
voting_options = _bundle("settings", **_voting)
classifier_options = _bundle("settings", k=click.option("-k", type=int, help="The number of neighbours."), **_voting)

force_option = click.option("--force", is_flag=True, help="Overwrite the output file if it exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
