"""k-nearest-neighbour queries, one at a time or in batches on every core."""

import math

import numpy as np

from kdgui import progress
from kdgui.index import pool
from kdgui.index.found import new_found
from kdgui.index.jit import kernel
from kdgui.index.lanes import unsigned
from kdgui.index.layout import Arrays, Floats, Ints, Version
from kdgui.index.metric import Metric
from kdgui.index.ordering import visiting_order
from kdgui.index.scan import is_scan_faster, scan
from kdgui.index.search import search

STEPS_PER_TASK = 1 << 22
FIRST_ROW = np.zeros(1, np.int64)


def nearest(
    version: Version, metric: Metric, queries: Floats, k: int, shift: int, workers: int = pool.CORES
) -> tuple[Floats, Ints]:
    """The distances and keys of each query's k nearest points. Keys are shifted right by `shift` bits."""
    count = len(queries)
    distances, keys = np.empty((count, k)), np.empty((count, k), np.int64)
    steps = steps_per_query(version, k)
    find = _find.sized(count * (steps + 30 * version.depth))
    if count == 1:
        find(*version.arena.arrays, version.root, *metric, queries, FIRST_ROW, shift, distances, keys)
        return distances, keys

    def answer(rows: Ints) -> None:
        find(*version.arena.arrays, version.root, *metric, queries, rows, shift, distances, keys)

    if is_scan_faster(version, metric, queries, k):
        scan(version, metric, queries, shift, distances, keys, workers)
    else:
        with progress.part(0, 0.1):
            order = visiting_order(version, queries, workers)
        with progress.part(0.1, 1):
            pool.run(answer, [order[span] for span in pool.shares(count, steps, STEPS_PER_TASK)], workers)
    return distances, keys


def steps_per_query(version: Version, k: int) -> int:
    """A rough cost: the points that are measured grow about twofold with each feature, until all of them are."""
    dim = version.dim
    return (min(version.size, (k + 16) << dim) + 8 * k) * dim


@kernel
def _find(
    nodes: np.ndarray,
    coordinates: Floats,
    slot_keys: Ints,
    boxes: Floats,
    root: int,
    gauge: int,
    p: float,
    stretch: float,
    axis_weights: Floats,
    queries: Floats,
    rows: Ints,
    shift: int,
    distances: Floats,
    keys: Ints,
) -> None:
    # The tuples arrive taken apart, because numba types plain arguments faster, and one query is mostly that.
    tree, metric = Arrays(nodes, coordinates, slot_keys, boxes), Metric(gauge, p, stretch, axis_weights)
    k = distances.shape[1]
    found, stack = new_found(k, 0), np.empty(nodes[root].height, np.int64)
    for row in rows:
        search(tree, root, metric, queries[unsigned(row)], math.inf, found, stack, None)
        for rank in range(k):
            distances[unsigned(row), unsigned(rank)] = found.distances[unsigned(rank)]
            keys[unsigned(row), unsigned(rank)] = found.keys[unsigned(rank)] >> shift
