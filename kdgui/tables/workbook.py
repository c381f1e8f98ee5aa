"""Opens a sheet of an Excel or OpenDocument workbook."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl

from kdgui import progress
from kdgui.tables import extent
from kdgui.tables.header import HEAD_ROWS, Row, find_header
from kdgui.tables.numbers import EITHER_MARK
from kdgui.tables.table import ReadOptions, Table, TableError, as_batch, empty_rows, trimmed
from kdgui.tables.words import listed, looks_numeric, quoted

_BATCH_ROWS = 50_000
_DAMAGE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, ParseError, ExpatError, KeyError, EOFError)


def open_workbook(path: Path, options: ReadOptions) -> Table:
    try:
        extent.check_workbook(path)
        workbook = fastexcel.read_excel(path.read_bytes())
        sheets = workbook.sheet_names
        if options.sheet is None and len(sheets) > 1:
            sheet = _best_sheet(path, workbook)
        else:
            sheet = _named_sheet(path, sheets, 1 if options.sheet is None else options.sheet)
            extent.check_sheet(path, sheet)
        cells = _read_cells(workbook, sheet, options.decimal)
    except (*_DAMAGE, NotImplementedError, RuntimeError) as error:
        raise TableError(f"{path.name} is damaged, locked by a password, or not a workbook.") from error

    head = _head(cells, HEAD_ROWS + (options.header_row or 0))
    if not any(any(row.cells) for row in head):
        raise TableError(f"Sheet {quoted(sheet)} of {path.name} is empty.")
    header = find_header(head, options.header_row)
    if others := [name for name in sheets if name != sheet]:
        header.notices.insert(0, f"Read sheet {quoted(sheet)}, and not {listed(others)}.")
    first_line = header.first_line or len(cells) + 1

    def batches() -> Iterator[pl.DataFrame]:
        for start in range(first_line - 1, len(cells), _BATCH_ROWS):
            progress.report(start / len(cells))
            yield as_batch(cells.slice(start, _BATCH_ROWS), start + 1)

    return Table(
        path,
        header.headings or [""] * cells.width,
        batches,
        replace(options, sheet=sheet, header_row=header.line),
        header.declared,
        header.notices,
        sheets,
        stores_numbers=True,
    )


def _named_sheet(path: Path, sheets: list[str], wanted: str | int) -> str:
    for sheet in sheets:
        if isinstance(wanted, str) and sheet.strip().casefold() == wanted.strip().casefold():
            return sheet
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise TableError(f"{path.name} has no sheet {quoted(str(wanted))}. It has {listed(sheets)}.")


def _best_sheet(path: Path, workbook: fastexcel.ExcelReader) -> str:
    """The first visible sheet with a table of numbers, so not a cover or notes; failing that, the most numeric."""
    sheets = workbook.sheet_names
    scores = dict.fromkeys(sheets, 0)
    for name in sheets:
        extent.check_sheet(path, name)
        sheet = workbook.load_sheet(name, header_row=None, dtypes="string")
        if sheet.visible == "visible":
            numbers = [sum(map(looks_numeric, row.cells)) for row in _head(sheet.to_polars(), HEAD_ROWS)]
            if sum(count > 1 for count in numbers) >= 10:
                return name
            scores[name] = sum(numbers)
    return max(sheets, key=scores.__getitem__)


def _head(cells: pl.DataFrame, count: int) -> list[Row]:
    columns = [trimmed(column).to_list() for column in cells.head(count)]
    return [Row(line, list(row)) for line, row in enumerate(zip(*columns, strict=True), 1)]


def _read_cells(workbook: fastexcel.ExcelReader, sheet: str, decimal: str | None) -> pl.DataFrame:
    """The sheet as text, from its first row to its last that holds anything."""

    def load(dtype: fastexcel.DType) -> pl.DataFrame:
        return workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype).to_polars()

    progress.report(0.1)
    texts = load("string")
    progress.report(0.5)
    # As text, fastexcel rounds numbers to nine decimals. So the sheet is read as numbers too, to restore the rest.
    numbers = load("float")
    progress.report(0.9)
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(rounded, text).alias(text.name))
    if decimal == "," or any(column.str.contains(r"\d,\d").any() for column in columns):
        # Beside decimal commas, the text 1.234 is over a thousand and the number 1.234 is not. So numbers, which
        # unlike text have a truth value, get a fourth decimal.
        columns = [
            (column + "0").zip_with(truth.is_not_null() & column.str.contains(EITHER_MARK), column)
            for column, truth in zip(columns, load("boolean"), strict=True)
        ]
    cells = pl.DataFrame(columns)
    height = len(cells)
    for row in empty_rows(cells).reverse():
        if row != height - 1:
            break
        height = row
    return cells.head(height)
