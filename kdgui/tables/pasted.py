"""Points as people paste them: cells of a spreadsheet, or `(2,3), (5,4)` from a textbook."""

import csv
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from kdgui.errors import BadArgumentError
from kdgui.limits import MAX_COORDINATE

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_BETWEEN_POINTS = re.compile(r"[,;\n、]|\band\b")
_PUNCTUATION = str.maketrans("（），；：−–\u00a0", "(),;:-- ")


@dataclass(frozen=True)
class PastedPoints:
    """An (n, dim) array, and beside it each point's label and name, or None where it was given none."""

    points: np.ndarray
    labels: list[str | None]
    names: list[str | None]


def parse_points(text: str, dim: int) -> PastedPoints:
    """Read points of `dim` coordinates. Text before the coordinates is a name, and text after them a label.

    >>> pasted = parse_points("A(2,3) red, B(5,4) blue", 2)
    >>> pasted.points.tolist(), pasted.names, pasted.labels
    ([[2.0, 3.0], [5.0, 4.0]], ['A', 'B'], ['red', 'blue'])
    """
    text = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    bracketed = any(_NUMBER.match(group.strip()) for group in _BRACKETED.findall(text.translate(_PUNCTUATION)))
    rows = _line_rows(text, dim)
    if bracketed and not all(_holds_a_point(row, dim) for row in rows):
        rows = _bracketed_rows(text.translate(_PUNCTUATION))
    if not rows:
        raise BadArgumentError("There are no points in the text. Write them as (2,3), (5,4), or one to a line.")
    points, labels, names = zip(*(_point(row, dim, number) for number, row in enumerate(rows, 1)), strict=True)
    return PastedPoints(np.array(points, dtype=np.float64), list(labels), list(names))


def _bracketed_rows(text: str) -> list[list[str]]:
    pieces = _BRACKETED.split(text)
    for gap in pieces[::2]:
        if unclosed := re.search(r"\(\s*[+-]?\d.*|\d,\s*-?[\d.]+\s*\)", gap):
            raise BadArgumentError(f"A bracket is missing from {unclosed[0][:60]!r}.")
    gaps = [_BETWEEN_POINTS.split(re.sub(r"^[^\n]*[:=]\s*(?=[(\[{])", "", gap)) for gap in pieces[::2]]
    named = bool(_bare(gaps[0][-1]))
    rows = []
    for before, inside, after in zip(gaps, pieces[1::2], gaps[1:], strict=False):
        # With no comma between two points, the words there name the second if the first had a name too.
        name = _bare(before[-1]) if named or len(before) > 1 else ""
        trailing = after if after is gaps[-1] or (len(after) == 1 and not named) else after[:-1]
        cells = [_bare(cell) if cell.strip()[:1] in "'\"" else cell for cell in _split(inside)]
        rows.append([*filter(None, [name]), *cells, *filter(None, map(_bare, trailing))])
    return rows


def _bare(text: str) -> str:
    return re.sub(r"^->|^→", "", text.strip()).strip(" \t:=()[]{}'\"").removesuffix(".")


def _line_rows(text: str, dim: int) -> list[list[str]]:
    rows = [_split(line) for line in text.split("\n") if line.strip()]
    has_header = len(rows) > 1 and len(rows[0]) >= dim and not any(map(_is_number, rows[0]))
    return rows[1:] if has_header else rows


def _split(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if mark in line), " ")
    try:
        cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise BadArgumentError(f"The text cannot be read as points: {error}.") from error
    return [cell.strip() for cell in cells]


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_PUNCTUATION)))


def _holds_a_point(row: list[str], dim: int) -> bool:
    """Whether the cells are a point by themselves, so that any brackets belong to its label or name."""
    return sum(map(_is_number, row)) >= dim and all(cell.count("(") == cell.count(")") for cell in row)


def _point(row: list[str], dim: int, number: int) -> tuple[list[float], str | None, str | None]:
    where = f"Point {number} ({', '.join(row)[:60]})"
    has_name = len(row) == dim + 2 or (len(row) == dim + 1 and not _is_number(row[0]))
    name, cells = (row[0], row[1:]) if has_name else ("", row)
    if not dim <= len(cells) <= dim + 1:
        raise BadArgumentError(f"{where} should have {dim} coordinates, with at most a name before and a label after.")
    coordinates = []
    for cell in cells[:dim]:
        if not _is_number(cell):
            raise BadArgumentError(f"{where}: {cell!r} is not a number.")
        if _THOUSANDS.fullmatch(cell):
            raise BadArgumentError(f"{where}: the comma in {cell!r} may mark decimals or thousands. Use a point.")
        coordinates.append(float(cell.translate(_PUNCTUATION).replace(",", ".")))
        if abs(coordinates[-1]) > MAX_COORDINATE:
            raise BadArgumentError(f"{where}: {cell} is larger than the limit of {MAX_COORDINATE:g}.")
    return coordinates, "".join(cells[dim:]) or None, name or None
