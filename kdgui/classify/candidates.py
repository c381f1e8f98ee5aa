"""The points that can matter to a block of grid cells.

If a block has radius r and its centre's k-th neighbour is d away, then only the *candidates* within d + 2r of the
centre can be neighbours of any of its cells, and those within d - 2r are neighbours of all of them.

Far from the points, as in a slice through many features, Euclidean distances give a much tighter bound. The difference
of two squared distances is linear in the query, so it changes by at most 2r times the points' separation in the plane.
"""

import math
from typing import NamedTuple

import numpy as np

from kdgui.classify.voting import Rules, class_of
from kdgui.index.found import Found, new_found
from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import LANES, at_most, lanes_until, lowest_bit, signed, store, unsigned
from kdgui.index.layout import HIGH, LOW, NONE, PADDING, Arrays, Floats, Ints
from kdgui.index.metric import MARGIN, Metric, distance_of, gauge_box, gauge_lanes, gauge_limit
from kdgui.index.walk import push_children, span_of

UNLISTED = -1  # In place of a list's length: there are too many, so the tree has to be searched.
UNDERFLOW = 1e-150  # Below this, squares vanish, and computed distances no longer obey the triangle inequality.

Extent = tuple[tuple[float, float], tuple[float, float]]  # LOW and HIGH on each of the plane's axes.


class Sifter(NamedTuple):
    tree: Arrays
    root: int
    metric: Metric
    rules: Rules
    plane: tuple[int, int]  # The axes along which cells differ. With one feature, it is given twice.
    query: Floats  # The block's centre.
    found: Found  # Its neighbours.
    stack: Ints
    # A list of up to `capacity` candidates for each level of blocks, laid out as a tree's slots are.
    capacity: int
    coordinates: Floats
    keys: Ints
    distances: Floats
    # By class, how many candidates are neighbours of every cell, and of any. All zero between uses.
    certain: Ints
    possible: Ints


@allocating
def new_sifter(
    tree: Arrays, root: int, metric: Metric, rules: Rules, across: int, up: int, query: Floats, k: int, levels: int
) -> Sifter:
    capacity = 512 + 4 * k
    slots = (levels + 1) * capacity + PADDING
    return Sifter(
        tree,
        root,
        metric,
        rules,
        (across, across if up == NONE else up),
        query,
        new_found(k, 0),
        np.empty(tree.nodes[root].height + 1, np.int64),
        capacity,
        np.zeros((len(query), slots)),
        np.empty(slots, np.int64),
        np.empty(slots),
        np.zeros(rules.classes, np.int64),
        np.zeros(rules.classes, np.int64),
    )


@helper
def doubtful_ring(sifter: Sifter, start: int, listed: int, radius: float) -> tuple[float, float]:
    """The distance from the centre within which points are neighbours of all cells, and beyond which of none."""
    kth = sifter.found.distances[sifter.found.k - 1]
    inner, outer = kth - 2 * radius, kth + 2 * radius
    if sifter.metric.p == 2 and listed != UNLISTED and kth > 2 * radius:
        extent = _extent(sifter, start, listed)
        change = 2 * radius * _separation(sifter, extent, extent)
        if change < kth * kth / 2 < math.inf:
            inner, outer = max(inner, math.sqrt(kth * kth - change)), min(outer, math.sqrt(kth * kth + change))
    rounding = (kth + 2 * radius) * (MARGIN - 1) + UNDERFLOW
    return inner - rounding, outer + rounding


@inlined
def _extent(sifter: Sifter, start: int, listed: int) -> Extent:
    across, up = sifter.plane
    stop = start + listed
    return span_of(sifter.coordinates[across], start, stop), span_of(sifter.coordinates[up], start, stop)


@inlined
def _separation(sifter: Sifter, first: Extent, second: Extent) -> float:
    """At least the distance in the plane between any point of one extent and any of the other."""
    total = 0.0
    for side in range(2):
        gap = max(first[side][HIGH] - second[side][LOW], second[side][HIGH] - first[side][LOW])
        total += (gap * sifter.metric.axis_weights[sifter.plane[side]]) ** 2
    return math.sqrt(total) + UNDERFLOW


@helper
def sift(sifter: Sifter, start: int, listed: int, radius: float, reach: float, winner: int) -> tuple[int, bool]:
    """List the points within reach on the next level. Returns how many, if they fit, and if all are `winner`'s."""
    target = start + sifter.capacity
    if listed != UNLISTED:
        kept, rivals = _sift_run(
            sifter, sifter.coordinates, sifter.keys, start, start + listed, reach, winner, target, 0
        )
        return kept, rivals == 0
    kth, neighbors = sifter.found.distances[sifter.found.k - 1], ((-math.inf, math.inf), (-math.inf, math.inf))
    if sifter.metric.p == 2 and kth > 2 * radius:
        kept, _ = _sift_tree(sifter, target, radius, kth, neighbors, winner)
        if kept != UNLISTED:
            neighbors = _extent(sifter, target, kept)
    return _sift_tree(sifter, target, radius, reach, neighbors, winner)


@helper
def _sift_tree(
    sifter: Sifter, target: int, radius: float, farthest: float, neighbors: Extent, winner: int
) -> tuple[int, bool]:
    """`sift` from the tree. The reach is shorter for nodes that lie near the centre's `neighbors` in the plane."""
    tree, stack, (across, up) = sifter.tree, sifter.stack, sifter.plane
    kth = sifter.found.distances[sifter.found.k - 1]
    stack[0], depth, kept, rivals = sifter.root, 1, 0, 0
    while depth and (kept <= sifter.capacity or rivals == 0):
        depth -= 1
        record, box = tree.nodes[unsigned(stack[depth])], tree.boxes[unsigned(stack[depth])]
        extent = (box[across, LOW], box[across, HIGH]), (box[up, LOW], box[up, HIGH])
        reach = math.sqrt(kth * kth + 2 * radius * _separation(sifter, extent, neighbors)) * MARGIN + UNDERFLOW
        reach = reach if reach < farthest else farthest  # Also when 0 * inf has made it NaN.
        if gauge_box(sifter.metric, sifter.query, tree.boxes, stack[depth]) > gauge_limit(sifter.metric, reach):
            continue
        if record.identical and record.count > sifter.capacity:
            return UNLISTED, False  # The search passes over equal points, where this walk would visit each.
        first = signed(record.start)
        kept, more = _sift_run(
            sifter, tree.coordinates, tree.keys, first, first + record.held, reach, winner, target, kept
        )
        rivals += more
        depth = push_children(record, stack, depth)
    return kept if kept <= sifter.capacity else UNLISTED, rivals == 0


@inlined
def _sift_run(
    sifter: Sifter,
    coordinates: Floats,
    keys: Ints,
    start: int,
    stop: int,
    reach: float,
    winner: int,
    target: int,
    kept: int,
) -> tuple[int, int]:
    metric, query, gauges = sifter.metric, sifter.query, sifter.found.spare_distances
    rivals = 0
    for first in range(start, stop, LANES):
        lanes = gauge_lanes(metric, query, coordinates, first)
        store(gauges, 0, lanes)
        near = at_most(lanes, gauge_limit(metric, reach)) & lanes_until(first, stop, LANES)
        while near:
            lane = lowest_bit(near)
            near &= near - 1
            slot, place = unsigned(first + lane), unsigned(target + kept)
            if kept < sifter.capacity:
                distance = distance_of(metric, query, coordinates, first + lane, gauges[unsigned(lane)])
                if distance > reach:
                    continue
                sifter.distances[place], sifter.keys[place] = distance, keys[slot]
                for axis in range(len(query)):
                    sifter.coordinates[unsigned(axis), place] = coordinates[unsigned(axis), slot]
            kept += 1
            rivals += int(signed(class_of(sifter.rules, keys[slot])) != winner)
    return kept, rivals


@helper
def is_decided(sifter: Sifter, start: int, listed: int, certain_within: float, winner: int) -> bool:
    """Whether `winner` has the most votes however the doubtful candidates fill the open seats."""
    keys, certain, possible = sifter.keys, sifter.certain, sifter.possible
    open_seats = sifter.found.k
    for slot in range(start, start + listed):
        is_certain = int(sifter.distances[unsigned(slot)] < certain_within)
        voted = class_of(sifter.rules, keys[unsigned(slot)])
        certain[voted] += is_certain
        possible[voted] += 1
        open_seats -= is_certain
    at_least = max(certain[winner], sifter.found.k - (listed - possible[winner]))
    certain[winner] = possible[winner] = rival = 0
    for slot in range(start, start + listed):
        voted = class_of(sifter.rules, keys[unsigned(slot)])
        rival = max(rival, min(possible[voted], certain[voted] + open_seats))
        certain[voted] = possible[voted] = 0
    return at_least > rival
