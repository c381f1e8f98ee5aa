"""Finds the points whose projection lies in a box, by walking only the cells that touch it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui.index.jit import kernel
from kdgui.index.layout import NONE, TAG_BITS, TAG_MASK, Arrays, Floats, Ints, Nodes, Version
from kdgui.render.plane import Plane

NodeList = NDArray[np.int32]
Box = tuple[float, float, float, float]  # Low x, low y, high x, high y.


class Found(NamedTuple):
    """Some points of one version of a tree."""

    version: Version
    slots: Ints

    @property
    def ids(self) -> Ints:
        return self.version.arena.arrays.keys[self.slots] >> TAG_BITS

    @property
    def tags(self) -> Ints:
        return self.version.arena.arrays.keys[self.slots] & TAG_MASK

    @property
    def points(self) -> Floats:
        return self.version.arena.arrays.coordinates[:, self.slots].T

    def projected(self, plane: Plane) -> Floats:
        flat = np.zeros((len(self.slots), 2))
        for column, axis in enumerate(plane.shown):
            flat[:, column] = self.version.arena.arrays.coordinates[axis][self.slots]
        return flat

    def where(self, chosen: NDArray[np.bool_] | Ints) -> "Found":
        return Found(self.version, self.slots[chosen])


def nodes_in_box(version: Version, plane: Plane, low: Floats, high: Floats) -> tuple[NodeList, int]:
    """The nodes whose cells touch the box, and how many points they hold."""
    found = np.empty(version.size, np.int32)
    if not version.size:
        return found, 0
    stack = np.empty(version.depth + 2, np.int32)
    nodes = version.arena.arrays.nodes
    count, held = _walk.sized(version.size)(nodes, int(version.root), plane.kernel_axes, _box(low, high), stack, found)
    return found[:count], held


def points_in_box(version: Version, plane: Plane, low: Floats, high: Floats, limit: int | None = None) -> Found:
    """The points in the box, boundary included. The search stops at `limit` of them."""
    nodes, held = nodes_in_box(version, plane, low, high)
    slots = np.empty(held if limit is None else min(held, limit), np.int64)
    count = _gather.sized(held)(version.arena.arrays, nodes, plane.kernel_axes, _box(low, high), slots)
    return Found(version, slots[:count])


def _box(low: Floats, high: Floats) -> Box:
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


@kernel
def _walk(
    nodes: Nodes, root: int, axes: tuple[int, int], box: Box, stack: NodeList, found: NodeList
) -> tuple[int, int]:
    low_x, low_y, high_x, high_y = box
    stack[0] = root
    waiting, count, held = 1, 0, 0
    while waiting:
        waiting -= 1
        node = nodes[stack[waiting]]
        if node.held:
            found[count] = stack[waiting]
            count += 1
            held += int(node.held)
        low, high = -np.inf, np.inf
        if node.axis == axes[0]:
            low, high = low_x, high_x
        elif node.axis == axes[1]:
            low, high = low_y, high_y
        if node.right != NONE and high >= node.split:
            stack[waiting] = node.right
            waiting += 1
        if node.left != NONE and low <= node.split:
            stack[waiting] = node.left
            waiting += 1
    return count, held


@kernel
def _gather(arrays: Arrays, nodes: NodeList, axes: tuple[int, int], box: Box, slots: Ints) -> int:
    low_x, low_y, high_x, high_y = box
    count = 0
    for index in nodes:
        node = arrays.nodes[index]
        for slot in range(node.start, node.start + node.held):
            x = arrays.coordinates[axes[0], slot]
            y = 0.0 if axes[1] == NONE else arrays.coordinates[axes[1], slot]
            if low_x <= x <= high_x and low_y <= y <= high_y:
                if count == len(slots):
                    return count
                slots[count] = slot
                count += 1
    return count
