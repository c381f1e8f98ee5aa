"""Finds what separates the cells of a text table."""

import re

from kdgui.tables.table import TableError
from kdgui.tables.words import is_comment, looks_numeric, quoted

_SAMPLE_CHARACTERS = 20_000
_COMMA_NUMBER = r"[+-]?\d+(,\d+)?"


def find_separator(head: list[str]) -> str:
    """The separator of the first lines of a file. Titles come first, so the later lines count."""
    lines = [line.strip("\n ") for line in head if line.strip()]
    lines = [line for line in lines if not is_comment(line)] or lines
    body = [re.sub(r'"[^"]*"', "text", line) for line in lines[len(lines) // 2 :]]
    common = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in body) > len(body)]
    if not common and not all(map(_has_spaced_numbers, body)):  # Footnotes may have crowded out the rows.
        common = [mark for mark in ",;\t|" if sum(mark in line for line in lines) > max(1, len(lines) / 4)]
    if not common:
        return " " if any(map(_has_spaced_numbers, body)) else ";"
    if common == [","]:
        return _comma_or_decimal_mark(lines, body)
    if common == ["\t"] and all(re.search(r"\d\.\d+ +-?\d", line) for line in body):
        return " "  # Tabs and spaces both stand between the numbers.
    if len(common) == 1:
        return common[0]

    import clevercsv  # Slow to load, and most files leave it nothing to decide.

    sample = "\n".join(lines[len(lines) // 2 :][:40])[:_SAMPLE_CHARACTERS]
    dialect = clevercsv.Detector().detect(sample, delimiters=common)
    found = dialect.delimiter if dialect else None
    # Commas that only ever stand between digits, beside another separator, are part of the numbers.
    if found == "," and not any(re.search(r"(?<!\d),|,(?!\d)|,\d+,", line) for line in body):
        return common[1]
    if found not in common:
        raise TableError(f"The cells may be separated by {' or '.join(map(repr, common))}. Choose the separator.")
    return str(found)


def _has_spaced_numbers(line: str) -> bool:
    cells = line.split()
    return len(cells) > 1 and sum(map(looks_numeric, cells)) >= min(2, len(cells) - 1)


def _comma_or_decimal_mark(lines: list[str], body: list[str]) -> str:
    if all(re.fullmatch(rf"{_COMMA_NUMBER}( +{_COMMA_NUMBER})+( +[^,]+)?", line) for line in body):
        return " " if "," not in lines[0] or _has_spaced_numbers(lines[0]) else ","
    lone_heading = len(lines) > 1 and re.fullmatch(r"[^\W\d][^\s,]*", lines[0])
    if lone_heading and all(re.fullmatch(_COMMA_NUMBER, line) for line in lines[1:]):
        raise TableError(
            f"{quoted(body[-1])} may be one number or two. Choose the separator: comma for two, semicolon for one."
        )
    return ","
