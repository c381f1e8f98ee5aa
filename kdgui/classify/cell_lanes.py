"""Counts unweighted votes for many grid cells at once, with a cell in each vector lane.

It answers only where the answer is plain. A cell with a tie, in distance or in votes, is left to the exact rules.
"""

import math
from typing import NamedTuple

import numpy as np

from kdgui.classify.voting import Rules, class_of
from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import LANES, at_most, below, filled, larger, load, one_if_at_most, smaller, store, unsigned
from kdgui.index.layout import NONE, TAG_MASK, Floats, Ints
from kdgui.index.metric import MARGIN, TINY, Metric, gauge_lanes

LARGEST_K = 64  # The sort is quadratic in k.
# A score is votes * ONE_VOTE + class, so the highest names its class, and equal votes differ by under half a vote.
ONE_VOTE = 2 * (TAG_MASK + 1)


class CellLanes(NamedTuple):
    cells: Floats  # A row an axis. The caller fills it.
    nearest: Floats  # A row a rank.
    scores: Floats  # A row for each class that has a vote. The first ends up with the winning scores.
    class_of_row: Ints
    row_of_class: Ints  # All NONE between uses.


@allocating
def new_cell_lanes(dim: int, rules: Rules, candidates: int) -> CellLanes:
    rows = min(rules.classes, candidates)
    return CellLanes(
        np.zeros((dim, LANES)),
        np.empty((LARGEST_K + 1, LANES)),
        np.empty((rows, LANES)),
        np.empty(rows, np.int64),
        np.full(rules.classes, NONE, np.int64),
    )


@helper
def vote_in_lanes(
    lanes: CellLanes, metric: Metric, rules: Rules, k: int, coordinates: Floats, keys: Ints, start: int, count: int
) -> int:
    """Set each cell's winning score among `count` candidates, and return a bit for each cell where that is final."""
    _sort_nearest(lanes, metric, k, coordinates, start, count)
    kth = load(lanes.nearest[k - 1], 0)
    rows = 0
    for slot in range(start, start + count):
        gauge = gauge_lanes(metric, coordinates[:, slot], lanes.cells, 0)
        if not at_most(gauge - kth, 0.0):
            continue
        voted = class_of(rules, keys[unsigned(slot)])
        if lanes.row_of_class[voted] == NONE:
            lanes.row_of_class[voted], lanes.class_of_row[rows] = rows, voted
            store(lanes.scores[rows], 0, filled(float(voted)))
            rows += 1
        score = lanes.scores[unsigned(lanes.row_of_class[voted])]
        store(score, 0, load(score, 0) + one_if_at_most(gauge, kth) * float(ONE_VOTE))

    best = second = filled(0.0)
    for row in range(rows):
        lanes.row_of_class[lanes.class_of_row[row]] = NONE
        second = larger(second, smaller(load(lanes.scores[row], 0), best))
        best = larger(best, load(lanes.scores[row], 0))
    store(lanes.scores[0], 0, best)
    has_k_neighbors = below(kth * MARGIN + TINY - load(lanes.nearest[k], 0), 0.0)
    return has_k_neighbors & below(second - best, -ONE_VOTE / 2)


@inlined
def _sort_nearest(lanes: CellLanes, metric: Metric, k: int, coordinates: Floats, start: int, count: int) -> None:
    """Find each cell's k + 1 least gauges, by an insertion sort that is the same in every lane."""
    for rank in range(k + 1):
        store(lanes.nearest[rank], 0, filled(math.inf))
    for candidate in range(count):
        gauge = gauge_lanes(metric, coordinates[:, start + candidate], lanes.cells, 0)
        if below(gauge - load(lanes.nearest[k], 0), 0.0):
            previous = filled(0.0)
            for rank in range(min(candidate, k) + 1):
                held = load(lanes.nearest[rank], 0)
                # Storing the plain minimum would compile to a masked store, which is slow without AVX-512.
                store(lanes.nearest[rank], 0, larger(previous, smaller(held, gauge)))
                previous = held
