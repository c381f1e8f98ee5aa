"""Finds the rows in which two versions of a tree differ."""

import math

import numpy as np

from kdgui.dataset.files import rows
from kdgui.index.jit import helper, inlined, kernel
from kdgui.index.layout import NONE, TAG_BITS, Arrays, Ints, Version


def changed_nodes(old: Version, new: Version) -> tuple[Ints, Ints]:
    """The nodes of `old` whose rows must go, and the nodes of `new` whose rows must come."""
    before, after = old.arena.arrays, new.arena.arrays
    work = (old.size + new.size) * old.dim
    going, coming = np.empty(old.arena.used_nodes, np.int64), np.empty(new.arena.used_nodes, np.int64)
    waiting = np.empty((max(old.depth, new.depth) + 2, 2), np.int64)
    waiting[0] = old.root, new.root
    gone, come = _walk_side_by_side.sized(work)(before, after, old.arena is new.arena, waiting, going, coming)
    going, coming = going[:gone], coming[:come]

    # A node that was promoted or rebuilt may give the same row from another place.
    _, in_going, in_coming = np.intersect1d(
        rows.ids_of(old, going), rows.ids_of(new, coming), assume_unique=True, return_indices=True
    )
    same = _same_rows.sized(work)(before, going[in_going], after, coming[in_coming])
    return np.delete(going, in_going[same]), np.delete(coming, in_coming[same])


@kernel
def _walk_side_by_side(
    old: Arrays, new: Arrays, one_arena: bool, waiting: Ints, going: Ints, coming: Ints
) -> tuple[int, int]:
    """List the nodes whose rows differ from the one in the same place, skipping each subtree that is shared."""
    pairs, gone, come = 1, 0, 0
    while pairs:
        pairs -= 1
        old_node, new_node = waiting[pairs, 0], waiting[pairs, 1]
        if old_node == new_node and (one_arena or old_node == NONE):
            continue
        # An edit copies its whole path, though most of those copies give the same row as before.
        differ = old_node == NONE or new_node == NONE or not _same_row(old, old_node, new, new_node)
        if differ and old_node != NONE:
            going[gone] = old_node
            gone += 1
        if differ and new_node != NONE:
            coming[come] = new_node
            come += 1
        waiting[pairs, 0], waiting[pairs + 1, 0] = _children(old, old_node)
        waiting[pairs, 1], waiting[pairs + 1, 1] = _children(new, new_node)
        pairs += 2
    return gone, come


@kernel
def _same_rows(old: Arrays, old_nodes: Ints, new: Arrays, new_nodes: Ints) -> np.ndarray:
    same = np.empty(len(old_nodes), np.bool_)
    for pair in range(len(same)):
        same[pair] = _same_row(old, old_nodes[pair], new, new_nodes[pair])
    return same


@inlined
def _children(tree: Arrays, node: int) -> tuple[int, int]:
    if node == NONE:
        return NONE, NONE
    return tree.nodes[node].left, tree.nodes[node].right


@inlined
def _row_id(tree: Arrays, node: int) -> int:
    return NONE if node == NONE else tree.keys[tree.nodes[node].start] >> TAG_BITS


@helper
def _same_row(old: Arrays, old_node: int, new: Arrays, new_node: int) -> bool:
    before, after = old.nodes[old_node], new.nodes[new_node]
    if before.axis != after.axis or before.held != after.held:
        return False
    if _row_id(old, before.left) != _row_id(new, after.left) or _row_id(old, before.right) != _row_id(new, after.right):
        return False
    for point in range(before.held):
        if old.keys[before.start + point] != new.keys[after.start + point]:
            return False
        for axis in range(len(old.coordinates)):
            was, now = old.coordinates[axis, before.start + point], new.coordinates[axis, after.start + point]
            if was != now or math.copysign(1.0, was) != math.copysign(1.0, now):  # The file tells -0.0 from 0.0.
                return False
    return True
