"""Cuts the lines of a text file into cells, a few megabytes at a time.

polars splits a chunk whose every line is one regular row. It cannot say which line of any other chunk is at fault,
nor where a row with line breaks began, so those go through the `csv` module, row by row.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import polars as pl

from kdgui import progress
from kdgui.tables import formulas
from kdgui.tables.table import FREE_CELLS, LINE, MISFIT, TableError, as_batch, cells_of, empty_rows, without_rows

CHUNK_CHARACTERS = 4 * 2**20
MAX_LINE_CHARACTERS = 4 * 2**20


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    comment: str | None = None

    def tidy(self, line: str) -> str:
        if self.comment and line.lstrip().startswith(self.comment):
            return "\n"
        return line.replace("\t", " ").strip() + "\n" if self.separator == " " else line

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """The file's text, with every kind of line end as a newline."""
    is_utf8 = encoding is None or encoding.lower().replace("-", "") == "utf8"
    try:
        stream = path.open(encoding="utf-8-sig" if is_utf8 else encoding)
    except LookupError as error:
        raise TableError(f"There is no text encoding called {encoding!r}.") from error
    try:
        with stream:
            yield stream
    except UnicodeError as error:
        raise TableError(
            f"{path.name} is not {encoding or 'UTF-8'} text. Name its encoding, such as cp1252, utf-16 or gb18030."
        ) from error


def lines_of(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(MAX_LINE_CHARACTERS):
        if len(line) == MAX_LINE_CHARACTERS:
            raise TableError(f"A line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
        yield line


def count_lines(path: Path) -> int:
    feeds = returns = 0
    with path.open("rb") as file:
        while len(chunk := np.frombuffer(file.read(2**20), np.uint8)):
            feeds += int(np.count_nonzero(chunk == ord("\n")))
            returns += int(np.count_nonzero(chunk == ord("\r")))
    return max(feeds, returns)


def split_rows(lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> Iterator[tuple[int, int, list[str]]]:
    """Each row's first line, its last line and its cells."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(dialect.tidy(line))
            yield taken[-1]

    try:
        for cells in dialect.reader(take()):
            if len(taken) > 1:  # A stray quote would swallow the rows after it without a word.
                list(dialect.reader(taken, strict=True))
            yield first_line, first_line + len(taken) - 1, cells
            first_line += len(taken)
            taken.clear()
    except csv.Error as error:
        fault = "opens a quote that is not closed" if len(taken) > 1 else "has a cell that is too long"
        raise TableError(f"Line {first_line:,} {fault}.") from error


def read_batches(
    path: Path, encoding: str | None, dialect: Dialect, width: int, first_line: int | None
) -> Iterator[pl.DataFrame]:
    """The rows from `first_line` on, without blank lines."""
    if first_line is None:
        return
    size = path.stat().st_size
    with open_text(path, encoding) as stream:
        line = 1 + sum(1 for _ in islice(lines_of(stream), first_line - 1))
        while chunk := stream.read(CHUNK_CHARACTERS):
            chunk += next(lines_of(stream), "")
            chunk += "" if chunk.endswith("\n") else "\n"
            count = chunk.count("\n")
            if count * width > FREE_CELLS + 4 * len(chunk):
                raise TableError(f"Most lines after line {line:,} are empty or far shorter than the {width:,} columns.")
            batch = _split_regular(chunk, count, dialect, width, line)
            if batch is None:
                lines = chain(io.StringIO(chunk), lines_of(stream))  # The last row may run on past the chunk.
                batch, count = _split_irregular(lines, count, dialect, width, line)
            if "'" in chunk:
                batch = batch.with_columns(map(formulas.unguard, cells_of(batch)))
            line += count
            del chunk
            progress.report(stream.buffer.tell() / size)
            yield batch


def _split_regular(chunk: str, count: int, dialect: Dialect, width: int, first_line: int) -> pl.DataFrame | None:
    separator, quote = dialect.separator, dialect.quote
    if any(mark and mark in chunk for mark in (dialect.escape, dialect.comment)):
        return None
    if quote in chunk and (separator == " " or chunk.count(quote) % 2 or f" {quote}" in chunk):
        return None
    if separator == " ":
        spaced = pl.Series(chunk.split("\n")).str.strip_chars().str.replace_all(r"[ \t]{2,}|\t", " ")
        chunk = spaced.str.join("\n").item()
    numbers = separator.join(map(str, range(width)))
    try:
        cells = pl.read_csv(f"{numbers}\n{chunk}".encode(), separator=separator, quote_char=quote, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if len(cells) != count:
        return None
    batch = as_batch(cells, first_line)
    if len(empty := empty_rows(cells)):
        lines = chunk.split("\n")
        batch = without_rows(batch, empty.filter([not lines[row].strip(" ") for row in empty]))
    return None if separator == " " and batch[str(width - 1)].has_nulls() else batch


def _split_irregular(
    lines: Iterable[str], count: int, dialect: Dialect, width: int, first_line: int
) -> tuple[pl.DataFrame, int]:
    """The rows that start in the first `count` lines, and how many lines they took."""
    rows = []
    last = first_line
    for line, last, cells in split_rows(lines, dialect, first_line):
        if len(cells) > 1 or "".join(cells).strip():
            misfit = None
            if len(cells) != width:
                cells, misfit = _fit(cells, width, dialect.separator)
            rows.append((*cells, line, misfit))
        if last - first_line + 1 >= count:
            break
    schema = dict.fromkeys(map(str, range(width)), pl.String()) | {LINE: pl.Int64(), MISFIT: pl.String()}
    batch = pl.DataFrame(rows, schema=schema, orient="row")
    return batch.with_columns(pl.col(pl.String).replace("", None)), last - first_line + 1


def _fit(cells: list[str], width: int, separator: str) -> tuple[list[str], str | None]:
    """A row of the wrong length as `width` cells, and its text if there is no telling which cell belongs where."""
    filled = [cell for cell in cells if cell.strip()]
    if separator == "\t" and len(filled) == width:  # Tabs were repeated to line the columns up.
        return filled, None
    misfits = any(cell.strip() for cell in cells[width:]) or separator == " "
    return cells[:width] + [""] * (width - len(cells)), separator.join(cells) if misfits else None
