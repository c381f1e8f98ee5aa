"""What every format is read into: named columns, and rows that arrive in batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import polars as pl

from kdgui.choices import SEPARATORS
from kdgui.errors import BadArgumentError
from kdgui.limits import MAX_CELLS, MAX_POINTS
from kdgui.tables.words import listed, normalised, quoted

# A batch holds the table's columns under the names "0", "1"…, since real headings may be empty, repeat, or look like
# patterns to polars. These two follow them.
LINE = "line"  # Where the row starts in the file, from 1.
MISFIT = "misfit"  # The row's text, if its cells do not line up with the columns; else null.

MAX_COLUMNS = 4_096
FREE_CELLS = 5_000_000  # A table that spans more must be about as full as real data is.

Role = Literal["feature", "label", "name", "ignore"]


class TableError(BadArgumentError):
    """A table cannot be read as it stands."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is found from the file itself."""

    sheet: str | int | None = None  # A name, or a number from 1.
    header_row: int | None = None  # A line number from 1, or 0 for no header.
    separator: str | None = None  # One character; a space stands for runs of blanks.
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise TableError(f"The separator must be one ASCII character other than a quote; got {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark must be a point or a comma; got {self.decimal!r}.")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise TableError(f"The header row must be a line number, or 0 for none; got {self.header_row!r}.")

    def describe(self) -> str:
        separator = next((name for name, mark in SEPARATORS.items() if mark == self.separator), repr(self.separator))
        parts = (
            self.sheet is not None and f"sheet {quoted(str(self.sheet))}",
            self.separator and f"separated by {separator}",
            self.header_row is not None and (f"header on line {self.header_row}" if self.header_row else "no header"),
            self.decimal == "," and "decimal commas",
        )
        return ", ".join(part for part in parts if part) or "columns as declared"


@dataclass
class Table:
    path: Path
    headings: list[str]  # As written; empty where a column has none.
    batches: Callable[[], Iterator[pl.DataFrame]]  # Reads the rows from the start, reporting progress.
    options: ReadOptions  # With what was found filled in.
    declared: dict[int, Role] = field(default_factory=dict)  # The roles that the file itself states.
    notices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    missing: str | None = None  # The format's own mark for no value.
    stores_numbers: bool = False  # Whether true numbers, with a point, may stand among text with decimal commas.
    count_rows: Callable[[], int] = lambda: 0  # Cheap, for formats whose size is not checked on opening.

    def __post_init__(self) -> None:
        self.columns = distinct_names(self.headings)

    @property
    def has_header(self) -> bool:
        return any(self.headings)

    def load(self) -> pl.DataFrame:
        """Every row at once."""
        check_shape(self.count_rows() - (self.options.header_row or 0), len(self.columns))
        batches = list(self.batches())
        if not sum(map(len, batches)):
            raise TableError(f"{self.path.name} has no rows of data.")
        return pl.concat(batches, rechunk=False)

    def find(self, name: str) -> int | None:
        """The column of that name, in whatever case, and with whatever stands between its words."""
        for spelling in (normalised, lambda text: normalised(text).casefold(), _letters):
            wanted = spelling(name)
            matches = [index for index, column in enumerate(self.columns) if wanted and spelling(column) == wanted]
            if len(matches) == 1 and self.headings.count(self.headings[matches[0]] or "\n") <= 1:
                return matches[0]
            if matches:
                raise TableError(f"{self.path.name} has several columns called {quoted(name)}. Choose one by number.")
        return None

    def index(self, column: str | int) -> int:
        """The column that a user means, by its name or by its number from 1."""
        found = self.find(column) if isinstance(column, str) else None
        if found is None and str(column).isdecimal() and 1 <= int(column) <= len(self.columns):
            found = int(column) - 1
        if found is None:
            raise TableError(f"{self.path.name} has no column {quoted(str(column))}. It has {listed(self.columns)}.")
        return found


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, normalised(name).casefold()))


def distinct_names(headings: Sequence[str]) -> list[str]:
    """A name of its own for each column: `column 3` where it has none, `x (2)` for a second `x`."""
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for number, heading in enumerate(headings, 1):
        name = stem = " ".join(normalised(heading).split()) or f"column {number}"
        while name in names:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        names[name] = None
    return list(names)


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that no dataset could hold. A label and a name column are allowed for."""
    cells = rows * (columns - 2)
    for count, limit, what in (
        (rows, MAX_POINTS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise TableError(f"The table's {count:,} {what} are more than the limit of {limit:,}.")


def as_batch(cells: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Give consecutive, well-formed rows the shape of a batch."""
    cells = cells.clone()
    cells.columns = [str(index) for index in range(cells.width)]
    return cells.with_columns(
        pl.int_range(first_line, first_line + len(cells)).alias(LINE), pl.lit(None, pl.String).alias(MISFIT)
    )


def cells_of(batch: pl.DataFrame) -> pl.DataFrame:
    return batch.drop(LINE, MISFIT)


def as_text(column: pl.Series) -> pl.Series:
    """Any column as text, since Parquet's have types."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        return pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()], pl.String)
    return column.cast(pl.String)


def trimmed(column: pl.Series) -> pl.Series:
    """A column's text without padding, and empty rather than null."""
    return as_text(column).str.strip_chars().fill_null("")


def empty_rows(cells: pl.DataFrame) -> pl.Series:
    """The positions of the rows that hold nothing. Each column is looked at only where those before it were empty."""
    rows = None
    for column in cells:
        if column.dtype.is_numeric():
            column = column.is_null() if rows is None else column.gather(rows).is_null()
        else:
            column = trimmed(column if rows is None else column.gather(rows)) == ""
        rows = column.arg_true() if rows is None else rows.filter(column)
        if rows.is_empty():
            break
    return pl.Series(dtype=pl.UInt32) if rows is None else rows


def without_rows(batch: pl.DataFrame, positions: pl.Series) -> pl.DataFrame:
    if positions.is_empty():
        return batch
    return batch.filter(pl.repeat(True, len(batch), eager=True).scatter(positions, False))
