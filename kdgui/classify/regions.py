"""Decision regions, exact at every cell, without a search at every cell.

The grid is cut into ever smaller blocks. If a block has radius r and its centre's k-th neighbour is d away, then only
the *candidates* within d + 2r of the centre can be neighbours of any of its cells, and those within d - 2r are
neighbours of all of them. A block whose vote these cannot change is filled at once. Any other is split, and its
quarters sift its short list of candidates instead of searching the tree.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui import limits
from kdgui.classify.classifier import Classifier
from kdgui.classify.voting import Ballot, Rules, class_of, clear, count_votes, new_ballot
from kdgui.errors import BadArgumentError
from kdgui.index import checks, pool
from kdgui.index.found import Found, add_run, empty_tally, new_found, settle
from kdgui.index.jit import helper, inlined, kernel
from kdgui.index.lanes import LANES, at_most, lanes_until, lowest_bit, signed, store, unsigned
from kdgui.index.layout import NONE, PADDING, Arrays, Floats, Ints
from kdgui.index.metric import MARGIN, Metric, distance_of, gauge_box, gauge_lanes, gauge_limit, gauge_point
from kdgui.index.nearest import steps_per_query
from kdgui.index.search import search
from kdgui.index.walk import push_children, span_of

LEVELS = 7  # A tile is at most 2**LEVELS cells wide.
SMALLEST_BLOCK = 4
STEPS_PER_TILE = 1 << 25
UNLISTED = -1
UNDERFLOW = 1e-150  # Below this, squares vanish, and computed distances no longer obey the triangle inequality.


class Candidates(NamedTuple):
    """A list for each level of blocks, laid out as a tree's slots are."""

    coordinates: Floats
    keys: Ints
    distances: Floats
    capacity: int


class Painter(NamedTuple):
    tree: Arrays
    root: int
    metric: Metric
    rules: Rules
    query: Floats
    candidates: Candidates
    found: Found
    ballot: Ballot
    stack: Ints
    certain: Ints  # By class, how many candidates are neighbours of every cell of the block. All zero between uses.
    possible: Ints


def regions(
    classifier: Classifier, low: Any, high: Any, shape: Any, axes: Any, through: Floats, shaded: bool
) -> tuple[NDArray[np.uint16], NDArray[np.float32]]:
    """The winning class at each cell's centre and, if `shaded`, its share of the vote."""
    version = classifier.version
    k = checks.as_k(classifier.settings.k, version.size)
    rows, columns = _checked_shape(shape)
    across, up = _checked_axes(axes, version.dim)
    corners = [checks.as_point(np.append(corner, 0)[:2] if up == NONE else corner, 2) for corner in (low, high)]
    xs, ys = (
        start + (np.arange(cells) + 0.5) * ((stop - start) / cells)
        for start, stop, cells in zip(*corners, (columns, rows if up != NONE else 1), strict=True)
    )
    grid = np.empty((len(ys), columns), np.uint16)
    shares = np.empty(grid.shape if shaded else (0, 0), np.float32)

    steps = steps_per_query(version, k)
    side = min(1 << LEVELS, max(SMALLEST_BLOCK, math.isqrt(STEPS_PER_TILE // steps)))
    paint = _paint.sized(grid.size * (steps + 100))
    tiles = [(row, column) for row in pool.spans(len(ys), side) for column in pool.spans(columns, side)]

    def work(tile: tuple[slice, slice]) -> None:
        block = tile[0].start, tile[0].stop, tile[1].start, tile[1].stop
        scene = version.arena.arrays, version.root, classifier.metric, classifier.rules
        paint(*scene, k, through.copy(), across, up, xs, ys, block, grid, shares)

    pool.run(work, tiles)
    if up == NONE:
        return grid.repeat(rows, axis=0), shares.repeat(rows, axis=0)
    return grid, shares


def _checked_shape(shape: Any) -> tuple[int, int]:
    if np.shape(shape) != (2,):
        raise BadArgumentError(f"shape must be (rows, columns); got {shape!r}.")
    rows, columns = checks.as_count(shape[0], "rows"), checks.as_count(shape[1], "columns")
    limits.check_result(rows * columns)
    return rows, columns


def _checked_axes(axes: Any, dim: int) -> tuple[int, int]:
    if np.shape(axes) != (2,) or axes[0] not in range(dim) or axes[1] not in (*range(dim), None) or axes[0] == axes[1]:
        raise BadArgumentError(
            f"axes must be two different features from 0 to {dim - 1}, or one and None; got {axes!r}."
        )
    return int(axes[0]), NONE if axes[1] is None else int(axes[1])


@kernel
def _paint(
    tree: Arrays,
    root: int,
    metric: Metric,
    rules: Rules,
    k: int,
    query: Floats,
    across: int,
    up: int,
    xs: Floats,
    ys: Floats,
    tile: tuple[int, int, int, int],
    grid: NDArray[np.uint16],
    shares: NDArray[np.float32],
) -> None:
    capacity = 512 + 4 * k
    slots = (LEVELS + 1) * capacity + PADDING
    candidates = Candidates(np.zeros((len(query), slots)), np.empty(slots, np.int64), np.empty(slots), capacity)
    stack = np.empty(tree.nodes[root].height + 1, np.int64)
    certain, possible = np.zeros(rules.classes, np.int64), np.zeros(rules.classes, np.int64)
    painter = Painter(
        tree, root, metric, rules, query, candidates, new_found(k, 0), new_ballot(rules, k), stack, certain, possible
    )
    corner = np.empty((len(query), 1))
    blocks = [(tile[0], tile[1], tile[2], tile[3], 0, UNLISTED)]
    while blocks:
        bottom, top, left, right, start, listed = blocks.pop()
        _place(query, across, up, xs[left], ys[bottom])
        for axis in range(len(query)):
            corner[axis, 0] = query[axis]
        _place(query, across, up, xs[right - 1], ys[top - 1])
        diameter = distance_of(metric, query, corner, 0, gauge_point(metric, query, corner, 0))
        _place(query, across, up, (xs[left] + xs[right - 1]) / 2, (ys[bottom] + ys[top - 1]) / 2)
        # Rounding may put the centre nearer to one corner, so the radius is the longer part of the diagonal.
        radius = distance_of(metric, query, corner, 0, gauge_point(metric, query, corner, 0))
        radius = max(radius, diameter - radius)

        winner, _ = _vote_at(painter, start, listed)
        certain_within, reach = _doubtful_ring(painter, start, listed, across, up, radius)
        listed, unanimous = _sift(painter, start, listed, reach, winner)
        start += capacity
        is_counted = listed != UNLISTED and not rules.by_distance and len(shares) == 0
        if unanimous or (is_counted and _is_decided(painter, start, listed, certain_within, winner)):
            for row in range(bottom, top):
                for column in range(left, right):
                    _set_cell(grid, shares, row, column, winner, 1.0)
        elif max(top - bottom, right - left) <= SMALLEST_BLOCK:
            for row in range(bottom, top):
                for column in range(left, right):
                    _place(query, across, up, xs[column], ys[row])
                    winner, share = _vote_at(painter, start, listed)
                    _set_cell(grid, shares, row, column, winner, share)
        else:
            middle, centre = (bottom + top) // 2, (left + right) // 2
            for rows in ((bottom, middle), (middle, top)):
                for columns in ((left, centre), (centre, right)):
                    if rows[0] < rows[1] and columns[0] < columns[1]:
                        blocks.append((rows[0], rows[1], columns[0], columns[1], start, listed))


@inlined
def _place(query: Floats, across: int, up: int, x: float, y: float) -> None:
    query[across] = x
    if up != NONE:
        query[up] = y


@inlined
def _set_cell(grid: Any, shares: Any, row: int, column: int, winner: int, share: float) -> None:
    grid[unsigned(row), unsigned(column)] = winner
    if len(shares):
        shares[unsigned(row), unsigned(column)] = share


@helper
def _vote_at(painter: Painter, start: int, listed: int) -> tuple[int, float]:
    """The winner at the painter's query and its share, from a list of candidates or else from the tree."""
    metric, found, ballot = painter.metric, painter.found, painter.ballot
    if listed == UNLISTED:
        search(painter.tree, painter.root, metric, painter.query, math.inf, found, painter.stack, None)
    else:
        coordinates, keys = painter.candidates.coordinates, painter.candidates.keys
        tally = add_run(
            found, empty_tally(metric, math.inf), metric, painter.query, coordinates, keys, start, start + listed
        )
        settle(found, tally, metric)
    total = count_votes(painter.rules, ballot, found.keys, found.distances)
    winner = ballot.leaders[found.k - 1]
    share = ballot.totals[winner] / total
    clear(painter.rules, ballot, found.keys)
    return winner, share


@helper
def _doubtful_ring(
    painter: Painter, start: int, listed: int, across: int, up: int, radius: float
) -> tuple[float, float]:
    """The distance from the centre within which points are neighbours of all cells, and beyond which of none."""
    kth = painter.found.distances[painter.found.k - 1]
    inner, outer = kth - 2 * radius, kth + 2 * radius
    if painter.metric.p == 2 and listed != UNLISTED and kth > 2 * radius:
        # Far from a tight group, all distances to it change together. The difference of two squared distances is
        # linear in the query, and changes by at most twice the step times the points' separation in the plane.
        separation = 0.0
        for axis in (across, up):
            if axis != NONE:
                low, high = span_of(painter.candidates.coordinates[axis], start, start + listed)
                separation += (high - low) * painter.metric.axis_weights[axis]
        change = 2 * radius * separation
        if change < kth * kth / 2 < math.inf:
            inner, outer = max(inner, math.sqrt(kth * kth - change)), min(outer, math.sqrt(kth * kth + change))
    rounding = (kth + 2 * radius) * (MARGIN - 1) + UNDERFLOW
    return inner - rounding, outer + rounding


@helper
def _sift(painter: Painter, start: int, listed: int, reach: float, winner: int) -> tuple[int, bool]:
    """List the points within reach on the next level. Returns how many, if they fit, and if all are `winner`'s."""
    tree, candidates, stack = painter.tree, painter.candidates, painter.stack
    target = start + candidates.capacity
    if listed != UNLISTED:
        kept, rivals = _sift_run(
            painter, candidates.coordinates, candidates.keys, start, start + listed, reach, winner, target, 0
        )
        return kept, rivals == 0
    stack[0], depth, kept, rivals = painter.root, 1, 0, 0
    while depth and (kept <= candidates.capacity or rivals == 0):
        depth -= 1
        record = tree.nodes[unsigned(stack[depth])]
        if gauge_box(painter.metric, painter.query, tree.boxes, stack[depth]) > gauge_limit(painter.metric, reach):
            continue
        if record.identical and record.count > candidates.capacity:
            return UNLISTED, False  # The search passes over equal points, where this walk would visit each.
        first = signed(record.start)
        kept, more = _sift_run(
            painter, tree.coordinates, tree.keys, first, first + record.held, reach, winner, target, kept
        )
        rivals += more
        depth = push_children(record, stack, depth)
    return kept if kept <= candidates.capacity else UNLISTED, rivals == 0


@inlined
def _sift_run(
    painter: Painter,
    coordinates: Floats,
    keys: Ints,
    start: int,
    stop: int,
    reach: float,
    winner: int,
    target: int,
    kept: int,
) -> tuple[int, int]:
    metric, query, candidates, gauges = painter.metric, painter.query, painter.candidates, painter.found.spare_distances
    rivals = 0
    for first in range(start, stop, LANES):
        lanes = gauge_lanes(metric, query, coordinates, first)
        store(gauges, 0, lanes)
        near = at_most(lanes, gauge_limit(metric, reach)) & lanes_until(first, stop, LANES)
        while near:
            lane = lowest_bit(near)
            near &= near - 1
            slot, place = unsigned(first + lane), unsigned(target + kept)
            if kept < candidates.capacity:
                distance = distance_of(metric, query, coordinates, first + lane, gauges[unsigned(lane)])
                if distance > reach:
                    continue
                candidates.distances[place], candidates.keys[place] = distance, keys[slot]
                for axis in range(len(query)):
                    candidates.coordinates[unsigned(axis), place] = coordinates[unsigned(axis), slot]
            kept += 1
            rivals += int(signed(class_of(painter.rules, keys[slot])) != winner)
    return kept, rivals


@helper
def _is_decided(painter: Painter, start: int, listed: int, certain_within: float, winner: int) -> bool:
    """Whether `winner` has the most votes however the doubtful candidates fill the open seats."""
    keys, certain, possible = painter.candidates.keys, painter.certain, painter.possible
    open_seats = painter.found.k
    for slot in range(start, start + listed):
        is_certain = int(painter.candidates.distances[unsigned(slot)] < certain_within)
        voted = class_of(painter.rules, keys[unsigned(slot)])
        certain[voted] += is_certain
        possible[voted] += 1
        open_seats -= is_certain
    at_least = max(certain[winner], painter.found.k - (listed - possible[winner]))
    certain[winner] = possible[winner] = rival = 0
    for slot in range(start, start + listed):
        voted = class_of(painter.rules, keys[unsigned(slot)])
        rival = max(rival, min(possible[voted], certain[voted] + open_seats))
        certain[voted] = possible[voted] = 0
    return at_least > rival
