"""Turns a table's rows into points, and reports every choice and everything that was left out."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from kdgui import limits, progress
from kdgui.tables import faults, totals
from kdgui.tables.numbers import NumberReader
from kdgui.tables.roles import Roles, profile_columns
from kdgui.tables.table import (
    LINE,
    MISFIT,
    ReadOptions,
    Table,
    TableError,
    as_text,
    cells_of,
    empty_rows,
    trimmed,
    without_rows,
)
from kdgui.tables.words import counted, listed, quoted

ONLY_CLASS = "unlabelled"


class SkippedRow(NamedTuple):
    line: int
    column: str | None  # None if the fault lies with the row as a whole.
    value: str
    reason: str

    def __str__(self) -> str:
        return f"Line {self.line:,}: {faults.describe(self.column, self.value, self.reason)}"


@dataclass(frozen=True)
class SkippedRows:
    """A sequence of `SkippedRow`, kept as a frame because there may be millions."""

    frame: pl.DataFrame

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, index: int) -> SkippedRow:
        return SkippedRow(*self.frame.row(index))

    def __iter__(self) -> Iterator[SkippedRow]:
        return map(SkippedRow._make, self.frame.iter_rows())


@dataclass(frozen=True)
class TablePoints:
    path: Path
    options: ReadOptions
    has_header: bool
    features: list[str]
    label: str | None
    name: str | None
    points: np.ndarray
    classes: list[str]
    codes: np.ndarray  # Each point's index into `classes`.
    names: pl.Series | None
    skipped: SkippedRows
    notices: list[str]


class LoadedTable:
    """A table in memory, whose points can be taken under one choice of roles after another."""

    def __init__(self, table: Table) -> None:
        self.table = table
        rows = table.load()
        empty = empty_rows(cells_of(rows).with_columns(rows[MISFIT]))
        self.rows = without_rows(rows, empty)
        self._empty_rows = len(empty)
        if self.rows.is_empty():
            raise TableError(f"{table.path.name} has no rows of data.")
        self.profiles = profile_columns(table, self.rows)

    def points(self, roles: Roles) -> TablePoints:
        table, rows = self.table, self.rows
        if not roles.features:
            raise TableError(
                f"{table.path.name} has no numeric column to use as a feature. {self._left_out(roles)}".strip()
            )
        limits.check_size(len(rows), len(roles.features))
        reader = NumberReader(table)
        numbers = reader.read(rows, roles.features)
        progress.report(0.4)

        found = [self._totals(roles, numbers), *faults.coordinate_faults(table, rows, roles.features, numbers)]
        if roles.label is None:
            labels = pl.repeat(ONLY_CLASS, len(rows), eager=True)
        else:
            labels = self._text(roles.label)
            unlabelled = (labels == "").arg_true()
            found.append(
                faults.faults_at(unlabelled, table.columns[roles.label], labels.gather(unlabelled), "is empty")
            )
        progress.report(0.7)
        skipped = faults.first_faults(found)
        usable = faults.usable_rows(len(rows), skipped)

        labels = labels.filter(usable)
        classes = labels.unique(maintain_order=True)
        limits.check_classes(len(classes))
        names = None if roles.name is None else self._text(roles.name).filter(usable).replace("", None)
        return TablePoints(
            table.path,
            replace(table.options, decimal=reader.decimal),
            table.has_header,
            [table.columns[column] for column in roles.features],
            None if roles.label is None else table.columns[roles.label],
            None if roles.name is None else table.columns[roles.name],
            faults.stack(numbers, usable),
            classes.to_list(),
            labels.cast(pl.Enum(classes)).to_physical().to_numpy(),
            names,
            SkippedRows(skipped.with_columns(row=rows[LINE].gather(skipped["row"])).rename({"row": LINE})),
            self._notices(roles, reader),
        )

    def _text(self, column: int) -> pl.Series:
        cells = self.rows[str(column)]
        text = trimmed(cells.fill_nan(None) if cells.dtype.is_float() else cells)
        if text.str.contains(r"[^ -~]").any():
            text = text.str.normalize("NFC").str.strip_chars("\0\u200b\ufeff").str.strip_chars()
        return text.replace(self.table.missing, "") if self.table.missing else text

    def _totals(self, roles: Roles, numbers: Sequence[pl.Series]) -> pl.DataFrame:
        others = (self.rows[str(column)] for column in range(len(self.profiles)) if column not in roles.features)
        texts = [as_text(column) for column in others if column.dtype in (pl.String, pl.Categorical)]
        rows = pl.Series(totals.find_totals(texts, numbers), dtype=pl.UInt32)
        values = trimmed(self.rows["0"].gather(rows))
        return faults.faults_at(rows, None, values, totals.REASON)

    def _left_out(self, roles: Roles) -> str:
        by_reason = defaultdict(list)
        for column, reason in roles.reasons.items():
            if self.table.headings[column] or self.profiles[column].filled:
                by_reason[reason].append(self.table.columns[column])
        groups = "; ".join(f"{listed(columns)} ({reason})" for reason, columns in by_reason.items())
        return f"Left out {groups}." if groups else ""

    def _notices(self, roles: Roles, reader: NumberReader) -> list[str]:
        notices = [*self.table.notices, *filter(None, [self._left_out(roles)])]
        if self._empty_rows:
            notices.append(f"Left out {counted(self._empty_rows, 'empty row')}.")
        return notices + reader.notices()


def lookalike_notices(classes: Sequence[str]) -> list[str]:
    """Point out the labels that may be one class typed in two ways. They stay apart."""
    groups = defaultdict(list)
    for label in classes:
        groups[unicodedata.normalize("NFKC", label).casefold().removesuffix(".")].append(label)
    return [
        f"The labels {' and '.join(map(quoted, group))} differ only by case or a final period. They stay apart."
        for group in groups.values()
        if len(group) > 1
    ]
