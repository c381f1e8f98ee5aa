"""Splitting a run of slots at its median, in (coordinate, key) order, with no branch that depends on the data."""

from typing import NamedTuple

import numpy as np

from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import (
    LANES,
    ORDER_LANES,
    at_most,
    before,
    below,
    count_bits,
    lanes_until,
    load,
    lowest_bit,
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
    values = np.empty(count + LANES)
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
        slot = start
        while keys[unsigned(slot)] >> TAG_BITS != median_id:
            slot += 1
    return slot


@inlined
def _equal_lanes(row: Floats, first: int, stop: int, value: float) -> int:
    lanes = load(row, first)
    return at_most(lanes, value) & ~below(lanes, value) & lanes_until(first, stop, LANES)


@helper
def _select(values: Floats, start: int, count: int, rank: int, scratch: Floats) -> tuple[float, int]:
    """Quickselect: the value of the given rank, and how many of its equals have a lower rank."""
    start, count, rank = int(start), int(count), int(rank)
    seed = count
    while True:
        seed = (seed * 48_271 + 11) & 0x7FFF_FFFF
        pivot = _pivot(values, start, count, rank, seed)
        less = up_to = 0
        for first in range(start, start + count, LANES):
            lanes, present = load(values, first), lanes_until(first, start + count, LANES)
            less += count_bits(below(lanes, pivot) & present)
            up_to += count_bits(at_most(lanes, pivot) & present)
        if less <= rank < up_to:
            return pivot, rank - less

        keep_less = rank < less
        kept = 0
        for first in range(start, start + count, LANES):
            lanes = load(values, first)
            wanted = below(lanes, pivot) if keep_less else ~at_most(lanes, pivot)
            wanted &= lanes_until(first, start + count, LANES)
            while wanted:
                scratch[unsigned(kept)] = values[unsigned(first + lowest_bit(wanted))]
                wanted &= wanted - 1
                kept += 1
        values, start, count, rank = scratch, 0, kept, rank if keep_less else rank - up_to


@inlined
def _pivot(values: Floats, start: int, count: int, rank: int, seed: int) -> float:
    """One of three values drawn at random: the one likeliest to cut away the most."""
    first = values[unsigned(start + ((seed * count) >> 31))]
    second = values[unsigned(start + ((((seed * 40_503) & 0x7FFF_FFFF) * count) >> 31))]
    third = values[unsigned(start + ((((seed * 69_069) & 0x7FFF_FFFF) * count) >> 31))]
    low, high = min(first, second), max(first, second)
    if 4 * rank < count:
        return min(low, third)
    if 4 * rank > 3 * count:
        return max(high, third)
    return max(low, min(high, third))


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
