"""Finds the rows that sum up other rows. A word alone is not enough, for `Average` is a fine name for a class."""

from collections.abc import Sequence

import numpy as np
import polars as pl

REASON = "sums up the rows above it"

_SUM = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totaal|totale|合计|总计|小计|итого"
_STATISTIC = r"mean|average|avg|median|min|minimum|max|maximum|std|stdev|sd|count|mittelwert|平均值?"
_MENTION = rf"(?i)^\s*(?:{_SUM}|{_STATISTIC})\b|\b(?:{_SUM})\W*$"
_MOST_MENTIONS = 2_000
_FEWEST_SUMMED = 5  # Among fewer rows, one can be the sum of the others by chance.


def find_totals(texts: Sequence[pl.Series], numbers: Sequence[pl.Series]) -> list[int]:
    """The positions of summary rows, given the columns that are features and the text of those that are not."""
    count = len(numbers[0])
    mentions: dict[int, bool] = {}  # Whether the row's word is found nowhere else in its column.
    for text in texts:
        rows = text.str.contains(_MENTION).arg_true()
        cells = text.gather(rows)
        wanted = cells.is_unique() | cells.str.contains(rf"(?i)\b(?:{_SUM})\b")
        cells = cells.filter(wanted).tail(_MOST_MENTIONS)
        alone = cells.is_unique() & cells.str.contains(rf"(?i)^\s*(?:{_SUM}|{_STATISTIC})\W*$")
        mentions.update(zip(rows.filter(wanted).tail(_MOST_MENTIONS), alone, strict=True))

    totals: list[int] = []
    start = 0
    overall, summed = np.zeros(len(numbers)), 0
    for row in sorted({*mentions, count - 1}):
        values = np.array([column[row] for column in numbers], dtype=float)
        block = np.array([column[start:row].fill_nan(None).sum() for column in numbers], dtype=float)
        above = summed + row - start
        if row in mentions:
            in_footer = mentions[row] and all(later in mentions for later in range(row, count))
            is_sum = row - start > 1 and _agree(values, block, 0.5)
            is_total = is_sum or (above > 1 and _agree(values, overall + block, 0.5))
            if in_footer and not is_total:
                is_mean = above > 1 and _agree(values, (overall + block) / above, 0.5, tolerance=0.02)
                is_total = is_mean or bool(totals) or _says_total(texts, row)
        else:
            is_total = above >= _FEWEST_SUMMED and bool(values.any()) and _agree(values, overall + block, 1, 1e-6)
            is_total = is_total and not any(text[row] and (text == text[row]).sum() > 1 for text in texts)
        if is_total:
            totals.append(row)
            overall, summed, start = overall + block, above, row + 1
    return totals


def _says_total(texts: Sequence[pl.Series], row: int) -> bool:
    return any(text.slice(row, 1).str.contains(rf"(?i)^\s*(?:{_SUM})\W*$").any() for text in texts)


def _agree(values: np.ndarray, expected: np.ndarray, share: float, tolerance: float = 1e-3) -> bool:
    """Whether at least `share` of the row's numbers are as expected."""
    given = np.isfinite(values)
    return bool(given.any() and np.isclose(values[given], expected[given], rtol=tolerance, atol=0).mean() >= share)
