"""What a search, a build and an insert have in common when they are replayed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.explain.words import told_apart
from kdgui.index.layout import Floats
from kdgui.index.node import Node


class Standing(Enum):
    """How far the algorithm has come with a node."""

    WAITING = 0
    REACHED = 1
    SKIPPED = 2


@dataclass(frozen=True)
class Moment:
    """What there is to see after one step."""

    node: Node | None = None  # The one that the step is about.
    measured: int | None = None  # The id of the point that the step measures.
    best: Sequence[tuple[float, int]] = ()
    radius: float = math.inf
    skipped: Sequence[Node] = ()  # The subtrees pruned so far.


class Walkthrough:
    """Step 0 sets the task and the `last` states the outcome. Any step can be asked for in any order."""

    data: Dataset  # Whose tree the nodes belong to.
    last: int
    note = ""

    def heading(self, step: int) -> str:
        """A few words, for a list."""
        raise NotImplementedError

    def sentence(self, step: int) -> str:
        raise NotImplementedError

    def moment(self, step: int) -> Moment:
        raise NotImplementedError

    def standing(self, node: Node, step: int) -> Standing:
        """Of the node itself. Those below a skipped node count as waiting."""
        raise NotImplementedError

    def extent(self, step: int) -> Floats:
        """The low and high corners of what is worth a closer look: the points of the step's node and its sibling."""
        version, node = self.data.tree.version, self.moment(step).node
        return version.arena.arrays.boxes[version.root if node is None else (node.parent or node).index].T

    def tally(self, step: int) -> str:
        """The running account, such as the best points so far."""
        return ""

    def order(self) -> list[int]:
        """The ids of the points in the order in which the algorithm comes to their nodes."""
        raise NotImplementedError

    def order_text(self) -> str:
        return ", ".join(self.data.names_of(self.order()))

    def log(self) -> Iterator[str]:
        yield self.sentence(0)
        for step in range(1, self.last + 1):
            progress.report(step / self.last)
            yield f"{step}. {self.sentence(step)}"


def comparison(data: Dataset, point: Floats, node: Node) -> str:
    """A point's coordinate against a node's split, such as "x = 12 ≥ 9"."""
    assert node.axis is not None
    assert node.split is not None
    value, split = told_apart(point[node.axis], node.split, digits=6)
    return f"{data.state.features[node.axis]} = {value} {'<' if point[node.axis] < node.split else '≥'} {split}"
