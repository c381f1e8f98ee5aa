"""Measures a workbook before it is loaded.

The workbook library sets memory aside for the whole rectangle that a sheet's cells span, and cannot be stopped. A few
kilobytes can claim billions of cells, by one cell in a far corner or by a repeat count.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

import polars as pl

from kdgui import progress
from kdgui.tables.table import FREE_CELLS, TableError, check_shape
from kdgui.tables.words import quoted

MAX_CELLS_PER_VALUE = 20
FREE_BYTES = 64 * 2**20  # A workbook that unpacks to more must be about as compressible as real data is.
MAX_COMPRESSION = 100

_ROW = r"<(?:\w+:)?row(?:\s[^>]*)?>"
_ROW_NUMBER = r"""\sr\s*=\s*["']([0-9]+)"""
_CELL = r"<(?:\w+:)?c(?:[\s/][^>]*)?>"
_BARE_CELL = r"<(?:\w+:)?c>"
_FILLED_CELL = r"""<(?:\w+:)?c\s(?:[^>]*[^/>])?>"""
_ADDRESS = r"""\sr\s*=\s*["']([A-Za-z]+)(\d+)"""


def check_workbook(path: Path) -> None:
    """Check what the library reads on opening: shared text, and every sheet of an OpenDocument file."""
    if not zipfile.is_zipfile(path):
        return  # The old .xls format ends at 65,536 rows and 256 columns.
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max(FREE_BYTES, MAX_COMPRESSION * path.stat().st_size):
            raise TableError(
                f"{path.name} unpacks to {unpacked:,} bytes, more than the limit of {MAX_COMPRESSION} times its size."
            )
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as content:
                _OpenDocumentMeter().measure(content)
        else:
            archive.getinfo("xl/workbook.xml")
            for member in archive.infolist():
                if member.filename.lower().endswith("sharedstrings.xml"):
                    _check_text_count(path, archive.read(member))


def _check_text_count(path: Path, texts: bytes) -> None:
    for claim in re.findall(rb"""uniqueCount\s*=\s*["']\+?0*(\d{1,30})""", texts):
        if int(claim) > max(FREE_CELLS, len(texts)):
            raise TableError(f"{path.name} is damaged: it claims {int(claim):,} texts, more than it has room for.")


def check_sheet(path: Path, sheet: str) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if "content.xml" not in archive.namelist():
            with archive.open(_member_of(archive, sheet)) as content:
                _check_span(sheet, *_measure_excel_sheet(content))


def _check_span(sheet: str, rows: int, columns: int, values: int) -> None:
    if rows * columns > max(FREE_CELLS, MAX_CELLS_PER_VALUE * values):
        raise TableError(
            f"Sheet {quoted(sheet)} spans {rows:,} rows and {columns:,} columns with only {values:,} values, past the "
            f"limit of {FREE_CELLS:,} cells for so empty a sheet. Delete the stray cells, or save the table as CSV."
        )
    check_shape(rows, columns)


def _member_of(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = {element.get("name"): element.attrib for element in sheets}[sheet]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    link = "".join(value for key, value in entry.items() if key.endswith("}id"))
    target = {element.get("Id"): element.attrib["Target"] for element in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _measure_excel_sheet(content: IO[bytes]) -> tuple[int, int, int]:
    """The last row and column that hold a value, and the number of values."""
    rows = columns = values = 0
    latest_row = 0  # An upper bound on the number of the row being read.
    for text in _whole_rows(content):
        starts = _tags(text, _ROW).str.extract(_ROW_NUMBER)
        latest_row = max(latest_row, _largest(starts)) + starts.null_count()
        cells = _tags(text, _FILLED_CELL)
        letters, digits = cells.str.extract_groups(_ADDRESS).struct.unnest()
        values += len(cells)
        if letters.has_nulls() or text.str.contains(_BARE_CELL).item():
            # A cell without an address follows the one before it, even an empty one.
            longest_row = _largest(text.str.split("row>")[0].str.count_matches(_CELL))
            values += text.str.count_matches(_BARE_CELL).item()
            rows = max(rows, latest_row)
            columns = max(columns, _last_column(_tags(text, _CELL).str.extract(_ADDRESS)) + longest_row)
        rows, columns = max(rows, _largest(digits)), max(columns, _last_column(letters))
    return rows, columns, values


def _whole_rows(content: IO[bytes]) -> Iterator[pl.Series]:
    rest = ""
    while chunk := content.read(2**22):
        progress.report(0.0)
        text, end, rest = (rest + chunk.decode("latin-1")).rpartition("row>")
        yield pl.Series([text + end])
    yield pl.Series([rest])


def _tags(text: pl.Series, pattern: str) -> pl.Series:
    return text.str.extract_all(pattern)[0]


def _largest(numbers: pl.Series) -> int:
    return int(numbers.drop_nulls().cast(pl.Float64, strict=False).clip(0, 1e18).top_k(1).sum())


def _last_column(letters: pl.Series) -> int:
    return max(map(_column_number, letters.drop_nulls().unique()), default=0)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))


class _OpenDocumentMeter:
    """Follows the repeat counts of rows and cells. Empty ones count only once a value comes after them."""

    def __init__(self) -> None:
        self._start_sheet("")

    def measure(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        while chunk := content.read(2**20):
            progress.report(0.0)
            parser.Parse(chunk)
        self._check()

    def _start_sheet(self, name: str) -> None:
        self.sheet = name
        self.row = self.column = self.rows = self.columns = self.values = 0

    def _check(self) -> None:
        _check_span(self.sheet, self.rows, self.columns, self.values)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._check()
            self._start_sheet(attributes.get("table:name", ""))
        elif tag == "table:table-row":
            self.row += _repeats(attributes.get("table:number-rows-repeated"))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += _repeats(attributes.get("table:number-columns-repeated"))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.rows, self.columns, self.values = self.row, max(self.columns, self.column), self.values + 1
        elif tag == "text:s" and _repeats(attributes.get("text:c")) > 32_767:
            raise TableError(f"A cell of sheet {quoted(self.sheet)} is longer than the limit of 32,767 characters.")


def _repeats(count: str | None) -> int:
    return int(count) if count and re.fullmatch(r"\+?\d{1,30}", count) else 1
