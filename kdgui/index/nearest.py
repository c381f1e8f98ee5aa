"""k-nearest-neighbour queries, one at a time or in batches on every core."""

import numpy as np

from kdgui import progress
from kdgui.index import pool
from kdgui.index.backlog import Backlog
from kdgui.index.found import add_run, copy_out, new_found, resumed_tally, settle
from kdgui.index.jit import inlined, kernel
from kdgui.index.lanes import prefetch, unsigned
from kdgui.index.layout import NONE, TAG_BITS, Arrays, Floats, Ints, Nodes, Version
from kdgui.index.metric import Metric
from kdgui.index.ordering import visiting_order
from kdgui.index.scan import is_scan_faster, scan
from kdgui.index.search import search_nearest

STEPS_PER_TASK = 1 << 22
PREFETCHED = 4
MEMO_BITS = 8


def nearest(
    version: Version, metric: Metric, queries: Floats, k: int, shift: int, workers: int = pool.CORES
) -> tuple[Floats, Ints]:
    """The distances and keys of each query's k nearest points. Keys are shifted right by `shift` bits."""
    count = len(queries)
    distances, keys = np.empty((count, k)), np.empty((count, k), np.int64)
    steps = steps_per_query(version, k)
    find = _find.sized(count * (steps + 30 * version.depth))

    def answer(rows: Ints) -> None:
        find(version.arena.arrays, version.root, metric, queries, rows, shift, distances, keys)

    if is_scan_faster(version, metric, queries, k):
        scan(version, metric, queries, shift, distances, keys, workers)
    else:
        with progress.part(0, 0.1):
            order = visiting_order(version, queries, workers)
        with progress.part(0.1, 1):
            pool.run(answer, [order[span] for span in pool.shares(count, steps, STEPS_PER_TASK)], workers)
    return distances, keys


def nearest_to_one(backlog: Backlog, metric: Metric, query: Floats, k: int) -> tuple[Floats, Ints]:
    """The distances and ids for one query, with as little Python around the search as can be."""
    version, start, stop, _ = backlog
    distances, ids = np.empty(k), np.empty(k, np.int64)
    find = _find_one.compiled or _find_one.sized(steps_per_query(version, k) + 30 * version.depth)
    find(*version.arena.arrays, version.root, start, stop, *metric, query, distances, ids)
    return distances, ids


def steps_per_query(version: Version, k: int) -> int:
    """A rough cost: the points that are measured grow about twofold with each feature, until all of them are."""
    dim = version.dim
    return (min(version.size, (k + 16) << dim) + 8 * k) * dim


@kernel
def _find(
    tree: Arrays, root: int, metric: Metric, queries: Floats, rows: Ints, shift: int, distances: Floats, keys: Ints
) -> None:
    k = distances.shape[1]
    found, stack = new_found(k, 0), np.empty(tree.nodes[root].height, np.int64)
    # Real tables repeat rows, and the tree's order brings the repeats together, so a small memo catches them.
    patterns, memo = queries.view(np.int64), np.full((1 << MEMO_BITS, 2), NONE, np.int64)
    for place, row in enumerate(rows):
        # The rows come in the tree's order, so they lie all over memory.
        soon = unsigned(rows[min(place + PREFETCHED, len(rows) - 1)])
        prefetch(queries[soon], 0)
        for rank in (0, k // 2, k - 1):
            prefetch(distances[soon], rank)
            prefetch(keys[soon], rank)
        twin = _earlier_twin(patterns, row, memo)
        if twin == NONE:
            search_nearest(tree, root, metric, queries[unsigned(row)], found, stack)
            copy_out(found, shift, distances[unsigned(row)], keys[unsigned(row)])
        else:
            for rank in range(k):
                distances[unsigned(row), rank] = distances[unsigned(twin), rank]
                keys[unsigned(row), rank] = keys[unsigned(twin), rank]


@inlined
def _earlier_twin(patterns: Ints, row: int, memo: Ints) -> int:
    """A row in the memo with the same bits, or NONE. The memo holds (hash, row) pairs, and takes this row's."""
    digest = 0
    for axis in range(patterns.shape[1]):
        digest = (digest ^ (digest >> 32) ^ patterns[unsigned(row), axis]) * 0x5851_F42D_4C95_7F2D
    entry = memo[unsigned(digest >> (64 - MEMO_BITS) & (len(memo) - 1))]
    twin = entry[1] if entry[0] == digest else NONE
    entry[0], entry[1] = digest, row
    if twin != NONE:
        for axis in range(patterns.shape[1]):
            if patterns[unsigned(row), axis] != patterns[unsigned(twin), axis]:
                return NONE
    return twin


@kernel
def _find_one(
    nodes: Nodes,
    coordinates: Floats,
    keys: Ints,
    boxes: Floats,
    root: int,
    start: int,
    stop: int,
    gauge: int,
    p: float,
    stretch: float,
    axis_weights: Floats,
    query: Floats,
    distances: Floats,
    ids: Ints,
) -> None:
    # The tuples arrive taken apart, because numba types plain arguments faster.
    tree, metric = Arrays(nodes, coordinates, keys, boxes), Metric(gauge, p, stretch, axis_weights)
    found, stack = new_found(len(ids), 0), np.empty(nodes[root].height, np.int64)
    tally = resumed_tally(found, metric, search_nearest(tree, root, metric, query, found, stack))
    settle(found, add_run(found, tally, metric, query, coordinates, keys, start, stop), metric)
    copy_out(found, TAG_BITS, distances, ids)
