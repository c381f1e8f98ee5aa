"""Decision regions, exact at every cell, without a search at every cell.

The grid is cut into ever smaller blocks, each with a short list of `candidates`. A block whose vote its candidates
cannot change is filled at once. Any other is split, and its parts sift that list instead of searching the tree.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdgui import limits, progress
from kdgui.classify.candidates import UNLISTED, Sifter, doubtful_ring, is_decided, new_sifter, sift
from kdgui.classify.cell_lanes import LARGEST_K, ONE_VOTE, new_cell_lanes, vote_in_lanes
from kdgui.classify.classifier import Classifier
from kdgui.classify.voting import Ballot, Rules, clear, count_votes, new_ballot
from kdgui.errors import BadArgumentError
from kdgui.index import checks, pool
from kdgui.index.found import add_run, empty_tally, settle
from kdgui.index.jit import helper, inlined, kernel
from kdgui.index.lanes import LANES, filled, store, unsigned
from kdgui.index.layout import NONE, Arrays, Floats
from kdgui.index.metric import (
    Metric,
    distance_of,
    gauge_point,
    is_gauged_exactly,
)
from kdgui.index.nearest import steps_per_query
from kdgui.index.search import search

LEVELS = 7  # A tile is at most 2**LEVELS cells wide.
SMALLEST_BLOCK = 4
STEPS_PER_TILE = 1 << 25

Tile = tuple[int, int, int, int]  # Bottom, top, left and right, in cells.


def regions(
    classifier: Classifier, low: Any, high: Any, shape: Any, axes: Any, through: Floats, shaded: bool
) -> tuple[NDArray[np.uint16], NDArray[np.float32]]:
    """The winning class at each cell's centre and, if `shaded`, its share of the vote."""
    version = classifier.version
    k = checks.as_k(classifier.settings.k, version.size)
    rows, columns = _checked_shape(shape)
    across, up = _checked_axes(axes, version.dim)
    corners = [
        checks.as_point(np.append(corner, 0) if up == NONE and np.size(corner) == 1 else corner, 2)
        for corner in (low, high)
    ]
    xs, ys = (
        start + (np.arange(cells) + 0.5) * ((stop - start) / cells)
        for start, stop, cells in zip(*corners, (columns, rows if up != NONE else 1), strict=True)
    )
    grid = np.empty((len(ys), columns), np.uint16)
    shares = np.empty(grid.shape if shaded else (0, 0), np.float32)

    steps = steps_per_query(version, k)
    paint = _paint.sized(grid.size * (steps + 100))
    scene = version.arena.arrays, version.root, classifier.metric, classifier.rules
    sides = _tile_sides(steps, listed_steps=8 * (k + 8) * version.dim)
    unpainted = [(0, len(ys), 0, columns)]

    def work(tile: Tile) -> None:
        if not paint(*scene, k, through.copy(), across, up, xs, ys, tile, sides[-1], grid, shares):
            unpainted.append(tile)

    for number, side in enumerate(sides):
        tiles = [part for tile in unpainted for part in _cut(tile, side)]
        unpainted.clear()
        with progress.part(number / len(sides), (number + 1) / len(sides)):
            pool.run(work, tiles)
    if up == NONE:
        return grid.repeat(rows, axis=0), shares.repeat(rows, axis=0)
    return grid, shares


def _tile_sides(searched_steps: int, listed_steps: int) -> list[int]:
    """From the largest tile that is quick to paint from a list, down to one that is quick with a search a cell."""
    searched, listed = (
        min(1 << LEVELS, max(SMALLEST_BLOCK, math.isqrt(STEPS_PER_TILE // steps)))
        for steps in (searched_steps, min(listed_steps, searched_steps))
    )
    return [searched << doublings for doublings in reversed(range((listed // searched).bit_length()))]


def _cut(tile: Tile, side: int) -> list[Tile]:
    bottom, top, left, right = tile
    return [
        (row, min(row + side, top), column, min(column + side, right))
        for row in range(bottom, top, side)
        for column in range(left, right, side)
    ]


def _is_pair(value: Any) -> bool:
    return np.iterable(value) and len(list(value)) == 2


def _checked_shape(shape: Any) -> tuple[int, int]:
    if not _is_pair(shape):
        raise BadArgumentError(f"shape must be (rows, columns); got {shape!r}.")
    rows, columns = checks.as_count(shape[0], "rows"), checks.as_count(shape[1], "columns")
    limits.check_result(rows * columns)
    return rows, columns


def _checked_axes(axes: Any, dim: int) -> tuple[int, int]:
    if not _is_pair(axes) or axes[0] not in range(dim) or axes[1] not in (*range(dim), None) or axes[0] == axes[1]:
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
    tile: Tile,
    searched_side: int,
    grid: NDArray[np.uint16],
    shares: NDArray[np.float32],
) -> bool:
    """Paint a tile, unless it has too many candidates to list and is wider than `searched_side`."""
    sifter = new_sifter(tree, root, metric, rules, across, up, query, k, LEVELS + 1)
    ballot, lanes = new_ballot(rules, k), new_cell_lanes(len(query), rules, sifter.capacity)
    corner = query.copy().reshape(len(query), 1)
    blocks = [(tile[0], tile[1], tile[2], tile[3], 0, UNLISTED)]
    while blocks:
        bottom, top, left, right, start, listed = blocks.pop()
        (x, far_x), (y, far_y) = _middle_and_end(xs[left], xs[right - 1]), _middle_and_end(ys[bottom], ys[top - 1])
        _place(query, across, up, x, y)
        _place(corner[:, 0], across, up, far_x, far_y)
        radius = distance_of(metric, query, corner, 0, gauge_point(metric, query, corner, 0))

        winner, _ = _vote_at(sifter, ballot, start, listed)
        certain_within, reach = doubtful_ring(sifter, start, listed, radius)
        listed, unanimous = sift(sifter, start, listed, radius, reach, winner)
        start += sifter.capacity
        is_counted = listed != UNLISTED and not rules.by_distance and len(shares) == 0
        if unanimous or (is_counted and is_decided(sifter, start, listed, certain_within, winner)):
            for row in range(bottom, top):
                for column in range(left, right):
                    _set_cell(grid, shares, row, column, winner, 1.0)
        elif listed == UNLISTED and max(top - bottom, right - left) > searched_side:
            return False
        elif (top - bottom) * (right - left) <= LANES:
            final = 0
            if not rules.by_distance and is_gauged_exactly(metric) and listed != UNLISTED and k <= LARGEST_K:
                _lay_out_cells(lanes.cells, query, across, up, xs[left:right], ys[bottom:top])
                final = vote_in_lanes(lanes, metric, rules, k, sifter.coordinates, sifter.keys, start, listed)
            if listed > (k + 32) << min(len(query) - 1, 16):  # The tree finds k points sooner than so long a list does.
                listed = UNLISTED
            lane = 0
            for row in range(bottom, top):
                for column in range(left, right):
                    if final >> lane & 1:
                        votes, winner = divmod(int(lanes.scores[0, lane]), ONE_VOTE)
                        share = votes / k
                    else:
                        _place(query, across, up, xs[column], ys[row])
                        winner, share = _vote_at(sifter, ballot, start, listed)
                    _set_cell(grid, shares, row, column, winner, share)
                    lane += 1
        else:
            middle, centre = (bottom + top) // 2, (left + right) // 2
            if (top - bottom) * (right - left) <= 2 * LANES:  # Halves fill the lanes, where quarters would not.
                middle, centre = (middle, left) if top - bottom >= right - left else (bottom, centre)
            for rows in ((bottom, middle), (middle, top)):
                for columns in ((left, centre), (centre, right)):
                    if rows[0] < rows[1] and columns[0] < columns[1]:
                        blocks.append((rows[0], rows[1], columns[0], columns[1], start, listed))
    return True


@inlined
def _middle_and_end(first: float, last: float) -> tuple[float, float]:
    """The middle, and the end that rounding has left farther from it."""
    middle = (first + last) / 2
    return middle, first if abs(middle - first) > abs(last - middle) else last


@inlined
def _place(query: Floats, across: int, up: int, x: float, y: float) -> None:
    query[across] = x
    if up != NONE:
        query[up] = y


@helper
def _lay_out_cells(cells: Floats, query: Floats, across: int, up: int, xs: Floats, ys: Floats) -> None:
    for axis in range(len(query)):
        store(cells[axis], 0, filled(query[axis]))
    for row in range(len(ys)):
        for column in range(len(xs)):
            _place(cells[:, row * len(xs) + column], across, up, xs[column], ys[row])


@inlined
def _set_cell(grid: Any, shares: Any, row: int, column: int, winner: int, share: float) -> None:
    grid[unsigned(row), unsigned(column)] = winner
    if len(shares):
        shares[unsigned(row), unsigned(column)] = share


@helper
def _vote_at(sifter: Sifter, ballot: Ballot, start: int, listed: int) -> tuple[int, float]:
    """The winner at the sifter's query and its share, from a list of candidates or else from the tree."""
    metric, found = sifter.metric, sifter.found
    if listed == UNLISTED:
        search(sifter.tree, sifter.root, metric, sifter.query, math.inf, found, sifter.stack, None)
    else:
        coordinates, keys = sifter.coordinates, sifter.keys
        tally = add_run(
            found, empty_tally(metric, math.inf), metric, sifter.query, coordinates, keys, start, start + listed
        )
        settle(found, tally, metric)
    total = count_votes(sifter.rules, ballot, found.keys, found.distances)
    winner = ballot.leaders[found.k - 1]
    share = ballot.totals[winner] / total
    clear(sifter.rules, ballot, found.keys)
    return winner, share
