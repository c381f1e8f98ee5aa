"""`kdgui render`."""

import re
from pathlib import Path
from typing import Any

import click

from kdgui.cli import options
from kdgui.cli.files import check_output, load_dataset, with_settings
from kdgui.cli.terminal import progress_bar


def _size(context: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[x×,](\d{1,9})", text.strip().lower())
    if match is None:
        raise click.BadParameter("write it as 1000x700.")
    return int(match[1]), int(match[2])


@click.command(
    epilog=options.examples(
        "render penguins.kdtree -o map.png",
        "render penguins.kdtree -o map.svg --axes bill_length,mass -k 15 --dark",
    )
)
@click.argument("file", type=options.INPUT)
@click.option("-o", "--output", type=options.OUTPUT, required=True, help="A .png or .svg file.")
@click.option("--size", default="1000x700", show_default=True, callback=_size, help="Width and height, in pixels.")
@click.option("--axes", metavar="A,B", callback=options.comma_list, help="The two features to show, by name or number.")
@click.option(
    "--layers",
    metavar="A,B",
    callback=options.comma_list,
    help="Any of points, splits, regions and shading.  [default: the first three]",
)
@click.option("--dark", is_flag=True, help="Draw on a dark background.")
@options.classifier_options
@options.force_option
def render(
    file: Path,
    output: Path,
    size: tuple[int, int],
    axes: list[str] | None,
    layers: list[str] | None,
    dark: bool,
    settings: dict[str, Any],
    force: bool,
) -> None:
    """Draw a dataset's points and decision regions."""
    check_output(output, force, file)

    from kdgui.gui.export import render_to_file

    data = with_settings(load_dataset(file), settings)
    view: dict[str, Any] = {} if layers is None else {"layers": layers}
    if axes is not None:
        view["axes"] = tuple(_axis(name, list(data.features)) for name in axes)
        if len(axes) != 2 or len(set(view["axes"])) != 2:
            raise click.UsageError("--axes takes two different features.")
    with progress_bar("Drawing"):
        render_to_file(data, output, size=size, dark=dark, **view)


def _axis(name: str, features: list[str]) -> int:
    for spellings in (
        features,
        [feature.casefold() for feature in features],
        [str(n + 1) for n in range(len(features))],
    ):
        for wanted in (name, name.casefold()):
            if wanted in spellings:
                return spellings.index(wanted)
    raise click.UsageError(f"There is no feature {name!r}. The features are {', '.join(map(repr, features))}.")
