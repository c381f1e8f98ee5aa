"""Splitting a run of slots at its median, in (coordinate, key) order, with no branch that depends on the data."""

import math
from typing import NamedTuple

import numpy as np

from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import (
    LANES,
    ORDER_LANES,
    at_most,
    before,
    below,
    choose,
    count_below,
    count_bits,
    first_lanes,
    lanes_until,
    larger,
    load,
    lowest_bit,
    signed,
    unsigned,
)
from kdgui.index.layout import TAG_BITS, Arrays, Floats, Ints

WORD_LANES = 3 * ORDER_LANES


class Scratch(NamedTuple):
    values: Floats
    slots: Ints


@allocating
def new_scratch(count: int) -> Scratch:
    # The two are never needed at once, so they share their memory.
    values = np.empty(count + 2 * LANES)
    return Scratch(values, values.view(np.int64))


@helper
def split_at_median(tree: Arrays, start: int, count: int, axis: int, scratch: Scratch) -> None:
    """Move the median to slot `start + count // 2`, what sorts before it to the left, and the rest to the right."""
    row, middle, stop = tree.coordinates[axis], start + count // 2, start + count
    scratch.slots[0], scratch.slots[1] = _median_slot(row, tree.keys, start, count, scratch.values), middle
    _swap_pairs(tree, scratch.slots, 1)
    strays = _list_strays(row, tree.keys, start, middle, middle, scratch.slots, 0)
    _list_strays(row, tree.keys, middle + 1, stop, middle, scratch.slots, strays)
    _swap_pairs(tree, scratch.slots, strays)


@inlined
def _median_slot(row: Floats, keys: Ints, start: int, count: int, scratch: Floats) -> int:
    median, rank_among_equal = _select(row, start, count, count // 2, scratch)
    equal = slot = 0
    for first in range(start, start + count, LANES):
        hits = _equal_lanes(row, first, start + count, median)
        while hits:
            slot = first + lowest_bit(hits)
            hits &= hits - 1
            scratch[unsigned(equal)] = keys[unsigned(slot)] >> TAG_BITS  # An id fits a float exactly.
            equal += 1
    if equal > 1:
        median_id = int(_select(scratch, 0, equal, rank_among_equal, scratch)[0])
        for first in range(start, start + count, ORDER_LANES):
            # The one pair that sorts before the next id, but not before the median's.
            hits = before(row, keys, first, median, (median_id + 1) << TAG_BITS)
            hits &= ~before(row, keys, first, median, median_id << TAG_BITS)
            hits &= lanes_until(first, start + count, ORDER_LANES)
            if hits:
                return first + lowest_bit(hits)
    return slot


@inlined
def _equal_lanes(row: Floats, first: int, stop: int, value: float) -> int:
    lanes = load(row, first)
    return at_most(lanes, value) & ~below(lanes, value) & lanes_until(first, stop, LANES)


@helper
def _select(values: Floats, start: int, count: int, rank: int, scratch: Floats) -> tuple[float, int]:
    """The value of the given rank, and how many of its equals have a lower rank.

    As in Floyd and Rivest's method, two values from a sample bracket the one that is sought, and little lies between.
    """
    start, count, rank = signed(start), signed(count), signed(rank)
    sample, seed, stalled = len(scratch) - LANES, count, False
    while count > LANES:
        size = min(count >> 2, LANES if count > 8 * LANES else LANES // 2)
        stride = count // size
        for place in range(size):  # One at random from each stretch, so that no pattern in the data can mislead it.
            seed = (seed * 1_103_515_245 + 12_345) & 0x7FFF_FFFF
            scratch[unsigned(sample + place)] = values[unsigned(start + place * stride + (seed * stride >> 31))]
        expected, margin = rank * size // count, 0 if stalled else 1 + size // 10
        low, high = _ranked(scratch, sample, size, max(expected - margin, 0), expected + margin)

        less = up_to = 0
        for first in range(start, start + count, LANES):
            lanes, present = load(values, first), lanes_until(first, start + count, LANES)
            less += count_bits(below(lanes, low) & present)
            up_to += count_bits(at_most(lanes, high) & present)
        if low == high and less <= rank < up_to:
            return low, rank - less

        kept = 0
        for first in range(start, start + count, LANES):
            lanes = load(values, first)
            under, over = below(lanes, low), ~at_most(lanes, high)
            wanted = under if rank < less else over if rank >= up_to else ~(under | over)
            wanted &= lanes_until(first, start + count, LANES)
            while wanted:
                scratch[unsigned(kept)] = values[unsigned(first + lowest_bit(wanted))]
                wanted &= wanted - 1
                kept += 1
        rank -= 0 if rank < less else up_to if rank >= up_to else less
        values, start, count, stalled = scratch, 0, kept, 4 * kept > 3 * count
    value, _ = _ranked(values, start, count, rank, rank)
    return value, rank - count_below(first_lanes(load(values, start), count, math.inf), count, value)


@inlined
def _ranked(values: Floats, start: int, count: int, low_rank: int, high_rank: int) -> tuple[float, float]:
    """The values of two ranks among at most `LANES`."""
    lanes, low, high = first_lanes(load(values, start), count, math.inf), -math.inf, -math.inf
    for place in range(start, start + count):
        value = values[unsigned(place)]
        less = count_below(lanes, count, value)
        low = larger(low, choose(less <= low_rank, value, -math.inf))
        high = larger(high, choose(less <= high_rank, value, -math.inf))
    return low, high


@helper
def _list_strays(row: Floats, keys: Ints, start: int, stop: int, middle: int, strays: Ints, count: int) -> int:
    """Append the slots of a run that belong on the other side of `middle`, and return the list's new length."""
    median, key = row[middle], keys[middle]
    count = int(count)
    for first in range(start, stop, WORD_LANES):
        left = 0
        for offset in range(0, min(WORD_LANES, stop - first), ORDER_LANES):
            left |= before(row, keys, first + offset, median, key) << offset
        wrong = (~left if start < middle else left) & lanes_until(first, stop, WORD_LANES)
        while wrong:
            strays[unsigned(count)] = first + lowest_bit(wrong)
            wrong &= wrong - 1
            count += 1
    return count


@helper
def _swap_pairs(tree: Arrays, slots: Ints, pairs: int) -> None:
    for axis in range(len(tree.coordinates)):
        _swap_in(tree.coordinates[axis], slots, pairs)
    _swap_in(tree.keys, slots, pairs)


@inlined
def _swap_in(values: Floats | Ints, slots: Ints, pairs: int) -> None:
    for pair in range(pairs):
        first, second = unsigned(slots[unsigned(pair)]), unsigned(slots[unsigned(pairs + pair)])
        values[first], values[second] = values[second], values[first]
