"""The door to the kernels, which check nothing: arguments leave here as contiguous, valid arrays."""

import math
import operator
from typing import Any

import numpy as np

from kdgui import limits
from kdgui.choices import SPLITS, check_choice
from kdgui.errors import BadArgumentError
from kdgui.index import pool
from kdgui.index.layout import Floats, Ints, Options, plain_array
from kdgui.limits import MAX_COORDINATE

FLOAT64 = np.dtype(np.float64)
PLAIN_NUMBERS = frozenset((float, int, np.float64))


def as_points(values: Any, dim: int | None, what: str = "points", *, unbounded: bool = False) -> tuple[Floats, bool]:
    """`values` as an (m, dim) array, and whether it was a single point. `unbounded` admits infinities."""
    array = _as_numbers(values, what)
    single = array.ndim == 1 and array.size > 0 and dim is not None
    if array.shape == (0,) and dim is not None:
        array = array.reshape(0, dim)
    rows = array[None] if single else array
    if rows.ndim != 2 or rows.shape[1] == 0:
        raise BadArgumentError(
            f"The {what} must be a table with a row a point and a column a feature; got shape {array.shape}."
        )
    if dim is not None and rows.shape[1] != dim:
        raise BadArgumentError(f"The {what} have {rows.shape[1]} coordinates each, but the tree has {dim} features.")
    limits.check_size(*rows.shape)
    try:
        with np.errstate(over="ignore"):
            rows = plain_array(rows, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadArgumentError(f"The {what} must be numbers: {error}.") from None

    limit = math.inf if unbounded else MAX_COORDINATE
    if rows.size and not -limit <= rows.min() <= rows.max() <= limit:
        row, column = np.argwhere(~(np.abs(rows) <= limit))[0]
        rule = "a number" if unbounded else f"finite and at most {MAX_COORDINATE:g} in size"
        raise BadArgumentError(
            f"Row {row} of the {what} has {rows[row, column]} in column {column}; a coordinate must be {rule}."
        )
    return rows, single


def plain_point(values: Any, dim: int) -> Floats | None:
    """`values` if they are plainly one good point, which a loop of calls cannot afford `as_points` for. Else None."""
    if type(values) is not np.ndarray:
        if type(values) not in (tuple, list) or len(values) != dim or not PLAIN_NUMBERS.issuperset(map(type, values)):
            return None
        values = np.array(values)
        values = values.astype(np.float64) if values.dtype.kind == "i" else values
    is_plain = values.dtype is FLOAT64 and values.shape == (dim,) and values.flags.carray
    return values if is_plain and math.hypot(*values.tolist()) <= MAX_COORDINATE else None


def as_point(values: Any, dim: int) -> Floats:
    rows, _ = as_points(values, dim)
    if len(rows) != 1:
        raise BadArgumentError(f"One point is needed here; got {len(rows)}.")
    return rows[0]


def _as_numbers(values: Any, what: str) -> np.ndarray:
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise BadArgumentError(f"The rows of the {what} differ in length.") from None
    if array.dtype.kind not in "biufO":
        raise BadArgumentError(f"The {what} must be real numbers; got {array.dtype} values.")
    return array


def as_ids(values: Any) -> Ints:
    """One id or several as a flat array."""
    try:
        array = np.asarray(list(values) if isinstance(values, set | frozenset) else values)
    except ValueError:
        array = np.empty((1, 1))
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        raise BadArgumentError(
            f"Ids must be one whole number or a flat list of them; got {array.dtype} of shape {array.shape}."
        )
    return array.astype(np.int64).reshape(-1)


def as_distinct_ids(values: Any) -> Ints:
    ids = as_ids(values)
    if len(ids) > 1:
        ordered = np.sort(ids)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if len(repeated):
            raise BadArgumentError(f"Id {repeated[0]} is given more than once.")
    return ids


def as_count(value: Any, name: str, least: int = 1) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        count = least - 1
    if count < least or value is True:
        raise BadArgumentError(f"{name} must be a whole number of at least {least}; got {value!r}.")
    return count


def as_k(k: Any, size: int) -> int:
    count = as_count(k, "k")
    if count > size:
        raise BadArgumentError(
            f"k is {count}, but there {'is only 1 point' if size == 1 else f'are only {size} points'}."
        )
    return count


def as_radii(values: Any, count: int) -> Floats:
    """One radius, or one for each of `count` queries, as a column."""
    try:
        radii = np.broadcast_to(_as_numbers(values, "radii").astype(np.float64), count)
    except (TypeError, ValueError, OverflowError):
        raise BadArgumentError(f"r must be one number, or one for each of the {count} queries.") from None
    if not np.all(radii >= 0):
        raise BadArgumentError(f"r must be a number of at least 0; got {radii[~(radii >= 0)][0]}.")
    return radii.reshape(count, 1).copy()


def as_workers(workers: Any) -> int:
    return pool.CORES if workers is None or workers == -1 else as_count(workers, "workers")


def as_options(leaf_size: Any, split: Any, balance: Any) -> Options:
    check_choice("split", split, SPLITS)
    if not isinstance(balance, bool | np.bool_):
        raise BadArgumentError(f"balance must be True or False; got {balance!r}.")
    return Options(min(as_count(leaf_size, "leaf_size"), limits.MAX_POINTS), split, bool(balance))
