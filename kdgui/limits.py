"""The sizes that kdgui refuses, checked before any memory is spent on them."""

from kdgui.errors import BadArgumentError

MAX_POINTS = 50_000_000
MAX_FEATURES = 1_024
MAX_CELLS = 500_000_000
MAX_CLASSES = 65_535
MAX_COORDINATE = 1e150  # Squares of differences, summed over every feature, still fit in float64.
MAX_RESULT_CELLS = 500_000_000
MAX_UNDO_BYTES = 512 * 2**20
MAX_UNDO_STEPS = 1_000


def check_size(points: int, features: int) -> None:
    """Refuse a table of coordinates that is too long, too wide or too large."""
    _check(points, MAX_POINTS, "points")
    _check(features, MAX_FEATURES, "features")
    _check(points * features, MAX_CELLS, "cells (points times features)")


def check_classes(classes: int) -> None:
    _check(classes, MAX_CLASSES, "classes")


def check_result(cells: int) -> None:
    """Refuse an answer that is too large to hold."""
    _check(cells, MAX_RESULT_CELLS, "values in one result")


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadArgumentError(f"{count:,} {what} are more than the limit of {limit:,}.")
