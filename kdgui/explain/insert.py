"""The path that a new point would take, told a node a step."""

from kdgui.dataset.dataset import Dataset
from kdgui.explain.walkthrough import Moment, Standing, Walkthrough, comparison
from kdgui.explain.words import is_bucket, title_of
from kdgui.index.layout import Floats
from kdgui.index.node import Node
from kdgui.render.ticks import count_text, point_text


class InsertWalkthrough(Walkthrough):
    def __init__(self, data: Dataset, point: Floats) -> None:
        self.data, self.point = data, point
        self._path = data.tree.path_to(point)
        self.last = len(self._path) + 1

    def heading(self, step: int) -> str:
        if step in (0, self.last):
            return "Done" if step else "Start"
        node = self._path[step - 1]
        title = title_of(self.data, node)
        return f"Reach {title}" if is_bucket(node) else f"{self._side(node).title()} at {title}"

    def sentence(self, step: int) -> str:
        if step == 0:
            return f"Find where a new point at {point_text(self.point)} would go."
        if step == self.last:
            return self._outcome()
        node = self._path[step - 1]
        title = title_of(self.data, node)
        if is_bucket(node):
            return f"Reach {title}, where the path ends."
        return (
            f"At {title}, the new point has {comparison(self.data, self.point, node)}, so it goes {self._side(node)}."
        )

    def moment(self, step: int) -> Moment:
        return Moment(self._path[min(step, self.last - 1) - 1] if step else None)

    def standing(self, node: Node, step: int) -> Standing:
        passed = node.depth < min(step, len(self._path)) and self._path[node.depth] == node
        return Standing.REACHED if passed else Standing.WAITING

    def order(self) -> list[int]:
        return [point for node in self._path for point in node.ids.tolist()]

    def _side(self, node: Node) -> str:
        assert node.split is not None
        return "left" if self.point[node.axis] < node.split else "right"

    def _outcome(self) -> str:
        end, options = self._path[-1], self.data.tree.options
        if not is_bucket(end):
            return (
                f"Nothing is there, so it would become the {self._side(end)} child of {title_of(self.data, end)}, "
                f"after {count_text(len(self._path), 'comparison')}."
            )
        if end.count < options.leaf_size:
            return f"It would join this leaf, which has room for {options.leaf_size:,} points."
        return "This leaf is full, so with the new point it would split at its median."
