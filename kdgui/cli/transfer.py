"""`kdgui import` and `kdgui export`."""

from pathlib import Path
from typing import Any

import click

from kdgui.choices import SPLITS
from kdgui.cli import options
from kdgui.cli.files import check_output, deliver, load_dataset
from kdgui.cli.terminal import notify, progress_bar


@click.command(
    "import",
    epilog=options.examples(
        "import penguins.csv -o birds.kdtree",
        "import penguins.csv -o bills.kdtree --label species --features bill_length,bill_depth",
        "import penguins.csv -o birds.kdtree --append",
    ),
)
@click.argument("table", type=options.INPUT)
@click.option("-o", "--output", type=options.OUTPUT, required=True, help="The .kdtree file to write.")
@options.role_options
@click.option("--append", is_flag=True, help="Add to the output file's points, matching columns by name.")
@options.reading_options
@options.scale_option
@click.option("--leaf-size", type=int, help="The most points in a leaf; 1 gives the textbook tree.")
@click.option("--split", type=click.Choice(SPLITS), help="How each node chooses its axis.")
@click.option("--skipped", type=options.OUTPUT, help="Write the list of skipped rows to this table.")
@options.force_option
def import_table(
    table: Path,
    output: Path,
    roles: dict[str, Any],
    append: bool,
    reading: dict[str, Any],
    skipped: Path | None,
    force: bool,
    **creation: Any,
) -> None:
    """Make a .kdtree file from a table, or add a table's rows to one."""
    from kdgui.dataset import importing
    from kdgui.dataset.dataset import Dataset
    from kdgui.tables.words import counted
    from kdgui.tables.writers import Output, check_destination, write_table

    creation = {name: value for name, value in creation.items() if value is not None}
    if append and creation:
        raise click.UsageError("--scale, --leaf-size and --split are for a new file, not for --append.")
    check_output(output, force or append, table)
    check_output(skipped, force, table, output if output.exists() else None)
    if skipped is not None:
        check_destination(skipped)

    with progress_bar("Importing"):
        if append:
            data = Dataset.open(output)
            report = importing.append_points(data, importing.read_like(data, table, **roles, **reading))
        else:
            data = importing.from_table(table, **roles, **reading, **creation)
            report = data.import_report
    notify(*report.lines())
    if skipped is not None:
        write_table(Output(report.skipped.frame.columns, [report.skipped.frame]), skipped)
    with progress_bar("Saving"):
        data.save(None if append else output, overwrite=force and not append)
    notify(f"Saved {counted(len(data), 'point')} in {output}.")


@click.command(epilog=options.examples("export penguins.kdtree -o points.xlsx", "export penguins.kdtree"))
@click.argument("file", type=options.INPUT)
@click.option("-o", "--output", type=options.OUTPUT, help="A .csv, .tsv, .xlsx or .parquet file.  [default: print CSV]")
@options.reading_options
@options.force_option
def export(file: Path, output: Path | None, reading: dict[str, Any], force: bool) -> None:
    """Write a dataset's points as a table."""
    from kdgui.dataset.exporting import points_table
    from kdgui.tables.writers import check_destination

    check_output(output, force, file)
    data = load_dataset(file, **reading)
    if output is not None:
        check_destination(output, len(data))
    deliver(points_table(data), output, "Exporting")
