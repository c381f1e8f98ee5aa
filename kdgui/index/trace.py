"""A search, step by step, as the search itself records it."""

import math
from bisect import insort
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kdgui.index.found import new_found
from kdgui.index.jit import kernel
from kdgui.index.layout import HIGH, LOW, NONE, TAG_BITS, Arrays, Floats, Ints, Version
from kdgui.index.metric import Metric
from kdgui.index.node import Node
from kdgui.index.search import BACKTRACK, ENTER, IDENTICAL, MEASURE, PRUNE, search
from kdgui.index.walk import live_nodes

KINDS = {ENTER: "enter", MEASURE: "measure", BACKTRACK: "backtrack", PRUNE: "prune", IDENTICAL: "identical"}


@dataclass(frozen=True, slots=True)
class Step:
    """One event of a search.

    `kind` is "enter" (the search comes down to `node`), "measure" (the point `id` is `distance` away), "backtrack" (it
    is back at `node` from the query's side), "cross" (the far side, `node`, is near enough to be entered next), "prune"
    (the cell of `node` is too far) or "identical" (all points below `node` are equal, and cannot beat those found).
    """

    kind: str
    node: Node
    id: int | None
    distance: float | None
    accepted: bool
    best: tuple[tuple[float, int], ...]  # (distance, id) of the nearest so far, after this step.
    radius: float  # The k-th distance, or infinity until there are k.


class Trace:
    """The course of one k-nearest-neighbour search, and its answer: `distances` and `ids`."""

    def __init__(self, version: Version, metric: Metric, query: Floats, k: int) -> None:
        self._version, self._k = version, k
        # Courses prune by a node's whole cell, where a query shrinks that to the box around the cell's points.
        tree = version.arena.arrays
        live = live_nodes(version)
        cells = np.empty_like(tree.boxes)
        _fill_cells.sized(len(live) * version.dim * 10)(tree, live, cells)
        record = _record.sized(version.size * (version.dim + 50))
        self._log, self.distances, keys = record(tree._replace(boxes=cells), version.root, metric, query, k)
        self.ids: Ints = keys >> TAG_BITS
        self.measured = int(np.count_nonzero(self._log[:, 0] == MEASURE))

    @cached_property
    def visited(self) -> list[int]:
        """The ids of the points in the order in which their nodes were entered."""
        entered = self._log[self._log[:, 0] == ENTER, 1]
        return [point for node in entered for point in Node(self._version, int(node)).ids.tolist()]

    @cached_property
    def steps(self) -> list[Step]:
        steps: list[Step] = []
        path: list[Node] = []
        best: tuple[tuple[float, int], ...] = ()
        radius, backtracked = math.inf, False
        for event, index, slot, distance in self._log.tolist():
            point, accepted = None, False
            if event == MEASURE:
                point = int(self._version.arena.arrays.keys[int(slot)]) >> TAG_BITS
                accepted = len(best) < self._k or (distance, point) < best[-1]
                if accepted:
                    ranked = list(best[: self._k - 1])
                    insort(ranked, (distance, point))
                    best = tuple(ranked)
                    radius = best[-1][0] if len(best) == self._k else math.inf
            elif event == BACKTRACK:
                while path[-1].index != index:
                    path.pop()
            node = (
                path[-1]
                if event in (MEASURE, BACKTRACK)
                else Node(self._version, int(index), path[-1] if path else None)
            )
            if event == ENTER:
                path.append(node)
                if backtracked:
                    steps.append(Step("cross", node, None, distance, False, best, radius))
            backtracked = event == BACKTRACK or (backtracked and event == MEASURE)
            shown = None if event in (ENTER, BACKTRACK) else distance
            steps.append(Step(KINDS[int(event)], node, point, shown, accepted, best, radius))
        return steps


@kernel
def _fill_cells(tree: Arrays, preorder: Ints, cells: Floats) -> None:
    for axis in range(cells.shape[1]):
        cells[preorder[0], axis, LOW], cells[preorder[0], axis, HIGH] = -math.inf, math.inf
    for node in preorder:
        record = tree.nodes[node]
        for child, side in ((record.left, HIGH), (record.right, LOW)):
            if child != NONE:
                for axis in range(cells.shape[1]):
                    cells[child, axis, LOW], cells[child, axis, HIGH] = cells[node, axis, LOW], cells[node, axis, HIGH]
                cells[child, record.axis, side] = record.split


@kernel
def _record(tree: Arrays, root: int, metric: Metric, query: Floats, k: int) -> tuple[Floats, Floats, Ints]:
    found, stack = new_found(k, 0), np.empty(tree.nodes[root].height, np.int64)
    events = 1024
    while True:
        log = np.zeros((events + 1, 4))
        search(tree, root, metric, query, math.inf, found, stack, log)
        events = int(log[0, 0])
        if events < len(log):
            return log[1 : events + 1], found.distances[:k], found.keys[:k]
