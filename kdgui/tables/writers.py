"""Writes tables as CSV, Excel or Parquet, a batch at a time. Every number reads back bit for bit."""

import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import polars as pl

from kdgui.tables import formulas
from kdgui.tables.atomic import replacing
from kdgui.tables.parquet import ROLES_KEY
from kdgui.tables.table import Role, TableError, as_text, distinct_names

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")

_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
# Text that loses nothing by becoming a number: no leading zero or plus, and no id too long for a float.
_PLAIN_NUMBER = r"(?-u)^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[+\-]?\d{1,2})?$"


@dataclass
class Output:
    """A table to write. The batches' own column names are not used."""

    headings: Sequence[str]
    batches: Iterable[pl.DataFrame]
    roles: Sequence[Role] = ()  # Recorded where the format has room for them.
    copied: int = 0  # This many leading columns are text from another file, whose numbers should be numbers again.
    separator: str = ","
    decimal: str = "."


def check_destination(path: Path, rows: int = 0) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TableError(f"Cannot tell which format to give {path.name}. End its name with {', '.join(SUFFIXES)}.")
    if path.suffix.lower() == ".xlsx" and rows >= _EXCEL_ROWS:
        raise TableError(f"An Excel sheet has a limit of {_EXCEL_ROWS - 1:,} rows of data. Write CSV or Parquet.")


def write_table(output: Output, path: Path) -> None:
    """Write the format that the suffix names. A failure leaves any file at `path` as it was."""
    check_destination(path)
    suffix = path.suffix.lower()
    with replacing(path) as scratch, scratch.open("wb") as file:
        if suffix == ".xlsx":
            _write_excel(output, file, path)
        elif suffix == ".parquet":
            _write_parquet(output, file)
        else:
            write_csv(output, file, separator="\t" if suffix == ".tsv" else None)


def write_csv(output: Output, file: BinaryIO, separator: str | None = None) -> None:
    def write(batch: pl.DataFrame) -> None:
        # Through memory, so that a full disk or a closed pipe is Python's own OSError.
        buffer = io.BytesIO()
        batch.write_csv(
            buffer, include_header=False, separator=separator or output.separator, decimal_comma=output.decimal == ","
        )
        file.write(buffer.getbuffer())

    header: pl.DataFrame | None = pl.DataFrame(
        [_for_csv(pl.Series(str(i), [text])) for i, text in enumerate(output.headings)]
    )
    for batch in output.batches:
        if header is not None:  # Held back until now, so that a table which fails at once prints nothing.
            write(header)
            header = None
        write(pl.DataFrame([_for_csv(column) for column in batch]))
    if header is not None:
        write(header)


def _for_csv(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    if isinstance(column.dtype, pl.Enum):
        return formulas.guard(column.dtype.categories).gather(column.to_physical()).alias(column.name)
    return formulas.guard(as_text(column))


def _write_parquet(output: Output, file: BinaryIO) -> None:
    names = distinct_names(output.headings)
    batches = list(output.batches)
    frame = pl.concat(batches) if batches else pl.DataFrame(schema=dict.fromkeys(names, pl.String))
    columns = []
    for index, (name, column) in enumerate(zip(names, frame, strict=True)):
        if index < output.copied and column.dtype == pl.String and column.str.contains(_PLAIN_NUMBER).all():
            column = column.cast(pl.Float64 if column.str.contains("[.e]").any() else pl.Int64)
        columns.append((column.cast(pl.String) if column.dtype == pl.Enum else column).alias(name))
    buffer = io.BytesIO()
    pl.DataFrame(columns).write_parquet(buffer, metadata={ROLES_KEY: json.dumps(list(output.roles))})
    file.write(buffer.getbuffer())


class _Exact(float):
    """xlsxwriter formats numbers to 16 digits, one short of what a float64 can need."""

    def __format__(self, specification: str) -> str:
        return repr(self)


def _write_excel(output: Output, file: BinaryIO, path: Path) -> None:
    import xlsxwriter

    with TemporaryDirectory() as folder:
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = workbook.add_worksheet()
        try:
            sheet.freeze_panes(1, 0)
            _write_excel_row(sheet, 0, output.headings)
            row = 1
            for batch in output.batches:
                check_destination(path, row - 1 + len(batch))
                columns = [_excel_cells(column, index < output.copied) for index, column in enumerate(batch)]
                for cells in zip(*columns, strict=True):
                    _write_excel_row(sheet, row, cells)
                    row += 1
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        finally:
            sheet.row_data_fh.close()


def _excel_cells(column: pl.Series, copied: bool) -> list[float | str | None]:
    if column.dtype.is_float() and column.is_finite().all():
        return column.to_list()
    text = as_text(column)
    if not (copied or column.dtype.is_numeric()):
        return text.to_list()
    numeric = text.str.contains(_PLAIN_NUMBER)
    return [float(cell) if is_number else cell for cell, is_number in zip(text, numeric, strict=True)]


def _write_excel_row(sheet: Any, row: int, cells: Iterable[float | str | None]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, float):
            sheet.write_number(row, column, _Exact(cell))
        elif cell:
            if len(cell) > _EXCEL_CHARACTERS:
                raise TableError(
                    f"A cell of row {row + 1:,} is past Excel's limit of {_EXCEL_CHARACTERS:,} characters."
                )
            sheet.write_string(row, column, cell)
