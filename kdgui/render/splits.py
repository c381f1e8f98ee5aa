"""The split lines that a view shows, each clipped to its cell."""

import numpy as np

from kdgui.index.jit import kernel
from kdgui.index.layout import NONE, Floats, Nodes, Version
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

MOST_LINES = 30_000
# The columns of the result. A line lies at `POSITION` on the plot's axis `SIDE` and runs from `START` to `STOP`.
SIDE, DEPTH, POSITION, START, STOP = range(5)


def split_lines(version: Version, plane: Plane, viewport: Viewport, max_depth: int, least_cell: float) -> Floats:
    """A row, in pixels, for each split that crosses the plane within the view, down to cells of `least_cell` pixels."""
    lines = np.empty((min(version.size, MOST_LINES), 5))
    if not version.size:
        return lines
    count = _walk.sized(4 * len(lines))(
        version.arena.arrays.nodes,
        int(version.root),
        version.options.leaf_size == 1,
        plane.kernel_axes,
        np.array(plane.through),
        np.array([viewport.low[0], viewport.high[1], viewport.pixel[0], -viewport.pixel[1]]),
        (float(viewport.width), float(viewport.height)),
        (int(max_depth), float(least_cell)),
        np.empty((version.depth + 2, 6)),
        lines,
    )
    return lines[:count]


@kernel
def _walk(
    nodes: Nodes,
    root: int,
    leaves_split: bool,
    axes: tuple[int, int],
    through: Floats,
    mapping: Floats,
    size: tuple[float, float],
    limits: tuple[int, float],
    stack: Floats,
    lines: Floats,
) -> int:
    max_depth, least_cell = limits
    stack[0] = (float(root), 0.0, 0.0, 0.0, size[0], size[1])
    waiting, count = 1, 0
    while waiting and count < len(lines):
        waiting -= 1
        index, depth, left, top, right, bottom = stack[waiting]
        if index == NONE or depth >= max_depth or min(right - left, bottom - top) < least_cell:
            continue
        node = nodes[int(index)]
        if node.height == 1 and not leaves_split:
            continue
        if node.axis == axes[0]:
            x = (node.split - mapping[0]) / mapping[2]
            if left <= x <= right:
                lines[count] = (0.0, depth, x, top, bottom)
                count += 1
            stack[waiting] = (float(node.right), depth + 1, max(x, left), top, right, bottom)
            stack[waiting + 1] = (float(node.left), depth + 1, left, top, min(x, right), bottom)
            waiting += 2
        elif node.axis == axes[1]:
            y = (node.split - mapping[1]) / mapping[3]
            if top <= y <= bottom:
                lines[count] = (1.0, depth, y, left, right)
                count += 1
            stack[waiting] = (float(node.right), depth + 1, left, top, right, min(y, bottom))
            stack[waiting + 1] = (float(node.left), depth + 1, left, max(y, top), right, bottom)
            waiting += 2
        else:
            # A split on a hidden feature is parallel to the plane, which lies wholly on one side of it.
            child = node.right if through[node.axis] >= node.split else node.left
            stack[waiting] = (float(child), depth + 1, left, top, right, bottom)
            waiting += 1
    return count
