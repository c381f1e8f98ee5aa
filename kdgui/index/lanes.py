"""Operations on many numbers at once, as the interpreter runs them.

In compiled code each becomes a few vector instructions (see `intrinsics`), and the value of `load` stays in registers,
where `+`, `-`, `*` and `abs` work on it as they do on a numpy array. Nothing here checks bounds.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdgui.index.jit import inlined
from kdgui.index.layout import Floats, Ints

LANES = 32
ORDER_LANES = 16

Lanes = Any


def load(values: Floats, start: int) -> Lanes:
    return values[start : start + LANES]


def store(values: Floats, start: int, lanes: Lanes) -> None:
    values[start : start + LANES] = lanes


def filled(value: float) -> Lanes:
    return np.full(LANES, value)


def first_lanes(lanes: Lanes, count: int, other: float) -> Lanes:
    """The first `count` lanes, and `other` in the rest."""
    return np.where(np.arange(LANES) < count, lanes, other)


def larger(first: Lanes, second: Lanes) -> Lanes:
    """Lane by lane; it takes two plain numbers too."""
    return np.maximum(first, second)


def smaller(first: Lanes, second: Lanes) -> Lanes:
    return np.minimum(first, second)


def one_if_at_most(lanes: Lanes, limits: Lanes) -> Lanes:
    return np.where(lanes <= limits, 1.0, 0.0)


def least(lanes: Lanes) -> float:
    return float(lanes.min())


def greatest(lanes: Lanes) -> float:
    return float(lanes.max())


def at_most(lanes: Lanes, limit: float) -> int:
    """A bit for each lane that is at most `limit`."""
    return _bits(lanes <= limit)


def below(lanes: Lanes, limit: float) -> int:
    return _bits(lanes < limit)


def first_half_below(lanes: Lanes, limit: float) -> int:
    return _bits(lanes[: LANES // 2] < limit)


def before(values: Floats, keys: Ints, start: int, value: float, key: int) -> int:
    """A bit for each of `ORDER_LANES` (value, key) pairs from `start` on that sorts before the given pair."""
    span = slice(start, start + ORDER_LANES)
    return _bits(np.where(keys[span] < key, values[span] <= value, values[span] < value))


def choose(condition: bool, first: float, second: float) -> float:
    """`first if condition else second`, without a branch to mispredict."""
    return first if condition else second


def load_coarse(values: NDArray[np.float32], start: int) -> Lanes:
    """Single-precision lanes, twice as many to an instruction. Only the next two functions take them."""
    return values[start : start + LANES]


def multiply_add(total: Lanes, lanes: Lanes, factor: float) -> Lanes:
    return total + lanes * factor


def widened(lanes: Lanes) -> Lanes:
    return lanes.astype(np.float64)


def prefetch(values: NDArray[Any], index: int) -> None:
    """Start fetching `values.flat[index]` into the cache. Any index is safe."""


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


def unsigned(index: Any) -> int:
    """Promise that an index is not negative, which saves the test for counting from the end."""
    return int(index)


def signed(index: Any) -> int:
    """A plain 64-bit integer. In compiled code `int` keeps the width and sign that it is given."""
    return int(index)


@inlined
def lanes_until(first: int, stop: int, width: int) -> int:
    """A bit for each lane of a load from `first` that lies before `stop`."""
    return (1 << min(signed(stop - first), width)) - 1


@inlined
def count_below(lanes: Lanes, present: int, limit: float) -> int:
    """How many lanes are below `limit`, where all after the first `present` are infinite."""
    return count_bits(first_half_below(lanes, limit) if present <= LANES // 2 else below(lanes, limit))


def _bits(flags: Any) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
