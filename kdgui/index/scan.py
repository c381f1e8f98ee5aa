"""An exact scan for batches that the tree cannot prune, as with dozens of features.

It measures with the same code as the search, so the answers are the same to the last bit. Its gain is that a tile of
points is read from memory once for many queries.
"""

import math

import numpy as np

from kdgui.index import pool
from kdgui.index.found import Found, Tally, add_run, new_found, settle
from kdgui.index.jit import kernel
from kdgui.index.lanes import LANES
from kdgui.index.layout import NONE, Arrays, Floats, Ints, Version
from kdgui.index.metric import Metric, gauge_box, gauge_limit
from kdgui.index.search import search
from kdgui.index.walk import is_leaf, packed

SAMPLED = 6
QUERIES_PER_TASK = 64
TILE_CELLS = 2048  # Half of a typical first-level cache.
STEPS_PER_TASK = 1 << 29


def is_scan_faster(version: Version, metric: Metric, queries: Floats, k: int) -> bool:
    """Judged by how much of the tree a few of the queries cannot rule out."""
    if version.dim < 8 or len(queries) < 8 * SAMPLED or k > 256:
        return False
    sample = np.ascontiguousarray(queries[:: len(queries) // SAMPLED][:SAMPLED])
    reached = _reached.sized(SAMPLED * version.size * version.dim)(
        version.arena.arrays, version.root, metric, sample, k
    )
    return reached > SAMPLED * version.size / 8


def scan(
    version: Version, metric: Metric, queries: Floats, shift: int, distances: Floats, keys: Ints, workers: int
) -> None:
    coordinates, slot_keys = packed(version)
    steps = version.size * version.dim
    run = _scan.sized(len(queries) * steps)

    def answer(span: slice) -> None:
        run(coordinates, slot_keys, version.size, metric, queries[span], shift, distances[span], keys[span])

    pool.run(answer, pool.spans(len(queries), max(4, min(QUERIES_PER_TASK, STEPS_PER_TASK // steps))), workers)


@kernel
def _reached(tree: Arrays, root: int, metric: Metric, queries: Floats, k: int) -> int:
    """How many points lie in leaves that are within the k-th distance, summed over the queries."""
    found, stack = new_found(k, 0), np.empty(tree.nodes[root].height + 1, np.int64)
    reached = 0
    for row in range(len(queries)):
        search(tree, root, metric, queries[row], math.inf, found, stack, None)
        limit = gauge_limit(metric, found.distances[k - 1])
        stack[0], depth = root, 1
        while depth:
            depth -= 1
            record = tree.nodes[stack[depth]]
            if record.identical or gauge_box(metric, queries[row], tree.boxes, stack[depth]) > limit:
                continue
            reached += int(record.held) if is_leaf(record) else 1
            for child in (record.left, record.right):
                if child != NONE:
                    stack[depth] = child
                    depth += 1
    return reached


@kernel
def _scan(
    coordinates: Floats,
    slot_keys: Ints,
    size: int,
    metric: Metric,
    queries: Floats,
    shift: int,
    distances: Floats,
    keys: Ints,
) -> None:
    count, k = distances.shape
    shared = new_found(k, 0)
    best_distances, best_keys = np.empty((count, len(shared.keys))), np.empty((count, len(shared.keys)), np.int64)
    tile = max(1, TILE_CELLS // (LANES * len(coordinates))) * LANES
    for start in range(0, size, tile):
        for row in range(count):
            found = Found(k, best_distances[row], best_keys[row], shared.spare_distances, shared.spare_keys)
            kept = min(start, k)
            radius = found.distances[k - 1] if kept == k else math.inf
            tally = Tally(kept, kept, radius, gauge_limit(metric, radius))
            tally = add_run(found, tally, metric, queries[row], coordinates, slot_keys, start, min(start + tile, size))
            settle(found, tally, metric)
    for row in range(count):
        for rank in range(k):
            distances[row, rank], keys[row, rank] = best_distances[row, rank], best_keys[row, rank] >> shift
