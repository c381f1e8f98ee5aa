"""An exact scan for batches that the tree cannot prune, as with dozens of features.

It measures with the same code as the search, so the answers are the same to the last bit. Its gain is that points are
read from memory once for many queries, and that under the Euclidean metric a `sieve` rules most of them out.
"""

import math
from itertools import accumulate

import numpy as np

from kdgui.index import pool
from kdgui.index.found import Found, add, add_run, copy_out, new_found, resumed_tally, settle
from kdgui.index.jit import kernel
from kdgui.index.lanes import LANES, count_bits, lanes_until, lowest_bit
from kdgui.index.layout import Arrays, Floats, Ints, Version
from kdgui.index.metric import Metric, distance_of, gauge_box, gauge_limit, gauge_point
from kdgui.index.search import search
from kdgui.index.sieve import new_sieve, sift, tighten
from kdgui.index.walk import packed, push_children

SAMPLED = 6
# The share of the points that the tree must reach for a scan to be faster.
SCAN_FROM, SCAN_FROM_EUCLIDEAN = 0.15, 0.04
FEW_LANES = 2
QUERIES_PER_TASK = 512
STEPS_PER_TASK = 1 << 32


def is_scan_faster(version: Version, metric: Metric, queries: Floats, k: int) -> bool:
    """Judged by how much of the tree a few of the queries cannot rule out."""
    if version.dim < 8 or len(queries) < 8 * SAMPLED or k > 256:
        return False
    sample = np.ascontiguousarray(queries[:: len(queries) // SAMPLED][:SAMPLED])
    reached = _reached.sized(SAMPLED * version.size * version.dim)
    enough = SAMPLED * version.size * (SCAN_FROM_EUCLIDEAN if metric.p == 2 else SCAN_FROM)
    counts = (reached(version.arena.arrays, version.root, metric, query, k) for query in sample)
    return any(total > enough for total in accumulate(counts))


def scan(
    version: Version, metric: Metric, queries: Floats, shift: int, distances: Floats, keys: Ints, workers: int
) -> None:
    coordinates, slot_keys = packed(version)
    box = version.arena.arrays.boxes[version.root]
    steps = version.size * version.dim
    run = _scan.sized(len(queries) * steps)

    def answer(span: slice) -> None:
        run(coordinates, slot_keys, version.size, box, metric, queries[span], shift, distances[span], keys[span])

    pool.run(
        answer,
        pool.spans(len(queries), max(8, min(QUERIES_PER_TASK, STEPS_PER_TASK // steps, len(queries) // workers + 1))),
        workers,
    )


@kernel
def _reached(tree: Arrays, root: int, metric: Metric, query: Floats, k: int) -> int:
    """How many points lie in nodes that are within the query's k-th distance."""
    found, stack = new_found(k, 0), np.empty(tree.nodes[root].height + 1, np.int64)
    search(tree, root, metric, query, math.inf, found, stack, None)
    limit = gauge_limit(metric, found.distances[k - 1])
    stack[0], depth, reached = root, 1, 0
    while depth:
        depth -= 1
        record = tree.nodes[stack[depth]]
        if not record.identical and gauge_box(metric, query, tree.boxes, stack[depth]) <= limit:
            reached += record.held
            depth = push_children(record, stack, depth)
    return reached


@kernel
def _scan(
    coordinates: Floats,
    slot_keys: Ints,
    size: int,
    box: Floats,
    metric: Metric,
    queries: Floats,
    shift: int,
    distances: Floats,
    keys: Ints,
) -> None:
    count, k = distances.shape
    spare = new_found(k, 0)
    best_distances, best_keys = np.empty((count, len(spare.keys))), np.empty((count, len(spare.keys)), np.int64)
    sieve = new_sieve(box, metric, queries)
    for start in range(0, size, LANES):
        present = min(LANES, size - start)
        if metric.p == 2:
            sift(sieve, coordinates, start)
        for row in range(count):
            passed = sieve.passed[row] & lanes_until(start, size, LANES)
            if not passed:
                continue
            found = Found(k, best_distances[row], best_keys[row], spare.spare_distances, spare.spare_keys, spare.ranks)
            query, tally = queries[row], resumed_tally(found, metric, min(start, k))
            if count_bits(passed) > FEW_LANES:
                tally = add_run(found, tally, metric, query, coordinates, slot_keys, start, start + present)
            else:
                while passed:
                    slot = start + lowest_bit(passed)
                    passed &= passed - 1
                    distance = distance_of(
                        metric, query, coordinates, slot, gauge_point(metric, query, coordinates, slot)
                    )
                    tally = add(found, tally, distance, slot_keys[slot])
            tighten(sieve, row, settle(found, tally, metric).limit)
    for row in range(count):
        found = Found(k, best_distances[row], best_keys[row], spare.spare_distances, spare.spare_keys, spare.ranks)
        copy_out(found, shift, distances[row], keys[row])
