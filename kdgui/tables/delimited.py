"""Opens delimited text: CSV and its relatives, and Orange's .tab."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import polars as pl

from kdgui.tables import arff, formulas
from kdgui.tables.header import HEAD_ROWS, Header, Row, find_header, without_notes
from kdgui.tables.lines import Dialect, count_lines, lines_of, open_text, read_batches, split_rows
from kdgui.tables.separators import find_separator
from kdgui.tables.table import ReadOptions, Table, TableError, check_shape
from kdgui.tables.words import counted, is_comment, looks_numeric

_HEAD_CHARACTERS = 2**21
_LINE_OVERHEAD = 50  # So that a run of blank lines fills the head too.


def open_delimited(path: Path, options: ReadOptions) -> Table:
    with open_text(path, options.encoding) as stream:
        head = list(islice(lines_of(stream), max(0, (options.header_row or 0) - 1)))
        size = filled = 0
        for line in lines_of(stream):
            head.append(line)
            size += len(line) + _LINE_OVERHEAD
            filled += not (line.isspace() or is_comment(line))
            if size > _HEAD_CHARACTERS or filled == 5 * HEAD_ROWS:
                break
        _check_is_text(path, head)
        if path.suffix.lower() == ".arff" or arff.starts_like_arff(head):
            return arff.open_arff(path, options)
        stated = re.fullmatch(r'"?sep=([ -~\t])"?\s*', head[0])  # Excel's hint.
        if stated:
            head[0] = "\n"
        dialect = Dialect(options.separator or (stated[1] if stated else find_separator(head)))
        rows = []
        for first, last, cells in split_rows(chain(head, lines_of(stream)), dialect):
            check_shape(0, len(cells))
            rows.append(Row(first, [cell.strip() for cell in cells]))
            if last >= len(head):
                break

    if dialect.separator == "\t":
        rows = _without_aligning_tabs(rows)
    header = find_header(rows, options.header_row)
    headings = formulas.unguard(pl.Series(_headings(header, dialect.separator), dtype=pl.String)).to_list()
    return Table(
        path,
        headings,
        partial(read_batches, path, options.encoding, dialect, len(headings), header.first_line),
        replace(options, header_row=header.line, separator=dialect.separator),
        header.declared,
        header.notices,
        missing="?" if header.declared else None,
        count_rows=partial(count_lines, path),
    )


def _check_is_text(path: Path, head: list[str]) -> None:
    text = "".join(head).strip()
    if not text:
        raise TableError(f"{path.name} is empty.")
    if 50 * text.count("\0") > len(text):
        raise TableError(f"{path.name} is not a table. If it is UTF-16 text, name its encoding.")
    if re.match(r'<[?!]|<html|<table|(\[\s*)?\{\s*"', text, re.IGNORECASE):
        raise TableError(f"{path.name} holds HTML, XML or JSON. Save it as CSV, Excel or Parquet.")


def _without_aligning_tabs(rows: list[Row]) -> list[Row]:
    """Rows that differ in length but not in how many values they hold were lined up by hand."""
    body = [row.cells for row in rows[len(rows) // 4 :] if any(row.cells)]
    if len({len(cells) for cells in body}) > 1 and len({sum(map(bool, cells)) for cells in body}) == 1:
        ends = {max(column for column, cell in enumerate(cells) if cell) for cells in body}
        if len(ends) > 1:
            return [Row(row.line, list(filter(None, row.cells))) for row in rows]
    return rows


def _are_row_names(cells: list[str]) -> bool:
    if any(map(looks_numeric, cells)):
        return cells == [str(number + 1) for number in range(len(cells))]
    return len(set(cells)) == len(cells)


def _headings(header: Header, separator: str) -> list[str]:
    """One heading for each column of the data."""
    headings = header.headings
    if not header.body:
        return headings
    body = without_notes(header.body)
    lengths = Counter(len(row.cells) for row in body)
    if lengths[len(headings)]:
        width = len(headings) if 4 * lengths[len(headings)] >= len(body) else lengths.most_common(1)[0][0]
    else:
        width = max(lengths, key=lambda length: (lengths[length], length))
    if headings and re.match(r"#(\s|$)", headings[0]) and (headings[0] != "#" or len(headings) > width):
        headings = [*filter(None, [headings[0][1:].strip()]), *headings[1:]]  # numpy writes its header as a comment.
    if not headings or len(headings) == width:
        return headings or [""] * width

    overhang = any(row.at(width - 1) for row in header.body)
    if width == len(headings) + 1 and overhang and _are_row_names([row.cells[0] for row in body]):
        return ["", *headings]  # R writes no heading above its row names.
    if (overhang and width > len(headings)) or separator == " ":
        raise TableError(
            f"The header on line {header.line} has {counted(len(headings), 'cell')}, but the rows have {width}. "
            "Quote the cells that contain the separator, or choose the separator or the header row."
        )
    return headings + [""] * (width - len(headings))
