"""Where the nodes of a tree diagram go. Only the unfolded part of the tree is ever visited."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kdgui.index.node import Node

WHOLE_TREE_POINTS = 63
UNFOLDED_LEVELS = 4
MOST_LEVELS = 64  # Of a longer path, only the stretch around the focus is shown.


@dataclass(eq=False)
class Place:
    node: Node
    level: int
    above: "Place | None"
    column: float = 0.0  # Of its centre, in widths of a node.
    below: list["Place"] = field(default_factory=list)

    @property
    def folded(self) -> bool:
        return not self.below and not self.node.is_leaf


def lay_out(root: Node, focus: Node | None, unfolded: Mapping[int, bool]) -> list[Place]:
    """The places in preorder. The path to `focus` is open, and `unfolded` holds the user's choices by node index."""
    path, top = set(), root
    if focus is not None:
        half = MOST_LEVELS // 2
        top_depth = 0 if focus.depth < MOST_LEVELS - 1 else (focus.depth - half // 2) // half * half
        top = focus
        while top.parent is not None and top.depth > top_depth:
            top = top.parent
            path.add(top.index)
    open_levels = MOST_LEVELS if root.count <= WHOLE_TREE_POINTS else UNFOLDED_LEVELS
    places: list[Place] = []

    def place(node: Node, above: Place | None, left_edge: float) -> float:
        """Lay out a subtree from `left_edge` on, and return its right edge."""
        here = Place(node, node.depth - top.depth, above)
        places.append(here)
        if above:
            above.below.append(here)
        is_open = node.index in path or unfolded.get(node.index, here.level + 1 < open_levels)
        if node.is_leaf or not is_open or here.level >= MOST_LEVELS:
            here.column = left_edge + 0.5
            return left_edge + 1
        # An only child is set half a column aside, so that it is plain which side it is on.
        edge = left_edge
        for child in (node.left, node.right):
            edge = edge + 0.5 if child is None else place(child, here, edge)
        lean = 0.0 if len(here.below) == 2 else 0.5 if node.right is None else -0.5
        here.column = (here.below[0].column + here.below[-1].column) / 2 + lean
        return edge

    place(top, None, 0.0)
    return places
