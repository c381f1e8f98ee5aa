"""The points that a search has found so far, kept in (distance, key) order.

A heap mispredicts a branch at nearly every step, and that dominates a search. So candidates are only appended, and
after each leaf they are *settled*: each one's rank is counted with vector comparisons, and it is written to that place.
"""

import math
from typing import NamedTuple

import numpy as np

from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import (
    LANES,
    ORDER_LANES,
    Lanes,
    at_most,
    before,
    choose,
    count_below,
    count_bits,
    filled,
    first_lanes,
    greatest,
    lanes_until,
    least,
    load,
    lowest_bit,
    store,
    unsigned,
)
from kdgui.index.layout import Floats, Ints
from kdgui.index.metric import MARGIN, TINY, Metric, distance_of, gauge_lanes, gauge_limit, is_gauged_exactly

# Counting ranks is quadratic, so longer lists are merge-sorted, and less often.
RANKED_AT_MOST = 320


class Found(NamedTuple):
    k: int  # 0 keeps everything within the radius, in no order.
    distances: Floats
    keys: Ints
    spare_distances: Floats
    spare_keys: Ints
    ranks: Ints


class Tally(NamedTuple):
    """How far a `Found` is filled. It is passed by value, so that it stays in registers."""

    length: int
    settled: int
    radius: float  # Nothing farther can be an answer.
    limit: float  # The same, as a gauge.


@allocating
def new_found(k: int, capacity: int) -> Found:
    size = max(capacity, 2 * k + 2 * LANES) + LANES
    distances, keys = np.empty(2 * size), np.empty(3 * size, np.int64)
    return Found(k, distances[:size], keys[:size], distances[size:], keys[size : 2 * size], keys[2 * size :])


@inlined
def capacity_of(found: Found) -> int:
    return len(found.keys) - LANES


@inlined
def empty_tally(metric: Metric, radius: float) -> Tally:
    return Tally(0, 0, radius, gauge_limit(metric, radius))


@inlined
def resumed_tally(found: Found, metric: Metric, settled: int) -> Tally:
    radius = found.distances[unsigned(found.k - 1)] if settled == found.k else math.inf
    return Tally(settled, settled, radius, gauge_limit(metric, radius))


@inlined
def add(found: Found, tally: Tally, distance: float, key: int) -> Tally:
    """Append a candidate if it is near enough. Those that no longer fit are only counted."""
    if distance >= tally.radius and (distance > tally.radius or is_beaten(found, tally, distance, key)):
        return tally
    place = unsigned(min(tally.length, capacity_of(found)))
    found.distances[place] = distance
    found.keys[place] = key
    return Tally(tally.length + 1, tally.settled, tally.radius, tally.limit)


@inlined
def add_run(
    found: Found, tally: Tally, metric: Metric, query: Floats, coordinates: Floats, keys: Ints, start: int, stop: int
) -> Tally:
    """Measure the points in a run of slots, and keep those that can be answers."""
    for first in range(start, stop, LANES):
        gauges = gauge_lanes(metric, query, coordinates, first)
        present = min(stop - first, LANES)
        limit = tally.limit
        if is_gauged_exactly(metric) and (found.k == 1 or (tally.length == 0 and 0 < found.k <= present - 6)):
            limit = min(limit, _enough_for(found.k, gauges, present) * MARGIN + TINY)
        near = at_most(gauges, limit) & lanes_until(first, stop, LANES)
        if near:
            store(found.spare_distances, 0, gauges)
            while near:
                lane = lowest_bit(near)
                near &= near - 1
                distance = distance_of(metric, query, coordinates, first + lane, found.spare_distances[unsigned(lane)])
                tally = add(found, tally, distance, keys[unsigned(first + lane)])
            if is_due(found, tally):
                tally = settle(found, tally, metric)
    return tally


@inlined
def _enough_for(k: int, gauges: Lanes, present: int) -> float:
    """A gauge that k of the lanes are within, and not many more: a few rounds of bisection find it."""
    lanes = first_lanes(gauges, present, math.inf)
    if k == 1:
        return least(lanes)
    low, high = 0.0, greatest(first_lanes(gauges, present, 0.0))
    for _ in range(4):
        middle = (low + high) * 0.5
        suffices = count_bits(at_most(lanes, middle)) >= k
        low, high = choose(suffices, low, middle), choose(suffices, middle, high)
    return high


@inlined
def is_due(found: Found, tally: Tally) -> bool:
    """Whether settling now is worth its cost."""
    return found.k < RANKED_AT_MOST - 2 * LANES or tally.length >= found.k + tally.settled


@inlined
def settle(found: Found, tally: Tally, metric: Metric) -> Tally:
    """Sort the candidates, keep the best k, and tighten the radius."""
    if found.k == 0 or tally.length == tally.settled:
        return tally
    sort(found, tally.settled, tally.length, min(found.k, tally.length))
    return resumed_tally(found, metric, min(found.k, tally.length))


@inlined
def sort(found: Found, settled: int, length: int, kept: int) -> None:
    """Put the `kept` first of `length` pairs in place; the first `settled` are already in order."""
    if length > RANKED_AT_MOST:
        _merge_sort(found, length)
    elif kept == 1:
        _keep_first(found, length)
    elif length - settled <= 2:
        _insertion_sort(found, settled, length)
    else:
        if length > LANES or not _rank_if_distinct(found, length):
            _rank(found, settled, length)
        # A loop of its own: a store whose address is still being counted would hold up the loads after it.
        for place in range(length):
            _put_aside(found, place, found.ranks[unsigned(place)])
        _take_back(found, kept)


@inlined
def _keep_first(found: Found, length: int) -> None:
    distance, key = found.distances[0], found.keys[0]
    for place in range(1, length):
        other_distance, other_key = found.distances[unsigned(place)], found.keys[unsigned(place)]
        if other_distance <= distance:
            distance, key = other_distance, min(key, other_key) if other_distance == distance else other_key
    found.distances[0], found.keys[0] = distance, key


@inlined
def _insertion_sort(found: Found, settled: int, length: int) -> None:
    for place in range(settled, length):
        distance, key = found.distances[unsigned(place)], found.keys[unsigned(place)]
        while place > 0 and _is_after(found, place - 1, distance, key):
            found.distances[unsigned(place)] = found.distances[unsigned(place - 1)]
            found.keys[unsigned(place)] = found.keys[unsigned(place - 1)]
            place -= 1
        found.distances[unsigned(place)], found.keys[unsigned(place)] = distance, key


@inlined
def _rank_if_distinct(found: Found, length: int) -> bool:
    """The usual case: the list fits one vector, and distances alone order it."""
    distances, taken = first_lanes(load(found.distances, 0), length, math.inf), 0
    if length > 2 and found.distances[length - 1] == found.distances[length - 2]:
        return False  # Copies of a point tend to lie together.
    for place in range(length):
        rank = count_below(distances, length, found.distances[unsigned(place)])
        found.ranks[unsigned(place)] = rank
        taken |= 1 << rank
    return taken == (1 << length) - 1


@helper
def _rank(found: Found, settled: int, length: int) -> None:
    store(found.distances, length, filled(math.nan))  # Lanes past the end then sort before nothing.
    for place in range(settled):
        found.ranks[unsigned(place)] = place + _count_before(found, settled, length, place)
    for place in range(settled, length):
        found.ranks[unsigned(place)] = _count_before(found, 0, length, place)


@inlined
def _count_before(found: Found, start: int, stop: int, place: int) -> int:
    distance, key = found.distances[unsigned(place)], found.keys[unsigned(place)]
    count = 0
    while start < stop:
        count += count_bits(before(found.distances, found.keys, start, distance, key))
        start += ORDER_LANES
    return count


@helper
def _merge_sort(found: Found, length: int) -> None:
    width = 1
    while width < length:
        for start in range(0, length, 2 * width):
            middle, stop = min(start + width, length), min(start + 2 * width, length)
            left, right = start, middle
            for place in range(start, stop):
                if left == middle or (
                    right < stop and _is_after(found, left, found.distances[right], found.keys[right])
                ):
                    _put_aside(found, right, place)
                    right += 1
                else:
                    _put_aside(found, left, place)
                    left += 1
        _take_back(found, length)
        width *= 2


@inlined
def _is_after(found: Found, place: int, distance: float, key: int) -> bool:
    other = found.distances[unsigned(place)]
    return other > distance or (other == distance and found.keys[unsigned(place)] > key)


@inlined
def _put_aside(found: Found, place: int, rank: int) -> None:
    found.spare_distances[unsigned(rank)] = found.distances[unsigned(place)]
    found.spare_keys[unsigned(rank)] = found.keys[unsigned(place)]


@inlined
def _take_back(found: Found, length: int) -> None:
    for place in range(length):
        found.distances[unsigned(place)] = found.spare_distances[unsigned(place)]
        found.keys[unsigned(place)] = found.spare_keys[unsigned(place)]


@inlined
def is_beaten(found: Found, tally: Tally, distance: float, key: int) -> bool:
    """Whether k settled candidates come before this pair."""
    return 0 < found.k == tally.settled and not _is_after(found, found.k - 1, distance, key)


@inlined
def copy_out(found: Found, shift: int, distances: Floats, keys: Ints) -> None:
    for rank in range(found.k):
        distances[unsigned(rank)] = found.distances[unsigned(rank)]
        keys[unsigned(rank)] = found.keys[unsigned(rank)] >> shift
