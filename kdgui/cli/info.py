"""`kdgui info`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kdgui.cli import options
from kdgui.cli.files import load_dataset
from kdgui.cli.terminal import say, say_table

if TYPE_CHECKING:
    from kdgui.dataset.dataset import Dataset


@click.command(epilog=options.examples("info penguins.kdtree", "info penguins.csv --json"))
@click.argument("file", type=options.INPUT)
@options.json_option
@options.role_options
@options.reading_options
def info(file: Path, as_json: bool, roles: dict[str, Any], reading: dict[str, Any]) -> None:
    """Describe a dataset, or what a table would import as."""
    facts = _facts(load_dataset(file, **roles, **reading))
    if as_json:
        click.echo(json.dumps(facts, indent=2))
        return
    say(f"Points: {facts['points']:,}")
    for title in ("tree", "settings"):
        say(f"{title.capitalize()}: " + ", ".join(f"{name}={value}" for name, value in facts[title].items()))
    say("")
    ranges = ((name, *(f"{end:g}" for end in ends or ()), "", "")[:3] for name, ends in facts["ranges"].items())
    say_table([("Feature", "Lowest", "Highest"), *ranges])
    say("")
    say_table([(facts["label"], "Points"), *((name, f"{count:,}") for name, count in facts["classes"].items())])


def _facts(data: "Dataset") -> dict[str, Any]:
    tree, bounds = data.tree, data.tree.bounds
    return {
        "points": len(data),
        "features": list(data.features),
        "ranges": {
            name: None if bounds is None else [float(end[axis]) for end in bounds]
            for axis, name in enumerate(data.features)
        },
        "label": data.label_name,
        "classes": data.counts,
        "tree": {"depth": int(tree.depth), "nodes": int(tree.node_count), **tree.options._asdict()},
        "settings": settings_as_json(data),
    }


def settings_as_json(data: "Dataset") -> dict[str, Any]:
    """JSON has no infinity, which `p` may be."""
    return {name: "inf" if value == float("inf") else value for name, value in asdict(data.settings).items()}
