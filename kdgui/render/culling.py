"""Finds the points whose projection lies in a box, by walking only the subtrees that touch it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui.index.jit import inlined, kernel
from kdgui.index.layout import HIGH, LOW, NONE, TAG_BITS, TAG_MASK, Arrays, Floats, Ints, Version
from kdgui.render.plane import Plane

OUTSIDE, ACROSS, INSIDE = range(3)

Runs = NDArray[np.int32]
Axes = tuple[int, int]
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


def runs_near_box(version: Version, plane: Plane, low: Floats, high: Floats, limit: int | None = None) -> Runs:
    """Rows of start and stop: slots that hold every point in the box, or `limit` of them, and a few just outside."""
    runs = np.empty((version.size, 2), np.int32)
    if not version.size:
        return runs
    enough = version.size if limit is None else limit
    return runs[: _list_runs.sized(version.size)(*_search(version, plane, low, high), enough, runs)]


def count_near_box(version: Version, plane: Plane, low: Floats, high: Floats) -> int:
    """How many slots `runs_near_box` would list, found without visiting the subtrees that lie inside."""
    return _count.sized(version.size)(*_search(version, plane, low, high)) if version.size else 0


def points_in_box(version: Version, plane: Plane, low: Floats, high: Floats, limit: int | None = None) -> Found:
    """The points in the box, boundary included. The search stops at `limit` of them."""
    runs = runs_near_box(version, plane, low, high, limit)
    listed = int((runs[:, 1] - runs[:, 0]).sum())
    slots = np.empty(listed if limit is None else min(listed, limit), np.int64)
    count = _gather.sized(listed)(version.arena.arrays, runs, plane.kernel_axes, _box(low, high), slots)
    return Found(version, slots[:count])


def _box(low: Floats, high: Floats) -> Box:
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


def _search(version: Version, plane: Plane, low: Floats, high: Floats) -> tuple[Arrays, int, Axes, Box, Ints]:
    stack = np.empty((version.depth + 2, 2), np.int64)
    return version.arena.arrays, int(version.root), plane.kernel_axes, _box(low, high), stack


@inlined
def _overlap(arrays: Arrays, node: int, axes: Axes, box: Box) -> int:
    """How the points of a subtree lie to the box."""
    low_x, low_y, high_x, high_y = box
    left, right = arrays.boxes[node, axes[0], LOW], arrays.boxes[node, axes[0], HIGH]
    bottom = 0.0 if axes[1] == NONE else arrays.boxes[node, axes[1], LOW]
    top = 0.0 if axes[1] == NONE else arrays.boxes[node, axes[1], HIGH]
    if right < low_x or left > high_x or top < low_y or bottom > high_y:
        return OUTSIDE
    return INSIDE if low_x <= left and right <= high_x and low_y <= bottom and top <= high_y else ACROSS


@kernel
def _list_runs(arrays: Arrays, root: int, axes: Axes, box: Box, stack: Ints, enough: int, runs: Runs) -> int:
    # A median build lays points out in order, so an in-order walk joins most nodes into a few long runs.
    node, overlap = root, ACROSS
    waiting = count = certain = 0
    while certain < enough:
        while node != NONE:
            if overlap != INSIDE:
                overlap = _overlap(arrays, node, axes, box)
            if overlap == OUTSIDE:
                break
            stack[waiting, 0], stack[waiting, 1] = node, overlap
            waiting += 1
            node = int(arrays.nodes[node].left)
        if not waiting:
            break
        waiting -= 1
        record, overlap = arrays.nodes[stack[waiting, 0]], int(stack[waiting, 1])
        if count and runs[count - 1, 1] == record.start:
            runs[count - 1, 1] += record.held
        else:
            runs[count, 0], runs[count, 1] = record.start, record.start + record.held
            count += 1
        if overlap == INSIDE:
            certain += int(record.held)
        node = int(record.right)
    return count


@kernel
def _count(arrays: Arrays, root: int, axes: Axes, box: Box, stack: Ints) -> int:
    stack[0, 0] = root
    waiting, count = 1, 0
    while waiting:
        waiting -= 1
        node = int(stack[waiting, 0])
        overlap = OUTSIDE if node == NONE else _overlap(arrays, node, axes, box)
        if overlap == INSIDE:
            count += int(arrays.nodes[node].count)
        elif overlap == ACROSS:
            count += int(arrays.nodes[node].held)
            stack[waiting, 0], stack[waiting + 1, 0] = arrays.nodes[node].right, arrays.nodes[node].left
            waiting += 2
    return count


@kernel
def _gather(arrays: Arrays, runs: Runs, axes: Axes, box: Box, slots: Ints) -> int:
    low_x, low_y, high_x, high_y = box
    count = 0
    for start, stop in runs:
        for slot in range(start, stop):
            x = arrays.coordinates[axes[0], slot]
            y = 0.0 if axes[1] == NONE else arrays.coordinates[axes[1], slot]
            if low_x <= x <= high_x and low_y <= y <= high_y:
                if count == len(slots):
                    return count
                slots[count] = slot
                count += 1
    return count
