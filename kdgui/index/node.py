"""A read-only view of one node."""

from typing import Any

import numpy as np

from kdgui.index.layout import NONE, TAG_BITS, TAG_MASK, Floats, Ints, Version
from kdgui.index.walk import goes_left, is_leaf


class Node:
    """A node of one version of a tree. Later edits do not change it."""

    __slots__ = ("_record", "_version", "depth", "index", "parent")

    def __init__(self, version: Version, index: int, parent: "Node | None" = None) -> None:
        self._version = version
        self._record = version.arena.arrays.nodes[index]
        self.index = index
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1

    @property
    def is_leaf(self) -> bool:
        return bool(is_leaf(self._record))

    @property
    def axis(self) -> int | None:
        """The axis that this node splits. A leaf has none, except with `leaf_size=1`, where every point splits."""
        return None if self.is_leaf and self._version.options.leaf_size > 1 else int(self._record.axis)

    @property
    def split(self) -> float | None:
        return None if self.axis is None else float(self._record.split)

    @property
    def left(self) -> "Node | None":
        return self._child(self._record.left)

    @property
    def right(self) -> "Node | None":
        return self._child(self._record.right)

    @property
    def count(self) -> int:
        """The number of points in the whole subtree."""
        return int(self._record.count)

    @property
    def height(self) -> int:
        return int(self._record.height)

    @property
    def ids(self) -> Ints:
        """The ids of the points that this node holds itself, ascending."""
        return self._version.arena.arrays.keys[self._slots()] >> TAG_BITS

    @property
    def tags(self) -> Ints:
        return self._version.arena.arrays.keys[self._slots()] & TAG_MASK

    @property
    def points(self) -> Floats:
        return self._version.arena.arrays.coordinates[:, self._slots()].T

    @property
    def cell(self) -> tuple[Floats, Floats]:
        """The corners of the space that the ancestors' splits leave to this node."""
        low, high = np.full(self._version.dim, -np.inf), np.full(self._version.dim, np.inf)
        node = self
        while node.parent is not None:
            above = node.parent._record
            if above.left == node.index:
                high[above.axis] = min(high[above.axis], above.split)
            else:
                low[above.axis] = max(low[above.axis], above.split)
            node = node.parent
        return low, high

    def toward(self, point: Floats, key: int) -> "Node | None":
        """The child on whose side a point with this key belongs."""
        on_left = goes_left(self._version.arena.arrays, self._record, point[self._record.axis], key)
        return self.left if on_left else self.right

    def _child(self, index: Any) -> "Node | None":
        return None if index == NONE else Node(self._version, int(index), self)

    def _slots(self) -> Ints:
        start = int(self._record.start)
        return start + np.argsort(self._version.arena.arrays.keys[start : start + self._record.held])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.index == other.index and self._version.arena is other._version.arena

    def __hash__(self) -> int:
        return hash(self.index)

    def __repr__(self) -> str:
        return f"Node(axis={self.axis}, split={self.split}, ids={self.ids.tolist()})"


def root_of(version: Version) -> Node | None:
    return None if version.root == NONE else Node(version, version.root)


def path_of(version: Version, point: Floats, key: int) -> list[Node]:
    """The nodes from the root down to where a point with this key is, or would go."""
    path, node = [], root_of(version)
    keys = version.arena.arrays.keys
    while node is not None:
        path.append(node)
        node = None if keys[node._record.start] == key else node.toward(point, key)
    return path
