"""How nodes, splits and distances are written."""

from collections.abc import Iterable

from kdgui.dataset.dataset import Dataset
from kdgui.index.node import Node
from kdgui.render.ticks import count_text, number_text, point_text

MOST_LISTED = 6


def name_of(data: Dataset, point_id: int) -> str:
    return " ".join(data.names_of([point_id])[0].split())


def is_bucket(node: Node) -> bool:
    """Whether the node is a leaf that holds its points without splitting."""
    return node.axis is None


def title_of(data: Dataset, node: Node) -> str:
    """A node goes by the name of its point."""
    if not is_bucket(node) or node.count == 1:
        return name_of(data, node.ids[0])
    return f"a leaf of {count_text(node.count, 'point')}"


def split_text(data: Dataset, node: Node) -> str:
    return (
        ""
        if node.axis is None or node.split is None
        else f"{data.state.features[node.axis]} = {number_text(node.split)}"
    )


def is_left(node: Node) -> bool:
    return node.parent is not None and node.parent.left == node


def side_of(node: Node) -> str:
    return "left" if is_left(node) else "right"


def place_of(data: Dataset, node: Node) -> str:
    return "the root" if node.parent is None else f"the {side_of(node)} of {title_of(data, node.parent)}"


def describe(data: Dataset, node: Node) -> str:
    """A few lines about one node."""
    size = f"{count_text(node.count, 'point')} in its cell, at depth {node.depth:,}"
    if is_bucket(node):
        return f"Leaf: {listed(data.names_of(node.ids[: MOST_LISTED + 1]), node.count)}\n{size}"
    return f"{title_of(data, node)} {point_text(node.points[0])}\nSplits at {split_text(data, node)}\n{size}"


def listed(texts: Iterable[str], count: int, most: int = MOST_LISTED) -> str:
    """The first of `count` things. One more than `most` is still listed in full."""
    shown = [text for text, _ in zip(texts, range(count if count <= most + 1 else most), strict=False)]
    return ", ".join(shown) + (f" and {count - len(shown):,} more" if count > len(shown) else "")


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{suffix}"


def told_apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two numbers that are being compared, with as many digits as it takes to show a difference."""
    while True:
        texts = short_text(first, digits), short_text(second, digits)
        if texts[0] != texts[1] or first == second:
            return texts
        digits += 1


def short_text(value: float, digits: int = 3) -> str:
    """To a few digits, but 1234 and not 1.23e+03."""
    return number_text(value, max(digits, len(f"{abs(value):.0f}")) if abs(value) < 1e9 else digits)
