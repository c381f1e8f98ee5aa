"""Classifies a table's rows. It streams, so a table of any length needs the same memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.tables import faults
from kdgui.tables.matching import match_features
from kdgui.tables.numbers import NumberReader
from kdgui.tables.reader import open_table
from kdgui.tables.roles import Column, profile_columns
from kdgui.tables.table import LINE, ReadOptions, Table, TableError, cells_of, distinct_names
from kdgui.tables.words import counted, listed
from kdgui.tables.writers import Output, write_table

_RESULT_CELLS = 1_000_000  # Neighbours held at once.
_ROWS_PER_WRITE = 30_000  # Few enough that writing Excel can be cancelled soon.


class Predictions:
    """Every row and column of a table, followed by `predicted`, `vote_share` and, for a row with neither, `reason`."""

    def __init__(
        self,
        data: Dataset,
        table: Table,
        features: Sequence[Column] | None = None,
        neighbors: bool = False,
        **settings: Any,
    ) -> None:
        self._data, self._table, self._neighbors, self._settings = data, table, neighbors, settings
        self._k = data.settings.replace(**settings).k
        self._classes = pl.Series(data.classes, dtype=pl.Enum(data.classes))
        self._reader = NumberReader(table)
        self.rows = self.unclassified = 0
        self.first_fault: str | None = None
        with progress.part(0, 0):
            self._columns = match_features(
                table, data.features, lambda: profile_columns(table, self._first_batch()), features
            )

    def output(self) -> Output:
        """The rows are classified as its batches are read."""
        table = self._table
        headings = [*(table.headings if table.has_header else table.columns), *self._added_headings()]
        if table.options.separator != ";":
            return Output(headings, self._batches(), copied=len(table.columns))
        # The new numbers should open in the same spreadsheet as the old ones.
        with progress.part(0, 0):
            self._reader.read(self._first_batch(), self._columns)
        return Output(headings, self._batches(), (), len(table.columns), ";", self._reader.decimal or ".")

    def notices(self) -> list[str]:
        notices = [*self._table.notices, *self._reader.notices()]
        if not self._table.has_header:
            notices.append(
                f"With no header, the features are {listed([self._table.columns[c] for c in self._columns])}."
            )
        notices.append(f"Classified {counted(self.rows - self.unclassified, 'row')} of {self._table.path.name}.")
        if self.unclassified:
            notices.append(
                f"Kept {counted(self.unclassified, 'row')} with a reason in place of a class. {self.first_fault}."
            )
        return notices

    def _added_headings(self) -> list[str]:
        added = ["predicted", "vote_share"]
        for rank in range(1, self._k + 1) if self._neighbors else ():
            added += [f"neighbor_{rank}", f"neighbor_{rank}_label", f"distance_{rank}"]
        return distinct_names([*self._table.columns, *added, "reason"])[len(self._table.columns) :]

    def _first_batch(self) -> pl.DataFrame:
        for batch in self._table.batches():
            if len(batch):
                return batch
        raise TableError(f"{self._table.path.name} has no rows of data.")

    def _batches(self) -> Iterator[pl.DataFrame]:
        size = max(1, _RESULT_CELLS // self._k)
        for batch, before, after in _with_positions(self._table.batches()):
            numbers = self._reader.read(batch, self._columns)
            for start in range(0, len(batch), size):
                position = before + (after - before) * start / len(batch)
                with progress.part(position, position):
                    result = self._classify(batch.slice(start, size), [part.slice(start, size) for part in numbers])
                for piece in result.iter_slices(_ROWS_PER_WRITE):
                    progress.report(position)
                    yield piece
        if not self.rows:
            raise TableError(f"{self._table.path.name} has no rows of data.")

    def _classify(self, batch: pl.DataFrame, numbers: list[pl.Series]) -> pl.DataFrame:
        bad = faults.first_faults(faults.coordinate_faults(self._table, batch, self._columns, numbers))
        usable = faults.usable_rows(len(batch), bad)
        added = self._answers(faults.stack(numbers, usable))
        reasons = pl.repeat(None, len(batch), dtype=pl.String, eager=True)
        if len(bad):
            places = pl.Series(np.cumsum(usable) - 1).scatter(bad["row"], None)
            added = [column.gather(places) for column in added]
            reasons = reasons.scatter(bad["row"], [faults.describe(*fault) for fault in bad.drop("row").iter_rows()])
            first = bad["row"][0]
            self.first_fault = self.first_fault or f"Line {batch[LINE][first]:,}: {reasons[first]}"
        self.rows += len(batch)
        self.unclassified += len(bad)
        return cells_of(batch).hstack([column.alias(f"+{i}") for i, column in enumerate([*added, reasons])])

    def _answers(self, points: np.ndarray) -> list[pl.Series]:
        result = self._data.classify(points, **self._settings)
        columns = [self._classes.gather(result.class_indexes), pl.Series(result.shares, dtype=pl.Float64)]
        for rank in range(self._k) if self._neighbors else ():
            ids = result.ids[:, rank]
            columns += [
                pl.Series(self._data.names_of(ids), dtype=pl.String) if self._data.state.names else pl.Series(ids),
                self._classes.gather(result.neighbor_classes[:, rank]),
                pl.Series(result.distances[:, rank]),
            ]
        return columns


def _with_positions(batches: Iterator[pl.DataFrame]) -> Iterator[tuple[pl.DataFrame, float, float]]:
    """Each batch, with the fractions of the file that had been read before and after it."""
    fractions = [0.0]
    while True:
        before = fractions[-1]
        with progress.watch(fractions.append):
            batch = next(batches, None)
        if batch is None:
            return
        yield batch, before, fractions[-1]


def classify_table(
    data: Dataset, source: str | Path, destination: str | Path, options: ReadOptions | None = None, **choices: Any
) -> Predictions:
    """Write the classified rows of one file to another. `choices` are those of `Predictions`."""
    predictions = Predictions(data, open_table(source, options), **choices)
    write_table(predictions.output(), Path(destination))
    return predictions
