"""Finds where a table starts among the first rows of a file: below any titles, at its header or its first numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from kdgui.tables.table import Role, TableError
from kdgui.tables.words import counted, is_comment, is_missing, is_unit, label_rank, looks_numeric, names_an_id, quoted

HEAD_ROWS = 200

_YEAR = r"(19|20)\d\d"
_ORANGE_NUMERIC = {"c", "continuous"}
_ORANGE_TYPES = _ORANGE_NUMERIC | {"d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAGS = re.compile(r"(\s*(class|meta|ignore|weight|[cmiw]|\S+=\S+))*")


class Row(NamedTuple):
    line: int
    cells: list[str]  # Trimmed.

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Header:
    line: int  # 0 if there is none.
    headings: list[str]
    body: list[Row]  # The rows of the head that are data.
    declared: dict[int, Role] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    first_line: int | None = None  # Where the data starts, if there is any.


def find_header(head: list[Row], header_row: int | None) -> Header:
    rows = [row for row in head if any(row.cells)]
    typical = without_notes(rows)
    typical = typical[len(typical) // 2 :]  # Titles and headers come first.
    numeric = _numeric_columns(typical)
    if header_row is None:
        position = _header_position(rows, typical, numeric)
    else:
        position = next((index for index, row in enumerate(rows) if row.line == header_row), None)
        if header_row and position is None:
            raise TableError(f"Line {header_row:,} cannot be the header: it is empty or past the end.")

    if position is None:
        start = 0 if header_row == 0 else next((i for i, row in enumerate(rows) if _numbers_in(row, numeric)), 0)
        header = Header(0, [], rows[start:])
    else:
        start = position
        header = Header(rows[position].line, rows[position].cells, rows[position + 1 :])
        if position and _joins_upper_row(header, rows[position - 1], numeric):
            start -= 1
        _read_orange_rows(header)
        _drop_units_rows(header, numeric)
    if header.body:
        # Rows of empty cells right below the header are rows of the table.
        last_above = rows[-len(header.body) - 1].line if header.line else header.body[0].line - 1
        header.first_line = next(row.line for row in head if row.line > last_above)
    if start:
        title = " ".join(filter(None, rows[0].cells))
        header.notices.insert(0, f"Left out {counted(start, 'line')} above the table, starting with {quoted(title)}.")
    return header


def without_notes(rows: list[Row]) -> list[Row]:
    """Comments and footnotes can outnumber the rows of a small table, so they have no say in its shape."""
    kept = [row for row in rows if not is_comment(row.cells[0]) and (any(row.cells[1:]) or looks_numeric(row.cells[0]))]
    return kept or rows


def _numeric_columns(rows: list[Row]) -> list[int]:
    rows = rows[-30:]
    columns = []
    for column in range(max((len(row.cells) for row in rows), default=0)):
        cells = [row.at(column) for row in rows if not is_missing(row.at(column))]
        if cells and 2 * sum(map(looks_numeric, cells)) >= max(len(cells), len(rows) / 2):
            columns.append(column)
    return columns


def _numbers_in(row: Row, numeric: list[int]) -> int:
    return sum(looks_numeric(row.at(column)) for column in numeric)


def _is_wordy(row: Row, numeric: list[int]) -> bool:
    """Whether a row has words where the data has numbers."""
    words = sum(not is_missing(row.at(column)) and not looks_numeric(row.at(column)) for column in numeric)
    return 2 * words >= len(numeric) and words > _numbers_in(row, numeric)


def _header_position(rows: list[Row], typical: list[Row], numeric: list[int]) -> int | None:
    if not numeric:
        return 0 if rows else None
    # Notes such as "Rows, 150" can pass for data, but they are narrower than it, or a header soon follows them.
    usual_fill = sorted(sum(map(bool, row.cells)) for row in typical)[len(typical) // 2]
    start = len(rows)
    for index, row in enumerate(rows):
        fill = sum(map(bool, row.cells))
        if 2 * _numbers_in(row, numeric) >= len(numeric) and 2 * fill > usual_fill:
            is_note = not looks_numeric(row.cells[0]) and row.cells[0].endswith(":")
            following = rows[index + 1 : index + 6]
            if not is_note and not (fill < usual_fill and any(_is_wordy(other, numeric) for other in following)):
                start = index
                break
    candidates = [
        index
        for index, row in enumerate(rows[:start])
        if _is_wordy(row, numeric) and (usual_fill == 1 or any(row.cells[1:]))
    ]
    if start < len(rows) and _has_numbers_for_headings(rows[start], rows[start + 1 :], numeric, bool(candidates)):
        return start
    candidates = [index for index in candidates if not (index - 1 in candidates and _is_orange_types(rows[index]))]
    return max(candidates, key=lambda index: (_heading_count(rows[index]), index), default=None)


def _heading_count(row: Row) -> float:
    return sum(0.5 if is_unit(cell) else 1 for cell in set(row.cells) if cell)


def _has_numbers_for_headings(row: Row, below: list[Row], numeric: list[int], has_rival: bool) -> bool:
    """Headers such as `id,400,410,class`, years, or the `0,1,2` of a data frame whose columns were never named."""
    for column, cell in enumerate(row.cells):
        if (label_rank(cell) is not None or names_an_id(cell)) and all(other.at(column) != cell for other in below):
            return not has_rival
    numbers = [row.at(column) for column in numeric if looks_numeric(row.at(column))]
    if len(numbers) > 1 and all(re.fullmatch(_YEAR, number) for number in numbers) and len(set(numbers)) > 1:
        return (
            not has_rival
            and not any(re.fullmatch(r"\d{4}", other.at(numeric[-1])) for other in below[:10])
            and bool(below)
        )
    counts_up = len(numbers) > 1 and numbers == [str(number) for number in range(len(numbers))]
    fractional = bool(below) and all("." in other.at(numeric[len(numeric) // 2 - 1]) for other in below[:10])
    return counts_up and not has_rival and (fractional or len(numbers) > 4 or not row.cells[0])


def _joins_upper_row(header: Header, upper: Row, numeric: list[int]) -> bool:
    """Complete repeated headings (`length, width, length, width`) from the groups above them."""
    filled = list(filter(None, header.headings))
    if len(set(filled)) == len(filled) or sum(map(bool, upper.cells)) < 2 or _numbers_in(upper, numeric):
        return False
    above = [upper.at(column) for column in range(len(header.headings))]
    groups: Iterator[str] = accumulate(above, lambda last, cell: cell or last)
    header.headings = [
        f"{group} {heading}" if filled.count(heading) > 1 else heading or upper.at(column)
        for column, (group, heading) in enumerate(zip(groups, header.headings, strict=True))
    ]
    return True


def _is_orange_types(row: Row) -> bool:
    # A discrete column may list its values in place of its type.
    known = [cell in _ORANGE_TYPES for cell in row.cells if cell and " " not in cell]
    return bool(known) and all(known)


def _read_orange_rows(header: Header) -> None:
    """Orange puts a row of types and a row of flags below the names."""
    if not header.body or not _is_orange_types(types := header.body[0]):
        return
    header.body = header.body[1:]
    flags = Row(0, [])
    if header.body and all(_ORANGE_FLAGS.fullmatch(cell) for cell in header.body[0].cells):
        flags, *header.body = header.body
    for column in range(len(header.headings)):
        marks = set(flags.at(column).split())
        if marks & {"class", "c"} and "label" not in header.declared.values():
            header.declared[column] = "label"
        elif marks & {"meta", "m"} and types.at(column) in ("s", "string", "text"):
            header.declared[column] = "name"
        elif any("=" not in mark for mark in marks):
            header.declared[column] = "ignore"
        elif types.at(column) in _ORANGE_NUMERIC:
            header.declared[column] = "feature"
    if "label" in header.declared.values():  # Then the other discrete columns are neither it nor coordinates.
        for column in range(len(header.headings)):
            if types.at(column):
                header.declared.setdefault(column, "ignore")


def _drop_units_rows(header: Header, numeric: list[int]) -> None:
    while header.body and not _numbers_in(row := header.body[0], numeric):
        cells = [row.at(column) for column in numeric if row.at(column)]
        is_rule = all(re.fullmatch(r"[-=_:+]{3,}", cell) for cell in cells)
        if not cells or not (
            is_rule or 2 * sum(is_unit(cell) and not is_missing(cell) for cell in cells) >= len(cells)
        ):
            return
        header.notices.append(f"Left out line {row.line}, which holds units or a rule: {quoted(' '.join(cells))}.")
        header.body = header.body[1:]
