"""Orders a batch of queries by where they fall in the tree, so that each finds the last one's leaves in the cache."""

import numpy as np
from numpy.typing import NDArray

from kdgui.index import pool
from kdgui.index.jit import kernel
from kdgui.index.lanes import unsigned
from kdgui.index.layout import NONE, Floats, Ints, Nodes, Version

WORTH_ORDERING = 512
INTERLEAVED = 64


def visiting_order(version: Version, queries: Floats, workers: int) -> Ints:
    count = len(queries)
    if count < WORTH_ORDERING:
        return np.arange(count)
    levels = min(version.depth - 1, count.bit_length() - 2, 15)
    turns = np.zeros(count, np.uint16)
    descend = _descend.sized(5 * count * levels)
    nodes = version.arena.arrays.nodes
    pool.run(
        lambda span: descend(nodes, version.root, levels, queries[span], turns[span]),
        pool.spans(count, 1 << 15),
        workers,
    )
    return _counting_sort.sized(5 * count)(turns, 1 << levels)


@kernel
def _descend(nodes: Nodes, root: int, levels: int, queries: Floats, turns: NDArray[np.uint16]) -> None:
    """Record each query's first turns as bits. Several go down together, so that their cache misses overlap."""
    reached = np.empty(INTERLEAVED, np.int64)
    for first in range(0, len(queries), INTERLEAVED):
        for member in range(INTERLEAVED):
            reached[member] = root
        for _ in range(levels):
            for member in range(min(INTERLEAVED, len(queries) - first)):
                row, node = unsigned(first + member), reached[unsigned(member)]
                record = nodes[unsigned(node)]
                right = int(queries[row, unsigned(record.axis)] >= record.split)
                child = record.left + right * (record.right - record.left)
                reached[unsigned(member)] = node if child == NONE else child
                turns[row] = 2 * turns[row] + right


@kernel
def _counting_sort(values: NDArray[np.uint16], distinct: int) -> Ints:
    starts, order = np.zeros(distinct + 1, np.int64), np.empty(len(values), np.int64)
    for value in values:
        starts[value + 1] += 1
    for value in range(distinct):
        starts[value + 1] += starts[value]
    for row in range(len(values)):
        order[unsigned(starts[values[row]])] = row
        starts[values[row]] += 1
    return order
