"""The median build.

A subtree's size fixes its shape, so its nodes can be numbered in preorder before any exists. Building is then one pass
over that range, splitting each leaf that is too full, and threads take disjoint ranges without talking to each other.
"""

import numpy as np

from kdgui import progress
from kdgui.choices import SPLITS
from kdgui.index import pool
from kdgui.index.jit import helper, kernel
from kdgui.index.lanes import signed
from kdgui.index.layout import HIGH, LOW, NONE, TAG_BITS, Arena, Arrays, Floats, Ints, Options, Version
from kdgui.index.median import Scratch, new_scratch, split_at_median
from kdgui.index.walk import deviation, fit_box, next_axis, refresh, set_leaf

VARIANCE_FIRST, WIDEST = SPLITS.index("variance-first"), SPLITS.index("widest")

CELLS_PER_TASK = 1 << 18


def build(points: Floats, keys: Ints | None, options: Options) -> Version:
    """A balanced tree of the points, which have been checked. Without keys, ids count up from 0."""
    count, dim = points.shape
    leaf_size, rule = options.leaf_size, SPLITS.index(options.split)
    arena = Arena.holding(dim, nodes_for(count, leaf_size), count)
    if count == 0:
        return Version(arena, NONE, 0, 0, options)
    tree = arena.arrays

    def copy_in(span: slice) -> None:
        tree.coordinates[:, span] = points[span].T
        tree.keys[span] = np.arange(span.start, span.stop) << TAG_BITS if keys is None else keys[span]

    # A block stays within the cache while it is transposed. Threads take blocks far apart, on different pages.
    blocks = pool.spans(count, 1 + (1 << 16) // dim)
    with progress.part(0, 0):
        pool.run(copy_in, [blocks[number] for number in np.argsort(np.arange(len(blocks)) % 8, kind="stable")])
    set_leaf(tree, 0, 0, count, 0)

    grow = _grow.sized(count * (dim + 10) * count.bit_length())
    levels = (count * dim // CELLS_PER_TASK).bit_length()
    top: list[int] = []
    subtrees = [0]
    for level in range(levels):
        with progress.part(0.3 * level / levels, 0.3 * (level + 1) / levels):
            pool.run(lambda node: grow(tree, node, node + 1, leaf_size, rule), subtrees)
        top += subtrees
        children = (child for node in subtrees for child in (tree.nodes[node].left, tree.nodes[node].right))
        subtrees = [int(child) for child in children if child != NONE]

    def finish(node: int) -> None:
        grow(tree, node, node + nodes_for(int(tree.nodes[node].held), leaf_size), leaf_size, rule)

    with progress.part(0.3 if levels else 0, 1):
        pool.run(finish, subtrees)
    for node in reversed(top):
        grow(tree, node, node + 1, leaf_size, rule)  # Already split, so this only sums up its finished children.
    return Version(arena, 0, count, int(tree.nodes[0].height), options, packed=True)


@kernel
def _grow(tree: Arrays, first: int, stop: int, leaf_size: int, rule: int) -> None:
    grow(tree, first, stop, leaf_size, rule, first == 0, new_scratch(signed(tree.nodes[first].held)))


@helper
def grow(tree: Arrays, first: int, stop: int, leaf_size: int, rule: int, is_root: bool, scratch: Scratch) -> None:
    """Split the overfull leaf `first` into a subtree, whose nodes go up to `stop`."""
    if is_root and rule == VARIANCE_FIRST and tree.nodes[first].held > leaf_size:
        tree.nodes[first].axis = _most_varied_axis(tree, first, scratch)
    for node in range(first, stop):
        record = tree.nodes[node]
        start, count = signed(record.start), signed(record.held)
        if count <= leaf_size:
            continue
        axis = _widest_axis(tree, node) if rule == WIDEST else signed(record.axis)
        split_at_median(tree, start, count, axis, scratch)
        half = count // 2
        set_leaf(tree, node, start + half, 1, axis)
        record.left = node + 1
        set_leaf(tree, node + 1, start, half, next_axis(tree, axis))
        if count - half > 1:
            right = node + 1 + nodes_for(half, leaf_size)
            record.right = right
            set_leaf(tree, right, start + half + 1, count - half - 1, next_axis(tree, axis))
    for node in range(stop - 1, first - 1, -1):
        refresh(tree, node)


@helper
def nodes_for(count: int, leaf_size: int) -> int:
    """How many nodes a median build of `count` points has."""
    # The subtrees of one level come in two sizes: `size`, and one point fewer.
    size, large, small, nodes = count, 1, 0, 0
    while size > leaf_size:
        if size - 1 <= leaf_size:
            nodes += small
            small = 0
        nodes += large + small
        large, small = (large, large + 2 * small) if size % 2 == 0 else (2 * large + small, small)
        size //= 2
    return nodes + (large if size > 0 else 0) + (small if size > 1 else 0)


@helper
def _widest_axis(tree: Arrays, node: int) -> int:
    fit_box(tree, node)
    best, widest = signed(tree.nodes[node].axis), 0.0
    for axis in range(len(tree.coordinates)):
        width = tree.boxes[node, axis, HIGH] - tree.boxes[node, axis, LOW]
        if width > widest:
            best, widest = axis, width
    return best


@helper
def _most_varied_axis(tree: Arrays, node: int, scratch: Scratch) -> int:
    fit_box(tree, node)
    scratch.slots[0] = node
    best, most = signed(tree.nodes[node].axis), 0.0
    for axis in range(len(tree.coordinates)):
        spread = deviation(tree, scratch.slots[:1], axis)
        if spread > most:
            best, most = axis, spread
    return best
