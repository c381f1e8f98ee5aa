"""Says why a row cannot be a point."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kdgui.limits import MAX_COORDINATE
from kdgui.tables.table import MISFIT, Table, trimmed
from kdgui.tables.words import MISSING, quoted

SCHEMA = pl.Schema({"row": pl.UInt32(), "column": pl.String(), "value": pl.String(), "reason": pl.String()})


def faults_at(rows: pl.Series, column: str | None, values: pl.Series, reasons: pl.Series | str) -> pl.DataFrame:
    def spread(value: pl.Series | str | None) -> pl.Series:
        return value if isinstance(value, pl.Series) else pl.repeat(value, len(rows), dtype=pl.String, eager=True)

    return pl.DataFrame({"row": rows, "column": spread(column), "value": values, "reason": spread(reasons)}, SCHEMA)


def first_faults(faults: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """One fault for each row, in the order of the rows."""
    return pl.concat([SCHEMA.to_frame(), *faults]).unique("row", keep="first").sort("row")


def coordinate_faults(
    table: Table, batch: pl.DataFrame, columns: Sequence[int], numbers: Sequence[pl.Series]
) -> list[pl.DataFrame]:
    faults = []
    if batch[MISFIT].null_count() < len(batch):
        rows = batch[MISFIT].is_not_null().arg_true()
        reason = f"does not fit the {len(table.columns)} columns"
        faults.append(faults_at(rows, None, batch[MISFIT].gather(rows), reason))
    reported = np.zeros(len(batch), dtype=bool)
    for column, values in zip(columns, numbers, strict=True):
        bad = ~(np.abs(values.to_numpy()) <= MAX_COORDINATE)
        if bad.any():
            rows = pl.Series(np.flatnonzero(bad & ~reported), dtype=pl.UInt32)
            reported |= bad
            text = trimmed(batch[str(column)].gather(rows))
            reasons = pl.select(
                pl.when(text.str.to_lowercase().is_in(list(MISSING)))
                .then(pl.lit("is missing"))
                .when(values.gather(rows).is_null())
                .then(pl.lit("is not a number"))
                .otherwise(pl.lit(f"is past the limit of {MAX_COORDINATE:g}"))
            ).to_series()
            faults.append(faults_at(rows, table.columns[column], text, reasons))
    return faults


def usable_rows(count: int, faults: pl.DataFrame) -> np.ndarray:
    usable = np.ones(count, dtype=bool)
    usable[faults["row"].to_numpy()] = False
    return usable


def stack(numbers: Sequence[pl.Series], usable: np.ndarray) -> np.ndarray:
    """The usable rows of the columns, as an (n, d) array."""
    points = np.empty((np.count_nonzero(usable), len(numbers)))
    for axis, values in enumerate(numbers):
        points[:, axis] = values.to_numpy() if len(points) == len(usable) else values.to_numpy()[usable]
    return points


def describe(column: str | None, value: str, reason: str) -> str:
    """A fault as a phrase: `mass is missing ('NA')`."""
    return f"{'the row' if column is None else column} {reason}" + (f" ({quoted(value)})" if value else "")
