"""Small steps over the flat arrays, and walks over a whole tree."""

import math
from typing import Any

import numpy as np

from kdgui.index.jit import helper, inlined, kernel
from kdgui.index.lanes import (
    LANES,
    filled,
    first_lanes,
    greatest,
    larger,
    least,
    load,
    prefetch,
    signed,
    smaller,
    unsigned,
)
from kdgui.index.layout import HIGH, LOW, NONE, Arena, Arrays, Floats, Ints, Version

# Smaller subtrees are searched by the textbook's rule, which sends an equal coordinate right.
TIED_FROM = 64


@inlined
def is_leaf(record: Any) -> bool:
    return (record.left & record.right) == NONE


@inlined
def next_axis(tree: Arrays, axis: int) -> int:
    return signed(axis + 1) if axis + 1 < len(tree.coordinates) else 0


@inlined
def goes_left(tree: Arrays, record: Any, coordinate: float, key: int) -> bool:
    return coordinate < record.split or (coordinate == record.split and key < tree.keys[unsigned(record.start)])


@inlined
def push_children(record: Any, stack: Ints, depth: int) -> int:
    """Push so that the left child comes off first, and return the stack's new depth."""
    for child in (record.right, record.left):
        if child != NONE:
            stack[unsigned(depth)] = child
            depth += 1
    return depth


@inlined
def prefetch_around(tree: Arrays, record: Any) -> None:
    """On the way down, start fetching what the way back will need: both children, and the node's point."""
    for child in (record.left, record.right):
        prefetch(tree.nodes, child)
        prefetch(tree.boxes, child * 2 * len(tree.coordinates))
    for axis in range(min(len(tree.coordinates), 3)):
        prefetch(tree.coordinates[axis], record.start)


@helper
def set_leaf(tree: Arrays, node: int, start: int, held: int, axis: int) -> None:
    record = tree.nodes[node]
    record.left = record.right = NONE
    record.start, record.held, record.room, record.axis = start, held, held, axis


@inlined
def copy_slot(source: Arrays, slot: int, target: Arrays, place: int) -> None:
    for axis in range(len(source.coordinates)):
        target.coordinates[unsigned(axis), unsigned(place)] = source.coordinates[unsigned(axis), unsigned(slot)]
    target.keys[unsigned(place)] = source.keys[unsigned(slot)]


@helper
def copy_slots(source: Arrays, start: int, count: int, target: Arrays, place: int) -> None:
    for axis in range(len(source.coordinates)):
        _copy_run(source.coordinates[axis], start, count, target.coordinates[axis], place)
    _copy_run(source.keys, start, count, target.keys, place)


@inlined
def _copy_run(source: Any, start: int, count: int, target: Any, place: int) -> None:
    for offset in range(count):
        target[unsigned(place + offset)] = source[unsigned(start + offset)]


@helper
def fit_box(tree: Arrays, node: int) -> None:
    """Set a node's box to that of the points it holds itself."""
    start, stop = signed(tree.nodes[node].start), signed(tree.nodes[node].start + tree.nodes[node].held)
    for axis in range(len(tree.coordinates)):
        tree.boxes[node, axis, LOW], tree.boxes[node, axis, HIGH] = span_of(tree.coordinates[axis], start, stop)


@inlined
def span_of(row: Floats, start: int, stop: int) -> tuple[float, float]:
    low = high = filled(row[start])
    for first in range(start, stop, LANES):
        values = first_lanes(load(row, first), stop - first, row[start])
        low, high = smaller(low, values), larger(high, values)
    return least(low), greatest(high)


@inlined
def refresh(tree: Arrays, node: int) -> None:
    """Derive a node's summary from its own points and its children's summaries."""
    record, box = tree.nodes[unsigned(node)], tree.boxes[unsigned(node)]
    count, height, lowest = signed(record.held), 0, tree.keys[unsigned(record.start)]
    if record.held > 1:
        fit_box(tree, node)
        for slot in range(record.start, record.start + record.held):
            lowest = min(lowest, tree.keys[unsigned(slot)])
    else:
        for axis in range(len(box)):
            box[axis, LOW] = box[axis, HIGH] = tree.coordinates[axis, unsigned(record.start)]
    for child in (record.left, record.right):
        if child != NONE:
            below, inner = tree.nodes[unsigned(child)], tree.boxes[unsigned(child)]
            count, height, lowest = count + below.count, max(height, below.height), min(lowest, below.lowest)
            for axis in range(len(box)):
                box[axis, LOW] = smaller(box[axis, LOW], inner[axis, LOW])
                box[axis, HIGH] = larger(box[axis, HIGH], inner[axis, HIGH])
    identical = count > 1
    for axis in range(len(box)):
        identical &= box[axis, LOW] == box[axis, HIGH]
    record.split = tree.coordinates[unsigned(record.axis), unsigned(record.start)]
    record.count, record.height, record.lowest, record.identical = count, height + 1, lowest, identical
    record.tied = (
        count >= TIED_FROM and record.left != NONE and tree.boxes[record.left, record.axis, HIGH] == record.split
    )


@helper
def list_subtree(tree: Arrays, root: int, stack: Ints, listed: Ints) -> int:
    """Write the subtree's nodes to `listed` in preorder, and return how many there are."""
    stack[0] = root
    depth, count = 1, 0
    while depth:
        depth -= 1
        listed[count] = stack[depth]
        record = tree.nodes[listed[count]]
        count += 1
        depth = push_children(record, stack, depth)
    return count


@kernel
def _list_nodes(tree: Arrays, root: int, most: int) -> Ints:
    listed = np.empty(most, np.int64)
    return listed[: list_subtree(tree, root, np.empty(tree.nodes[root].height + 1, np.int64), listed)]


def live_nodes(version: Version) -> Ints:
    """The indexes of a version's nodes, in preorder."""
    if version.root == NONE:
        return np.empty(0, np.int64)
    most = min(version.size, version.arena.used_nodes)
    return _list_nodes.sized(10 * most)(version.arena.arrays, version.root, most)


@kernel
def _copy_live(source: Arrays, live: Ints, target: Arrays) -> None:
    """Copy nodes that are listed in preorder, so that each subtree becomes one run of nodes and one of slots."""
    new_index = np.empty(len(source.nodes), np.int32)
    for node in range(len(live)):
        new_index[live[node]] = node
    start = 0
    for node in range(len(live)):
        target.nodes[node] = source.nodes[live[node]]
        record = target.nodes[node]
        for axis in range(len(source.coordinates)):
            for side in (LOW, HIGH):
                target.boxes[node, axis, side] = source.boxes[live[node], axis, side]
        copy_slots(source, signed(record.start), signed(record.held), target, start)
        record.start, record.room = start, record.held
        record.left = NONE if record.left == NONE else new_index[record.left]
        record.right = NONE if record.right == NONE else new_index[record.right]
        start += signed(record.held)


def compacted(version: Version, spare_nodes: int = 0, spare_slots: int = 0) -> Version:
    """The same tree in a new arena, whose first `size` slots are its points."""
    live = live_nodes(version)
    arena = Arena(version.dim, len(live) + spare_nodes, version.size + spare_slots)
    arena.used_nodes, arena.used_slots = len(live), version.size
    _copy_live.sized(10 * version.size * version.dim)(version.arena.arrays, live, arena.arrays)
    return version._replace(arena=arena, root=0 if len(live) else NONE, packed=True)


def packed(version: Version) -> tuple[Floats, Ints]:
    """A version's coordinates and keys, in the first `size` slots of two arrays that the caller must not write to."""
    arena = version.arena if version.packed else compacted(version).arena
    return arena.arrays.coordinates, arena.arrays.keys


@helper
def deviation(tree: Arrays, members: Ints, axis: int) -> float:
    """The standard deviation on one axis of the points held by `members`: a node and all of its descendants.

    The sums are kept in whole numbers, so the result does not depend on the order of the points.
    """
    low = tree.boxes[members[0], axis, LOW]
    width = tree.boxes[members[0], axis, HIGH] - low
    if width == 0:
        return 0.0
    mean = _mean_power(tree, members, axis, low, width, False)
    return width * math.sqrt(_mean_power(tree, members, axis, low + mean * width, width, True))


@inlined
def _mean_power(tree: Arrays, members: Ints, axis: int, origin: float, width: float, squared: bool) -> float:
    unit = 2.0**36  # 50 million terms of this size fit in 63 bits.
    coarse = fine = count = 0
    for node in members:
        record = tree.nodes[node]
        count += signed(record.held)
        for slot in range(record.start, record.start + record.held):
            term = (tree.coordinates[unsigned(axis), unsigned(slot)] - origin) / width
            term = (term * term if squared else term) * unit
            coarse += int(term)
            fine += int((term - int(term)) * unit)
    return (float(coarse) + float(fine) / unit) / unit / count


@kernel
def _deviations(tree: Arrays, members: Ints) -> Floats:
    result = np.empty(len(tree.coordinates))
    for axis in range(len(result)):
        result[axis] = deviation(tree, members, axis)
    return result


def deviations(version: Version) -> Floats:
    """The standard deviation on each axis of a tree that is not empty."""
    return _deviations.sized(5 * version.size * version.dim)(version.arena.arrays, live_nodes(version))
