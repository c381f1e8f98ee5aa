"""Counts unweighted votes for many grid cells at once, with a cell in each vector lane.

It answers only where the answer is plain. A cell with a tie, in distance or in votes, is left to the exact rules.
"""

import math
from typing import NamedTuple

import numpy as np

from kdgui.classify.voting import Rules, class_of
from kdgui.index.jit import allocating, helper
from kdgui.index.lanes import LANES, below, filled, larger, load, one_if_at_most, signed, smaller, store
from kdgui.index.layout import TAG_MASK, Floats, Ints
from kdgui.index.metric import MARGIN, TINY, Metric, gauge_lanes

MOST_CANDIDATES = 62
# A score is votes * ONE_VOTE + class, so the highest names its class, and equal votes differ by under half a vote.
ONE_VOTE = 2 * (TAG_MASK + 1)


class CellLanes(NamedTuple):
    cells: Floats  # A row an axis. The caller fills it.
    gauges: Floats  # A row a candidate.
    nearest: Floats  # A row a rank.
    scores: Floats


@allocating
def new_cell_lanes(dim: int) -> CellLanes:
    rows = MOST_CANDIDATES + 1
    return CellLanes(np.zeros((dim, LANES)), np.empty((rows, LANES)), np.empty((rows, LANES)), np.empty(LANES))


@helper
def vote_in_lanes(
    lanes: CellLanes, metric: Metric, rules: Rules, k: int, coordinates: Floats, keys: Ints, start: int, count: int
) -> int:
    """Set each cell's winning score among `count` candidates, and return a bit for each cell where that is final."""
    for rank in range(k + 1):
        store(lanes.nearest[rank], 0, filled(math.inf))
    for candidate in range(count):
        gauge = gauge_lanes(metric, coordinates[:, start + candidate], lanes.cells, 0)
        store(lanes.gauges[candidate], 0, gauge)
        for rank in range(min(candidate, k) + 1):  # An insertion sort without branches.
            held = load(lanes.nearest[rank], 0)
            store(lanes.nearest[rank], 0, smaller(held, gauge))
            gauge = larger(held, gauge)
    kth = load(lanes.nearest[k - 1], 0)

    best = second = filled(0.0)
    counted = 0
    for first in range(count):
        if counted >> first & 1:
            continue
        voted, votes = signed(class_of(rules, keys[start + first])), filled(0.0)
        for candidate in range(first, count):
            if signed(class_of(rules, keys[start + candidate])) == voted:
                votes = votes + one_if_at_most(load(lanes.gauges[candidate], 0), kth)
                counted |= 1 << candidate
        score = votes * float(ONE_VOTE) + float(voted)
        second = larger(second, smaller(score, best))
        best = larger(best, score)
    store(lanes.scores, 0, best)
    has_k_neighbors = below(kth * MARGIN + TINY - load(lanes.nearest[k], 0), 0.0)
    return has_k_neighbors & below(second - best, -ONE_VOTE / 2)
