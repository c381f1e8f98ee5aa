"""Marks any number of chosen points, at a few nanoseconds each."""

import numpy as np

from kdgui.index.jit import kernel
from kdgui.index.layout import NONE, Floats
from kdgui.render.colors import Pixels
from kdgui.render.culling import Axes
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport


def visible_pixels(points: Floats, plane: Plane, viewport: Viewport) -> Floats:
    """Where those of `points` that are in view are drawn."""
    pixels = np.empty((len(points), 2))
    left, top = viewport.to_data((0, 0)).tolist()
    mapping = (left, top, float(viewport.pixel[0]), -float(viewport.pixel[1]))
    size = float(viewport.width), float(viewport.height)
    rows = np.require(points, float, ["C", "W"])
    return pixels[: _project.sized(len(points))(rows, plane.kernel_axes, mapping, size, pixels)]


def dots_at(pixels: Floats, viewport: Viewport, color: int) -> Pixels:
    """A picture with a small square of `color` at each of the `visible_pixels`."""
    picture = np.zeros((viewport.height + 1, viewport.width + 1), np.uint32)
    _dot.sized(len(pixels))(pixels, color, picture)
    return picture


@kernel
def _project(
    points: Floats, axes: Axes, mapping: tuple[float, float, float, float], size: tuple[float, float], pixels: Floats
) -> int:
    left, top, across, down = mapping
    count = 0
    for row in range(len(points)):
        x = (points[row, axes[0]] - left) / across
        y = ((0.0 if axes[1] == NONE else points[row, axes[1]]) - top) / down
        if 0 <= x < size[0] and 0 <= y < size[1]:
            pixels[count, 0], pixels[count, 1] = x, y
            count += 1
    return count


@kernel
def _dot(pixels: Floats, color: int, picture: Pixels) -> None:
    for index in range(len(pixels)):
        column, row = int(pixels[index, 0]), int(pixels[index, 1])
        picture[row, column] = picture[row, column + 1] = picture[row + 1, column] = picture[row + 1, column + 1] = (
            color
        )
