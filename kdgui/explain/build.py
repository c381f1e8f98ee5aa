"""The median build, told a split a step in the order of the recursion."""

import numpy as np

from kdgui.dataset.dataset import Dataset
from kdgui.explain.walkthrough import Moment, Standing, Walkthrough
from kdgui.explain.words import is_bucket, is_left, place_of, split_text, title_of
from kdgui.index.layout import NONE, TAG_BITS, Ints, Version
from kdgui.index.node import Node
from kdgui.index.walk import live_nodes
from kdgui.render.ticks import count_text, point_text

MOST_SORTED = 9
RULES = {
    "cycle": "taking the axes in turn",
    "variance-first": "starting on the axis of greatest variance, then taking the axes in turn",
    "widest": "each time on the axis where the points spread widest",
}


class BuildWalkthrough(Walkthrough):
    def __init__(self, data: Dataset) -> None:
        self.data = data.snapshot()
        self.data.rebuild("median")
        version = self.data.tree.version
        self._preorder = live_nodes(version)
        self._step_of = np.zeros(len(version.arena.arrays.nodes), np.int64)
        self._step_of[self._preorder] = np.arange(1, len(self._preorder) + 1)
        self.last = len(self._preorder) + 1
        if not np.array_equal(_shape(version), _shape(data.tree.version)):
            self.note = "Edits gave your tree another shape. This is the one that Rebuild by Medians makes."

    def node_at(self, step: int) -> Node:
        node = self.data.tree.root
        while node is not None and self._step_of[node.index] != step:
            right = node.right
            node = right if right is not None and self._step_of[right.index] <= step else node.left
        assert node is not None
        return node

    def heading(self, step: int) -> str:
        if step in (0, self.last):
            return "Done" if step else "Start"
        node = self.node_at(step)
        title = title_of(self.data, node)
        return f"Keep {title}" if is_bucket(node) else f"Split at {title}: {split_text(self.data, node)}"

    def sentence(self, step: int) -> str:
        data, points = self.data, count_text(len(self.data), "point")
        if step == 0:
            return f"Build a tree of {points} by splitting at medians, {RULES[data.tree.options.split]}."
        if step == self.last:
            return f"Done: {points} in {count_text(self.last - 1, 'node')}, on {count_text(data.tree.depth, 'level')}."
        node = self.node_at(step)
        title, place = title_of(data, node), place_of(data, node)
        if node.axis is None:
            return f"On {place}, few enough are left: keep {title}." if node.parent else f"One leaf holds {points}."
        point = f"{title} {point_text(node.points[0], most=3)}"
        if node.count == 1:
            return f"{point} is alone on {place}: it becomes a leaf, splitting at {split_text(data, node)}."
        which = f"the {node.count:,} points on {place}" if node.parent else f"all {points}"
        left, right = (child.count if child else 0 for child in (node.left, node.right))
        return (
            f"Order {which} by {data.state.features[node.axis]}: the median is {point}, "
            f"with {left:,} to its left and {right:,} to its right."
        )

    def moment(self, step: int) -> Moment:
        return Moment(self.node_at(step) if 0 < step < self.last else None)

    def standing(self, node: Node, step: int) -> Standing:
        return Standing.REACHED if self._step_of[node.index] <= step else Standing.WAITING

    def tally(self, step: int) -> str:
        """The cell's points in the order that decides the median, where they are few."""
        node = self.moment(step).node
        if node is None or node.axis is None or not 1 < node.count <= MOST_SORTED:
            return ""
        members: list[tuple[float, int]] = []
        waiting = [node]
        while waiting:
            below = waiting.pop()
            members += zip(below.points[:, node.axis].tolist(), below.ids.tolist(), strict=True)
            waiting += filter(None, (below.left, below.right))
        names = self.data.names_of([point for _, point in sorted(members)])
        names[node.count // 2] = f"[{names[node.count // 2]}]"
        return f"By {self.data.state.features[node.axis]}: {', '.join(names)}"

    def order(self) -> list[int]:
        version = self.data.tree.version
        records = version.arena.arrays.nodes[self._preorder]
        held = records["held"].astype(np.int64)
        slots = np.repeat(records["start"] - (np.cumsum(held) - held), held) + np.arange(version.size)
        ids = version.arena.arrays.keys[slots] >> TAG_BITS
        return ids[np.lexsort((ids, np.repeat(np.arange(len(held)), held)))].tolist()

    def built_by(self, step: int) -> list[tuple[Node, bool]]:
        """Nodes whose splits exist after a step, each with whether all those below it do too."""
        if step in (0, self.last):
            return [(self.node_at(1), True)] if step else []
        built: list[tuple[Node, bool]] = []
        node: Node | None = self.node_at(step)
        while node is not None:
            built.append((node, False))
            if node.parent and not is_left(node) and (sibling := node.parent.left):
                built.append((sibling, True))
            node = node.parent
        return built


def _shape(version: Version) -> Ints:
    """Equal for two trees of the same points only if they split in the same places."""
    records = version.arena.arrays.nodes[live_nodes(version)]
    splits = (records["height"] > 1) | (version.options.leaf_size == 1)
    keys = np.where(splits, version.arena.arrays.keys[records["start"]], NONE)
    return np.stack([keys, np.where(splits, records["axis"], NONE), records["count"]])
