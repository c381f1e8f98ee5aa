"""Where two versions of a tree differ."""

import numpy as np

from kdgui.index.layout import NONE, Floats, Version

MOST_LEVELS = 64  # Following a long chain any further would cost more than it saves.


def changed_cell(old: Version, new: Version) -> tuple[Floats, Floats] | None:
    """A cell that holds every point that was added, removed, moved or relabelled; None if there is none.

    Versions share the subtrees that an edit left alone, so the two trees are followed down until both sides differ.
    """
    low, high = np.full(new.dim, -np.inf), np.full(new.dim, np.inf)
    if old.arena is not new.arena:
        return low, high
    if old.root == new.root:
        return None
    nodes, coordinates, keys = new.arena.arrays.nodes, new.arena.arrays.coordinates, new.arena.arrays.keys
    before, after = old.root, new.root
    for _ in range(MOST_LEVELS):
        if NONE in (before, after):
            break
        was, now = nodes[before], nodes[after]
        same_point = was["held"] == now["held"] == 1 and (
            was["start"] == now["start"]
            or (
                keys[was["start"]] == keys[now["start"]]
                and (coordinates[:, was["start"]] == coordinates[:, now["start"]]).all()
            )
        )
        if not same_point or was["axis"] != now["axis"]:
            break
        if was["right"] == now["right"]:
            before, after, high[now["axis"]] = was["left"], now["left"], now["split"]
        elif was["left"] == now["left"]:
            before, after, low[now["axis"]] = was["right"], now["right"], now["split"]
        else:
            break
    return low, high
