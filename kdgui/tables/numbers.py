"""Reads numbers as people write them: 1234.5, 1.234,5, 1 234,5, (12), −3, $4 or 5.1 cm."""

import re
from collections.abc import Sequence

import polars as pl

from kdgui.tables.table import LINE, Table, TableError, as_text
from kdgui.tables.words import quoted

_PLAIN = dict(zip("０１２３４５６７８９．，－−–\u00a0\u202f\u2009’", "0123456789.,---   '", strict=True))
_UNIT = r"(?:[$€£¥%]|°[CF]?|[A-Za-zµμ][A-Za-zµμ/²³]{0,4})"
_SUFFIX = rf"^[(+\-]?[\d.,' ]*\d\)?( ?{_UNIT})$"
_PREFIX = r"^[(+\-]?([$€£¥]) ?[+\-]?[\d.,]"
EITHER_MARK = r"^[+\-]?[1-9]\d{0,2}[.,]\d{3}$"  # 1,234 and 1.234 are numbers under both marks, and not the same ones.


def _grammar(decimal: str) -> str:
    mark, group = (r"\.", "[,' ]") if decimal == "." else (",", "[.' ]")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})"
    return rf"^[+\-]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][+\-]?\d+)?$"


class NumberReader:
    """Reads the columns of one table. What it learns of a column's decimal mark and unit holds for later batches."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._marks: dict[int, str] = {}
        self._units: dict[int, str] = {}

    @property
    def decimal(self) -> str | None:
        """The table's decimal mark, if it was given or its columns agree on one."""
        marks = set(self._marks.values())
        return self._table.options.decimal or (marks.pop() if len(marks) == 1 else None)

    def read(self, batch: pl.DataFrame, columns: Sequence[int], guess: bool = False) -> list[pl.Series]:
        """The columns as float64, null where a cell is no number.

        A cell that reads differently under the two marks, with nothing to settle it, is an error unless `guess`.
        """
        names = [str(column) for column in columns]
        readable = [name for name in names if batch[name].dtype.is_numeric() or batch[name].dtype == pl.String]
        plain = batch.select(pl.col(readable).cast(pl.Float64, strict=False))
        numbers = {
            name: plain[name] if name in plain else pl.repeat(None, len(batch), dtype=pl.Float64, eager=True)
            for name in names
        }
        texts = [name for name in readable if batch[name].dtype == pl.String]
        unusual = [name for name in texts if numbers[name].null_count() > batch[name].null_count()]
        # Where a point can only be the decimal mark, columns that were read without fail need no second look.
        if not unusual and not self._point_may_group():
            return list(numbers.values())

        for name in texts:
            if int(name) not in self._marks:
                self._learn(int(name), batch[name], numbers[name])
        for name in texts:
            mark = self._table.options.decimal or self._marks.get(int(name)) or self.decimal
            if mark is None and not guess:
                self._refuse_ambiguity(batch, int(name))
            if mark == ",":
                parsed = _parse(self._bare(int(name), batch[name]), mark)
                numbers[name] = parsed.fill_null(numbers[name]) if self._table.stores_numbers else parsed
            elif name in unusual:
                rows = (numbers[name].is_null() & batch[name].is_not_null()).arg_true()
                parsed = _parse(self._bare(int(name), batch[name].gather(rows)), mark or ".")
                numbers[name] = numbers[name].scatter(rows, parsed)
        return list(numbers.values())

    def notices(self) -> list[str]:
        return [
            f"Read {quoted(self._table.columns[column])} without its unit, {quoted(unit)}."
            for column, unit in self._units.items()
        ]

    def _point_may_group(self) -> bool:
        if self._table.options.decimal == ".":
            return False
        return self._table.options.separator == ";" or "," in (self._table.options.decimal, *self._marks.values())

    def _learn(self, column: int, cells: pl.Series, plain: pl.Series) -> None:
        """Look for the column's unit, and for cells that are numbers under only one of the marks."""
        step = max(1, len(cells) // 500)
        unread = cells.filter(plain.is_null()).drop_nulls()
        if column not in self._units and 2 * len(unread) > len(cells) - cells.null_count():
            sample = _tidy(unread.gather_every(step))
            units = sample.str.extract(_SUFFIX).fill_null(sample.str.extract(_PREFIX)).str.strip_chars().drop_nulls()
            if 2 * len(units) > len(sample):
                self._units[column] = units.mode().sort()[0]
        for candidates in (cells.gather_every(step), unread):
            text = self._bare(column, candidates)
            point, comma = text.str.contains(_grammar(".")), text.str.contains(_grammar(","))
            points, commas = (point & ~comma).sum(), (comma & ~point).sum()
            # A lone odd cell is a bad cell, unless nothing in the column speaks against it.
            if points != commas and (points > commas or commas > 1 or not text.str.contains(r"\.").any()):
                if candidates is not unread or not cells.str.contains(r"\.").any():
                    self._marks[column] = "." if points > commas else ","
                return

    def _bare(self, column: int, cells: pl.Series) -> pl.Series:
        """The cells without padding or unit, and with their sign in front."""
        text = _tidy(cells)
        if unit := self._units.get(column):
            text = text.str.replace(rf" ?{re.escape(unit)} ?", "")
        if text.str.contains(r"[)\-]$").any():
            text = text.str.replace(r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$", "-${1}${2}")
        return text

    def _refuse_ambiguity(self, batch: pl.DataFrame, column: int) -> None:
        text = self._bare(column, batch[str(column)])
        either = text.str.contains(EITHER_MARK)
        if not self._point_may_group():
            either &= text.str.contains(",", literal=True)
        if either.any() and not (text.str.contains(_grammar(".")) & ~text.str.contains(_grammar(","))).any():
            row = either.arg_true()[0]
            raise TableError(
                f"Line {batch[LINE][row]:,}, column {quoted(self._table.columns[column])}: the mark in "
                f"{quoted(text[row])} may set off decimals or thousands. Choose the decimal mark."
            )


def _tidy(cells: pl.Series) -> pl.Series:
    text = as_text(cells).str.strip_chars()
    return text.str.replace_many(_PLAIN) if text.str.contains(r"[^ -~]").any() else text


def _parse(text: pl.Series, decimal: str) -> pl.Series:
    valid = text.str.contains(_grammar(decimal))
    spelling = {"'": "", " ": ""} | ({",": ""} if decimal == "." else {".": "", ",": "."})
    return text.str.replace_many(spelling).cast(pl.Float64, strict=False).set(~valid.fill_null(False), None)
