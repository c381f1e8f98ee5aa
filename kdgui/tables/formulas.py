"""Keeps text from running as a formula when a spreadsheet opens a CSV file.

Such text is written behind an apostrophe, which reading takes off again. Text that already starts that way gets
another, so the two steps undo each other exactly.
"""

import polars as pl

_FORMULA = r"'*\s*(?:[=@]|[+\-][\s\S])"
_SIGNED_NUMBER = r"^\s*[+\-][\d.,\s]+(?:[eE][+\-]?\d+)?%?$"


def guard(column: pl.Series) -> pl.Series:
    if column.cast(pl.Float64, strict=False).null_count() == column.null_count():
        return column  # Telling that every cell is a number is several times quicker than the patterns.
    rows = column.str.contains(f"^{_FORMULA}").arg_true()
    if len(rows):
        rows = rows.filter(~column.gather(rows).str.contains(_SIGNED_NUMBER))
    return column.clone().scatter(rows, "'" + column.gather(rows)) if len(rows) else column


def unguard(column: pl.Series) -> pl.Series:
    return column.str.replace(f"^'({_FORMULA})", "$1")
