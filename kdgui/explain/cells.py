"""The cells of nodes as a plane shows them."""

import math
from typing import NamedTuple

from kdgui.explain.words import is_left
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
        self._plane: Plane | None = None
        self._known: dict[Node, Cell] = {}

    def forget(self) -> None:
        self._known = {}

    def of(self, node: Node, plane: Plane) -> Cell:
        if plane != self._plane or len(self._known) > MOST_REMEMBERED:
            self._plane, self._known = plane, {}
        unknown = []
        while node.parent is not None and node not in self._known:
            unknown.append(node)
            node = node.parent
        cell = self._known.get(node, Cell())
        for child in reversed(unknown):
            cell = self._known[child] = narrowed(cell, node, is_left(child), plane)
            node = child
        return cell


def narrowed(cell: Cell, node: Node, to_left: bool, plane: Plane) -> Cell:
    """One side of the cell of a node that splits."""
    axis, split = node.axis, node.split
    assert axis is not None
    assert split is not None
    if axis not in plane.axes:
        return Cell(cell.low, cell.high, cell.in_slice and (plane.through[axis] < split) == to_left)
    corner = cell.high if to_left else cell.low
    moved = (split, corner[1]) if axis == plane.axes[0] else (corner[0], split)
    return Cell(cell.low, moved, cell.in_slice) if to_left else Cell(moved, cell.high, cell.in_slice)
