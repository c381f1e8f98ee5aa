"""Inserting, removing and moving points, by copying the path to each change.

Nodes and slots that an edit has appended itself are its *own*: nobody else can see them yet, so it changes them in
place. Balance is kept as in a scapegoat tree: once a path is too deep, the smallest subtree that is too deep for its
size is rebuilt.
"""

import math
from typing import NamedTuple

import numpy as np

from kdgui import progress
from kdgui.choices import SPLITS
from kdgui.index.build import grow, nodes_for
from kdgui.index.jit import allocating, helper, inlined, kernel
from kdgui.index.lanes import prefetch, signed, unsigned
from kdgui.index.layout import HIGH, LOW, NONE, PADDING, TAG_BITS, Arrays, Floats, Ints, Version
from kdgui.index.median import new_scratch
from kdgui.index.walk import (
    compacted,
    copy_slot,
    copy_slots,
    goes_left,
    is_leaf,
    list_subtree,
    next_axis,
    prefetch_around,
    push_children,
    refresh,
    set_leaf,
)

INSERT, REMOVE, MOVE, RETAG = range(4)

# Places in `Editor.cursor`.
ROOT, NODES, SLOTS, REBUILT = range(4)

# A path may be this many times as long as in a fresh build. Lower keeps the tree tighter, and moves more lines.
DEPTH_FACTOR = 1.6
STEPS_PER_CALL = 1 << 21


class Editor(NamedTuple):
    tree: Arrays
    cursor: Ints
    own_nodes: int
    own_slots: int
    leaf_size: int
    rule: int


def edit(version: Version, action: int, points: Floats, keys: Ints, targets: Floats) -> tuple[Version, int]:
    """The version after `action` on each point in turn, and the node that was last rebalanced, if any.

    `points` are where the points are, or go for an insert; a move takes them to `targets`. Everything has been checked.
    """
    arena, root, size, depth, options, _ = version
    leaf_size, rule, dim = options.leaf_size, SPLITS.index(options.split), points.shape[1]
    apply = _apply.sized(len(keys) * (depth + 5) * (dim + 20))
    with arena.lock:
        own_nodes, own_slots, done = arena.used_nodes, arena.used_slots, 0
        while True:
            stop = min(len(keys), done + 1 + STEPS_PER_CALL // (depth + 16 * dim))
            done, root, arena.used_nodes, arena.used_slots, size, depth, rebuilt, lacking = apply(
                arena.arrays,
                (root, arena.used_nodes, arena.used_slots, own_nodes, own_slots, leaf_size, rule),
                options.balance,
                action,
                points,
                keys,
                targets,
                done,
                stop,
            )
            version = Version(arena, root, size, depth, options)
            if lacking or (done == len(keys) and arena.used_slots > 4 * size + 16_384):
                version = _with_room(version, lacking)
                arena, root, own_nodes, own_slots, rebuilt = version.arena, version.root, 0, 0, NONE
            if done == len(keys) and not lacking:
                return version, rebuilt
            progress.report(done / len(keys))


def _with_room(version: Version, lacking: int) -> Version:
    """Leave the garbage behind. The room is proportional to the tree, so the copying costs O(1) an edit."""
    nodes = version.size // 4 + 32 * version.depth + 1024
    return compacted(version, nodes + nodes_for(lacking, version.options.leaf_size), version.size // 2 + lacking + 2048)


@kernel
def _apply(
    tree: Arrays,
    state: tuple[int, int, int, int, int, int, int],
    balance: bool,
    action: int,
    points: Floats,
    keys: Ints,
    targets: Floats,
    done: int,
    stop: int,
) -> tuple[int, int, int, int, int, int, int, int]:
    """Edit rows from `done` to `stop`, or until the arena lacks room for the number of points that is returned last."""
    nodes, cursor = tree.nodes, np.empty(4, np.int64)
    cursor[ROOT], cursor[NODES], cursor[SLOTS], cursor[REBUILT] = state[0], state[1], state[2], NONE
    editor = Editor(tree, cursor, state[3], state[4], state[5], state[6])
    path = np.empty(0, np.int64)
    while True:
        size, depth = _size_and_depth(tree, cursor[ROOT])
        if len(path) < 2 * depth + 8:
            path = np.empty(4 * depth + 8, np.int64)
        length = _path_to_scapegoat(editor, path) if balance and done > 0 else 0
        needed = signed(nodes[path[length - 1]].count) if length else 5 * min(size, editor.leaf_size) + 8
        lacking = 0 if _has_room(editor, depth, needed) or (done == stop and not length) else needed + depth
        if lacking or (done == stop and not length):
            break
        if length:
            cursor[REBUILT] = _rebuild(editor, path, length)
            continue
        key = keys[done]
        if action == RETAG:
            _retag(editor, path, points[done], key)
        if action in (REMOVE, MOVE):
            _remove(editor, path, points[done], key)
        if action in (INSERT, MOVE):
            length = _insert(editor, path, targets[done], key)
            if nodes[path[length - 1]].held > editor.leaf_size:
                _rebuild(editor, path, length)
        done += 1
    return (
        done,
        signed(cursor[ROOT]),
        signed(cursor[NODES]),
        signed(cursor[SLOTS]),
        size,
        depth,
        signed(cursor[REBUILT]),
        lacking,
    )


@inlined
def _size_and_depth(tree: Arrays, node: int) -> tuple[int, int]:
    if node == NONE:
        return 0, 0
    return signed(tree.nodes[node].count), signed(tree.nodes[node].height)


@inlined
def _has_room(editor: Editor, depth: int, points: int) -> bool:
    nodes = editor.cursor[NODES] + 2 * depth + 4 + nodes_for(points, editor.leaf_size)
    slots = editor.cursor[SLOTS] + depth + points
    return nodes <= len(editor.tree.nodes) and slots + PADDING <= len(editor.tree.keys)


@helper
def _insert(editor: Editor, path: Ints, point: Floats, key: int) -> int:
    """Add a point, leave the path to its leaf in `path`, and return that path's length."""
    tree, node, length, left = editor.tree, signed(editor.cursor[ROOT]), 0, False
    while node != NONE:
        record = tree.nodes[unsigned(node)]
        path[length] = node
        length += 1
        if is_leaf(record) and editor.leaf_size > 1:
            break
        prefetch_around(tree, record)
        prefetch(tree.keys, record.start)
        left = goes_left(tree, record, point[unsigned(record.axis)], key)
        node = signed(record.left if left else record.right)
    _own_path(editor, path, length)
    if node == NONE:
        node = _claim(editor, NODES, 1)
        axis = next_axis(tree, tree.nodes[path[length - 1]].axis) if length else 0
        set_leaf(tree, node, signed(editor.cursor[SLOTS]), 0, axis)
        _link(editor, path, length, left, node)
        path[length] = node
        length += 1
    leaf = tree.nodes[path[length - 1]]
    if leaf.start < editor.own_slots:
        _move_slots(editor, path[length - 1], leaf.held + 1)
    elif leaf.held == leaf.room:  # A leaf that one edit reaches twice is likely to get more.
        _move_slots(editor, path[length - 1], min(2 * leaf.held + 1, editor.leaf_size + 1))
    slot = leaf.start + leaf.held
    for axis in range(len(point)):
        tree.coordinates[axis, slot] = point[axis]
    tree.keys[slot] = key
    leaf.held += 1
    _refresh_path(tree, path, length)
    return length


@helper
def _remove(editor: Editor, path: Ints, point: Floats, key: int) -> None:
    tree = editor.tree
    length, offset = _own_point(editor, path, 0, editor.cursor[ROOT], point, key)
    holder = tree.nodes[path[length - 1]]
    while not is_leaf(holder):
        # The successor takes the point's place, or the predecessor if there is none. Then that one is removed.
        side, sign = (holder.right, 1) if holder.right != NONE else (holder.left, -1)
        heir = _first_slot(tree, side, holder.axis, sign, path[length:])
        copy_slot(tree, heir, tree, holder.start)
        length, offset = _own_point(editor, path, length, signed(side), tree.coordinates[:, heir], tree.keys[heir])
        holder = tree.nodes[path[length - 1]]
    holder.held -= 1
    copy_slot(tree, holder.start + holder.held, tree, holder.start + offset)
    if holder.held == 0:
        length -= 1
        _link(editor, path, length, _is_left_child(tree, path, length), NONE)
    _refresh_path(tree, path, length)


@helper
def _retag(editor: Editor, path: Ints, point: Floats, key: int) -> None:
    length, offset = _own_point(editor, path, 0, editor.cursor[ROOT], point, key)
    editor.tree.keys[editor.tree.nodes[path[length - 1]].start + offset] = key
    _refresh_path(editor.tree, path, length)


@helper
def _own_point(editor: Editor, path: Ints, length: int, node: int, point: Floats, key: int) -> tuple[int, int]:
    """Extend the path from `node` to a stored point and make it writable. Returns the length and the slot's offset."""
    tree = editor.tree
    while True:
        record = tree.nodes[unsigned(node)]
        path[length] = node
        length += 1
        for offset in range(record.held):
            if tree.keys[unsigned(record.start + offset)] >> TAG_BITS == key >> TAG_BITS:
                _own_path(editor, path, length)
                if record.start < editor.own_slots:
                    _move_slots(editor, path[length - 1], signed(record.held))
                return length, offset
        node = signed(record.left if goes_left(tree, record, point[record.axis], key) else record.right)


@helper
def _first_slot(tree: Arrays, root: int, axis: int, sign: int, stack: Ints) -> int:
    """The subtree's first point in (coordinate, key) order, or with `sign` -1 its last."""
    extreme = tree.boxes[root, axis, LOW if sign > 0 else HIGH]
    best, stack[0], depth = NONE, root, 1
    while depth:
        depth -= 1
        record, interval = tree.nodes[stack[depth]], tree.boxes[stack[depth], axis]
        if not interval[LOW] <= extreme <= interval[HIGH]:
            continue
        if sign > 0 and best != NONE and record.lowest > tree.keys[best]:
            continue
        for slot in range(record.start, record.start + record.held):
            if tree.coordinates[axis, slot] == extreme and (
                best == NONE or sign * (tree.keys[best] - tree.keys[slot]) > 0
            ):
                best = slot
        depth = push_children(record, stack, depth)
    return best


@helper
def _path_to_scapegoat(editor: Editor, path: Ints) -> int:
    """The length of the path to the subtree that has to be rebuilt, or 0 if the tree is shallow enough."""
    tree, node, length, scapegoat = editor.tree, signed(editor.cursor[ROOT]), 0, 0
    while node != NONE:
        record = tree.nodes[node]
        path[length] = node
        length += 1
        if record.height > 2 + DEPTH_FACTOR * math.log2(1 + record.count / editor.leaf_size):
            scapegoat = length
        elif length == 1:
            break
        goes_deep = record.left != NONE and tree.nodes[record.left].height == record.height - 1
        node = signed(record.left if goes_deep else record.right)
    return scapegoat


@allocating
def _rebuild(editor: Editor, path: Ints, length: int) -> int:
    """Replace the subtree at the end of the path by a median build of its points, and return its new root."""
    tree, old = editor.tree, path[length - 1]
    count = signed(tree.nodes[old].count)
    scratch = new_scratch(count)
    start = signed(tree.nodes[old].start)
    if not is_leaf(tree.nodes[old]) or start < editor.own_slots:  # An own leaf is split where it lies.
        start = place = _claim(editor, SLOTS, count)
        for member in scratch.slots[: list_subtree(tree, old, path[length:], scratch.slots)]:
            copy_slots(tree, signed(tree.nodes[member].start), signed(tree.nodes[member].held), tree, place)
            place += signed(tree.nodes[member].held)

    length -= 1
    _own_path(editor, path, length)
    nodes = nodes_for(count, editor.leaf_size)
    root = _claim(editor, NODES, nodes)
    set_leaf(tree, root, start, count, next_axis(tree, tree.nodes[path[length - 1]].axis) if length else 0)
    grow(tree, root, root + nodes, editor.leaf_size, editor.rule, length == 0, scratch)
    _link(editor, path, length, _is_left_child(tree, path, length), root)
    _refresh_path(tree, path, length)
    return root


@inlined
def _own_path(editor: Editor, path: Ints, length: int) -> None:
    for level in range(length):
        if path[level] < editor.own_nodes:
            copy = _claim(editor, NODES, 1)
            editor.tree.nodes[copy] = editor.tree.nodes[path[level]]
            _link(editor, path, level, _is_left_child(editor.tree, path, level), copy)
            path[level] = copy


@helper
def _move_slots(editor: Editor, node: int, room: int) -> None:
    record, start = editor.tree.nodes[node], _claim(editor, SLOTS, room)
    copy_slots(editor.tree, signed(record.start), signed(record.held), editor.tree, start)
    record.start, record.room = start, room


@inlined
def _claim(editor: Editor, what: int, count: int) -> int:
    editor.cursor[what] += count
    return signed(editor.cursor[what] - count)


@inlined
def _is_left_child(tree: Arrays, path: Ints, level: int) -> bool:
    return level > 0 and tree.nodes[path[level - 1]].left == path[level]


@inlined
def _link(editor: Editor, path: Ints, level: int, left: bool, node: int) -> None:
    """Hang `node` below the path's first `level` nodes."""
    if level == 0:
        editor.cursor[ROOT] = node
    elif left:
        editor.tree.nodes[path[level - 1]].left = node
    else:
        editor.tree.nodes[path[level - 1]].right = node


@helper
def _refresh_path(tree: Arrays, path: Ints, length: int) -> None:
    for level in range(length - 1, -1, -1):
        refresh(tree, path[level])
