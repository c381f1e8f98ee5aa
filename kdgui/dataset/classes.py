"""Classes: their names, order and colours, and turning users' labels into them."""

import colorsys
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from kdgui import limits
from kdgui.errors import BadArgumentError

# Okabe and Ito's colour-blind-safe set, then some of Paul Tol's, in an order that reads on light and dark.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933", "#aa4499", "#888888", "#44aa99")

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?", re.ASCII)


@dataclass(frozen=True)
class LabelClass:
    tag: int  # What the tree carries beside each point. Renaming a class keeps it.
    name: str
    color: str


class Coded(NamedTuple):
    """Many labels, as their distinct names and an index into those for each point."""

    names: Sequence[str]
    codes: Any


def class_order(name: str) -> tuple[bool, Decimal, str]:
    """Numbers by value, then text."""
    is_number = _NUMBER.fullmatch(name) is not None
    return not is_number, Decimal(name if is_number else 0), name


def in_order(classes: Iterable[LabelClass]) -> tuple[LabelClass, ...]:
    return tuple(sorted(classes, key=lambda each: class_order(each.name)))


def with_names(classes: tuple[LabelClass, ...], names: Iterable[str]) -> tuple[LabelClass, ...]:
    """The classes, and a new one for each name that they lack."""
    missing = set(names).difference(each.name for each in classes)
    if not missing:
        return classes
    limits.check_classes(len(classes) + len(missing))
    free_tags = itertools.filterfalse({each.tag for each in classes}.__contains__, itertools.count())
    new = zip(sorted(missing, key=class_order), free_tags, strict=False)
    return in_order([*classes, *(LabelClass(tag, name, default_color(tag)) for name, tag in new)])


def default_color(tag: int) -> str:
    if tag < len(PALETTE):
        return PALETTE[tag]
    golden_turn = 0.381966  # Successive hues stay as far apart as they can.
    channels = colorsys.hls_to_rgb(tag * golden_turn % 1, 0.42 + 0.09 * (tag % 3), 0.62)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def as_color(color: Any) -> str:
    if not isinstance(color, str) or not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise BadArgumentError(f"A colour must look like #0072b2; got {color!r}.")
    return color.lower()


def as_text(value: Any, what: str) -> str:
    """A name as text. Numbers are spelled out; a missing value is refused."""
    is_spellable = isinstance(value, str | int | float | np.number | np.bool_)
    if not is_spellable or value != value or not str(value).strip():
        raise BadArgumentError(f"{what} must be text that is not empty; got {value!r}.")
    try:
        str(value).encode()
    except UnicodeEncodeError:
        raise BadArgumentError(f"{what} is not valid Unicode: {value!r}.") from None
    return str(value)


def encode(labels: Any, count: int) -> Coded:
    """The labels of `count` points, given as one for all or one for each."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        return Coded([as_text(labels, "A label")] if count else [], np.zeros(count, np.int64))
    distinct, codes = labels if isinstance(labels, Coded) else _factorized(labels)
    codes = np.asarray(codes, np.int64)
    if codes.shape != (count,):
        raise BadArgumentError(f"There are {count} points but {codes.size} labels.")
    if count and not 0 <= codes.min() <= codes.max() < len(distinct):
        raise BadArgumentError(f"Label codes must lie between 0 and {len(distinct) - 1}.")
    limits.check_classes(len(distinct))
    names = []
    for code, label in enumerate(distinct):
        try:
            names.append(as_text(label, "label"))
        except BadArgumentError as error:
            raise BadArgumentError(f"Row {np.argmax(codes == code)}'s {error}") from None
    return Coded(names, codes)


def _factorized(labels: Any) -> tuple[Sequence[Any], Any]:
    if isinstance(labels, Set | Mapping | bytes):
        raise BadArgumentError(f"The labels must be a list in the points' order; got {type(labels).__name__}.")
    if np.ma.is_masked(labels):
        labels = labels.tolist()  # A masked label becomes None, which is refused.
    array = np.asarray(labels) if hasattr(labels, "__array__") else None
    if array is not None and array.ndim != 1:
        raise BadArgumentError(f"The labels must be a flat list; got shape {array.shape}.")
    if array is not None and array.dtype.kind in "biuf":
        distinct = np.unique(array)
        return list(distinct), distinct.searchsorted(array)
    values = list(labels) if array is None else array.tolist()
    if set(map(type, values)) - {str}:  # 1, 1.0 and True are equal in Python, but not as text.
        values = [as_text(value, f"Row {row}'s label") for row, value in enumerate(values)]
    code_of = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return list(code_of), np.fromiter(map(code_of.__getitem__, values), np.int64, len(values))
