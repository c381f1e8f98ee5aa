"""Puts a file's points into an arena, and checks what searches assume of them."""

import operator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from kdgui.dataset.files import rows
from kdgui.dataset.files.rows import Words
from kdgui.dataset.files.shape import refuse_any
from kdgui.index import pool
from kdgui.index.jit import inlined, kernel
from kdgui.index.lanes import unsigned
from kdgui.index.layout import HIGH, LOW, NONE, TAG_BITS, TAG_MASK, Arrays, Floats, Ints
from kdgui.index.walk import is_leaf, refresh
from kdgui.limits import MAX_COORDINATE
from kdgui_storage import DamagedError, NodeRows


def unpack(batch: NodeRows, places: Ints, arrays: Arrays) -> None:
    ids, words = batch.headers.ids, rows.words_of(batch)
    starts, held = arrays.nodes["start"][places], arrays.nodes["held"][places]
    _unpack.sized(len(words))(words, starts, held, arrays.coordinates.view(np.uint64), arrays.keys.view(np.uint64))
    refuse_any(arrays.keys[starts] >> TAG_BITS != ids, ids, "holds a misplaced point: its first is another's")


def count_tags(keys: Ints, next_id: int) -> Ints:
    """How many points carry each tag, once their ids are known to be sound."""
    lowest, highest = int(keys.min(initial=0)) >> TAG_BITS, int(keys.max(initial=-1)) >> TAG_BITS
    if lowest < 0 or highest >= next_id:
        raise DamagedError(f"the id {lowest if lowest < 0 else highest} was never given out")
    if highest < 64 * len(keys):
        ranks = keys
    else:  # Too sparse for a bit an id.
        ranks = np.unique(keys >> TAG_BITS, return_inverse=True)[1] << TAG_BITS | keys & TAG_MASK
        highest = len(keys)
    counts = np.zeros(TAG_MASK + 1, np.int64)
    repeated = _count_tags.sized(4 * len(keys))(ranks, np.zeros(highest // 32 + 1, np.int64), counts)
    if repeated != NONE:
        raise DamagedError(f"two points have the id {keys[repeated] >> TAG_BITS}")
    return counts


def summarize_and_check(arrays: Arrays, node_count: int) -> None:
    """Derive what each node records of its subtree, and meanwhile check the points, which reads none of that."""
    summarize = partial(_summarize.sized(30 * node_count * len(arrays.coordinates)), arrays, node_count)
    pool.run(operator.call, [summarize, partial(_check_places, arrays, node_count)])


def _check_places(arrays: Arrays, node_count: int) -> None:
    """Every point must lie in its node's cell, or searches would miss it. The root's cell is the limit of size."""
    dim = len(arrays.coordinates)
    bounds = np.repeat([[-MAX_COORDINATE], [MAX_COORDINATE]], dim, axis=1)
    bound_keys = np.repeat([[np.iinfo(np.int64).min], [np.iinfo(np.int64).max]], dim, axis=1)
    path = np.empty((node_count, 2), np.int64)  # Only as much of these is touched as the tree is deep.
    outer_bounds, outer_keys = np.empty(node_count), np.empty(node_count, np.int64)
    slot = _find_misplaced.sized(4 * arrays.coordinates.size)(
        arrays, bounds, bound_keys, path, outer_bounds, outer_keys
    )
    if slot != NONE:
        point = f"point {arrays.keys[slot] >> TAG_BITS}"
        if not (np.abs(arrays.coordinates[:, slot]) <= MAX_COORDINATE).all():
            raise DamagedError(f"{point} has a coordinate that is not finite or exceeds {MAX_COORDINATE:g}")
        raise DamagedError(f"{point} is misplaced: it is on the wrong side of a split")


@kernel
def _unpack(words: Words, starts: NDArray[np.int32], held: NDArray[np.int32], coordinates: Words, keys: Words) -> None:
    position, stride = 0, 1 + len(coordinates)
    for row in range(len(starts)):
        start = starts[row]
        for point in range(held[row]):
            keys[unsigned(start + point)] = words[unsigned(position + point * stride)]
        for axis in range(len(coordinates)):
            for point in range(held[row]):
                coordinates[axis, unsigned(start + point)] = words[unsigned(position + point * stride + 1 + axis)]
        position += held[row] * stride


@kernel
def _summarize(arrays: Arrays, node_count: int) -> None:
    for node in range(node_count - 1, -1, -1):  # Backwards through preorder, children come first.
        refresh(arrays, node)


@kernel
def _count_tags(keys: Ints, seen: Ints, counts: Ints) -> int:
    """Returns the first slot whose id came before, if any. `seen` has a bit an id, 32 to an element."""
    for slot in range(len(keys)):
        point_id = keys[slot] >> TAG_BITS
        bit = 1 << (point_id & 31)
        if seen[point_id >> 5] & bit:
            return slot
        seen[point_id >> 5] |= bit
        counts[keys[slot] & TAG_MASK] += 1
    return NONE


@inlined
def _precedes(coordinate: float, key: int, other_coordinate: float, other_key: int) -> bool:
    return coordinate < other_coordinate or (coordinate == other_coordinate and key < other_key)


@kernel
def _find_misplaced(
    arrays: Arrays, bounds: Floats, bound_keys: Ints, path: Ints, outer_bounds: Floats, outer_keys: Ints
) -> int:
    """Walk the tree, narrowing one cell on the way down and widening it again on the way up.

    Each level of `path` holds a node and how many of its two sides have been entered.
    """
    nodes, coordinates, keys = arrays.nodes, arrays.coordinates, arrays.keys
    level = 0
    path[0, 0], path[0, 1] = 0, 0
    while level >= 0:
        node, entered = nodes[path[level, 0]], path[level, 1]
        if entered == 0:
            for axis in range(len(coordinates)):
                for slot in range(node.start, node.start + node.held):
                    coordinate, key = coordinates[axis, unsigned(slot)], keys[unsigned(slot)]
                    if not _precedes(bounds[LOW, axis], bound_keys[LOW, axis], coordinate, key):
                        return slot
                    if not _precedes(coordinate, key, bounds[HIGH, axis], bound_keys[HIGH, axis]):
                        return slot
        else:
            wall = HIGH if entered == 1 else LOW
            bounds[wall, node.axis], bound_keys[wall, node.axis] = outer_bounds[level], outer_keys[level]

        if entered == 2 or is_leaf(node):
            level -= 1
            continue
        wall, child = (HIGH, node.left) if entered == 0 else (LOW, node.right)
        outer_bounds[level], outer_keys[level] = bounds[wall, node.axis], bound_keys[wall, node.axis]
        bounds[wall, node.axis], bound_keys[wall, node.axis] = coordinates[node.axis, node.start], keys[node.start]
        path[level, 1] += 1
        if child != NONE:
            level += 1
            path[level, 0], path[level, 1] = child, 0
    return NONE
