"""Writes a dataset's points as a table that imports back unchanged."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.tables.table import Role, distinct_names
from kdgui.tables.writers import Output, check_destination, write_table

_BATCH_CELLS = 200_000


def export_points(data: Dataset, path: str | Path) -> None:
    """Write CSV, Excel or Parquet, as the suffix of `path` says."""
    check_destination(Path(path), len(data))
    write_table(points_table(data), Path(path))


def points_table(data: Dataset) -> Output:
    """The points in id order: their names if they have any, their features, and their label."""
    named = bool(data.state.names)
    headings = distinct_names([*data.features, data.label_name, "name"])
    roles: list[Role] = ["feature"] * len(data.features)

    def batches() -> Iterator[pl.DataFrame]:
        ids, points, codes = data.ids, data.points, data.class_indexes
        classes = pl.Series("label", data.classes, pl.Enum(data.classes))
        size = _BATCH_CELLS // len(headings)
        for start in range(0, len(data), size):
            progress.report(start / len(data))
            rows = slice(start, start + size)
            names = [pl.Series("name", data.state.names.get(ids[rows]), pl.String)] if named else []
            features = [pl.Series(str(axis), column) for axis, column in enumerate(points[rows].T)]
            yield pl.DataFrame([*names, *features, classes.gather(codes[rows])])

    if named:
        return Output([headings[-1], *headings[:-1]], batches(), ["name", *roles, "label"])
    return Output(headings[:-1], batches(), [*roles, "label"])
