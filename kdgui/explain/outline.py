"""A tree as indented text."""

from collections.abc import Iterator

from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.dataset.names import default_name
from kdgui.index.node import Node

MOST_INDENTS = 40  # Deeper lines state their depth instead, or a chain of nodes would take quadratic space.


def outline(data: Dataset) -> Iterator[str]:
    """A line a node, each above its left and then its right subtree.

    >>> print(*outline(Dataset([(2, 3), (5, 4), (9, 6)], "a", leaf_size=1, split="cycle")), sep="\\n")
    B (5, 4) splits x
      left: A (2, 3) splits y
      right: C (9, 6) splits y
    """
    given = dict(zip(data.ids.tolist(), data.names, strict=True)) if data.state.names else {}
    waiting: list[tuple[str, Node | None]] = [("", data.tree.root)]
    written = 0
    while waiting:
        side, node = waiting.pop()
        if node is None:
            continue
        points = [
            f"{' '.join((given.get(point) or default_name(point)).split())} ({', '.join(map(exact_text, values))})"
            for point, values in zip(node.ids.tolist(), node.points.tolist(), strict=True)
        ]
        indent = "  " * min(node.depth, MOST_INDENTS) + f"[depth {node.depth}] " * (node.depth > MOST_INDENTS)
        text = (
            f"leaf {', '.join(points)}" if node.axis is None else f"{points[0]} splits {data.state.features[node.axis]}"
        )
        yield indent + side + text
        written += len(points)
        progress.report(written / len(data))
        waiting += [("right: ", node.right), ("left: ", node.left)]


def exact_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")
