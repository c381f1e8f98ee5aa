"""`kdgui classify`."""

from pathlib import Path
from typing import Any

import click

from kdgui.cli import options
from kdgui.cli.files import check_output, deliver, load_dataset, with_settings
from kdgui.cli.terminal import notify


@click.command(
    epilog=options.examples(
        "classify penguins.kdtree new.csv -o answers.csv",
        "classify penguins.kdtree new.csv -k 7 --metric manhattan --neighbors",
        "classify penguins.kdtree --point 45.2,15.1,5000",
    )
)
@click.argument("file", type=options.INPUT)
@click.argument("table", type=options.INPUT, required=False)
@click.option("--point", "points", metavar="X,Y", multiple=True, help="A point to classify in place of a table.")
@click.option("-o", "--output", type=options.OUTPUT, help="A .csv, .tsv, .xlsx or .parquet file.  [default: print CSV]")
@options.classifier_options
@click.option("--neighbors", "--neighbours", is_flag=True, help="Add each neighbour, its label and its distance.")
@options.features_option
@options.reading_options
@options.force_option
def classify(
    file: Path,
    table: Path | None,
    points: tuple[str, ...],
    output: Path | None,
    settings: dict[str, Any],
    neighbors: bool,
    features: list[str] | None,
    reading: dict[str, Any],
    force: bool,
) -> None:
    """Classify a table's rows by the points of a dataset.

    The output keeps every row and column, and adds the predicted class and its share of the vote. Settings that are
    not given are the dataset's own.
    """
    if (table is None) == (not points):
        raise click.UsageError("Give either a TABLE or --point.")
    check_output(output, force, file, table)

    from kdgui.dataset.predicting import Predictions
    from kdgui.tables.reader import open_table, table_of_points
    from kdgui.tables.table import ReadOptions

    rows = None if table is None else open_table(table, ReadOptions(**reading))
    data = with_settings(load_dataset(file), settings)
    predictions = Predictions(data, rows or table_of_points(points, data.features), features, neighbors)
    deliver(predictions.output(), output, "Classifying")
    if table is not None:
        notify(*predictions.notices())
        if predictions.unclassified == predictions.rows:
            raise click.ClickException("No row could be classified.")
