"""The cells of nodes as a plane shows them."""

import math
from typing import NamedTuple

from kdgui.index.layout import Version
from kdgui.index.node import Node
from kdgui.render.plane import Plane

MOST_REMEMBERED = 100_000


class Cell(NamedTuple):
    low: tuple[float, ...] = (-math.inf, -math.inf)
    high: tuple[float, ...] = (math.inf, math.inf)
    in_slice: bool = True  # Whether the plane passes through it.


class Cells:
    """Remembers each cell, so that in a very deep tree a node's neighbour costs one step and not the whole path."""

    def __init__(self) -> None:
        self._subject: tuple[Version, Plane] | None = None
        self._known: dict[int, Cell] = {}

    def forget(self) -> None:
        self._subject, self._known = None, {}

    def of(self, node: Node, version: Version, plane: Plane) -> Cell:
        if (version, plane) != self._subject or len(self._known) > MOST_REMEMBERED:
            self._subject, self._known = (version, plane), {}
        path = [node.index]
        while node.parent is not None and node.index not in self._known:
            node = node.parent
            path.append(node.index)
        cell = self._known.get(node.index, Cell())
        if len(path) > 1:
            parents = version.arena.arrays.nodes[path[:0:-1]][["axis", "split", "left"]].tolist()
            for (axis, split, left), child in zip(parents, path[-2::-1], strict=True):
                cell = self._known[child] = narrowed(cell, axis, split, child == left, plane)
        return cell


def narrowed(cell: Cell, axis: int, split: float, to_left: bool, plane: Plane) -> Cell:
    """One side of a cell that is split."""
    if axis not in plane.axes:
        return Cell(cell.low, cell.high, cell.in_slice and (plane.through[axis] < split) == to_left)
    corner = cell.high if to_left else cell.low
    moved = (split, corner[1]) if axis == plane.axes[0] else (corner[0], split)
    return Cell(cell.low, moved, cell.in_slice) if to_left else Cell(moved, cell.high, cell.in_slice)
