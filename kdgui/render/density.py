"""Draws any number of points as pixels.

A pixel takes the mean colour of its points and grows more opaque with their number. Sums do not depend on order, so no
class can hide another by being drawn later.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui.dataset.classes import LabelClass
from kdgui.index import pool
from kdgui.index.jit import kernel
from kdgui.index.layout import NONE, TAG_MASK, Arrays, Floats, Version
from kdgui.render.changes import changed_cell
from kdgui.render.colors import Pixels, channels
from kdgui.render.culling import NodeList, nodes_in_box
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

# A pixel's four sums lie in the halves of two words. In thirds, the colours of the most points allowed still fit.
COLOR_UNIT = 3
HALF = 32
HALF_MASK = (1 << HALF) - 1
LONE_OPACITY = 0.5
BAND_PIXELS = 48_000  # The sums of a band stay in the processor's cache.

Words = NDArray[np.int64]


class Style(NamedTuple):
    dot: int  # The side of a point's square, in pixels.
    opacities: Words  # 0 to 256, by the number of points in a pixel; the last serves all greater numbers.
    inks: Words  # By tag: what one point adds to a pixel's two words.


class DensityRaster:
    """Premultiplied ARGB `pixels` for one view. After an edit, only the cell that changed is drawn again."""

    def __init__(
        self, version: Version, classes: Sequence[LabelClass], plane: Plane, viewport: Viewport, ratio: float
    ) -> None:
        self._version, self._plane, self._viewport, self._ratio = version, plane, viewport, ratio
        self.pixels: Pixels = np.empty((math.ceil(viewport.height * ratio), math.ceil(viewport.width * ratio)), "u4")
        _, self._held = nodes_in_box(version, plane, viewport.low, viewport.high)
        self._style = _style(classes, self._held / self.pixels.size, ratio, on_a_line=plane.axes[1] is None)
        self._draw(0, 0, self.pixels.shape[1], self.pixels.shape[0])

    def follow(self, version: Version) -> bool:
        """Catch up with a small edit. False means that the edit was large, and calls for a new raster."""
        if abs(version.size - self._version.size) > self._held // 50:
            return False
        cell, self._version = changed_cell(self._version, version), version
        if cell is not None:
            edges = self._viewport.rectangle_of(*self._plane.project_box(*cell))
            left, top, right, bottom = (int(edge * self._ratio) for edge in edges)
            reach, (rows, columns) = self._style.dot + 1, self.pixels.shape
            self._draw(
                max(left - reach, 0), max(top - reach, 0), min(right + reach, columns), min(bottom + reach, rows)
            )
        return True

    def _draw(self, left: int, top: int, right: int, bottom: int) -> None:
        version, viewport, style = self._version, self._viewport, self._style
        origin = (float(viewport.low[0]), float(viewport.high[1]))
        scale = (self._ratio / viewport.pixel[0], -self._ratio / viewport.pixel[1])

        def draw_band(band: slice) -> None:
            first, last = top + band.start, top + band.stop
            low, high = viewport.box_of(np.divide([(left, first), (right, last)], self._ratio), style.dot + 1)
            nodes, held = nodes_in_box(version, self._plane, low, high)
            sums = np.zeros((last - first, right - left, 2), np.int64)
            _add_points.sized(held * style.dot**2)(
                version.arena.arrays, nodes, self._plane.kernel_axes, origin, scale, (left, first), style, sums
            )
            _blend.sized(self.pixels.size)(sums, style.opacities, (left, first), self.pixels)

        # Splits on hidden features cull nothing, so there each further band would read most points again.
        rows = -(-(bottom - top) // pool.CORES) if self._plane.hidden else BAND_PIXELS // (right - left)
        pool.run(draw_band, pool.spans(bottom - top, max(rows, 1)))


def _style(classes: Sequence[LabelClass], points_per_pixel: float, ratio: float, on_a_line: bool) -> Style:
    dot = round(9 * ratio) if on_a_line else int(np.clip(math.sqrt(0.5 / max(points_per_pixel, 1e-9)), 1, 3 * ratio))
    saturation = int(np.clip(12 * points_per_pixel * dot**2, 4, 4096))
    levels = np.log(np.arange(1, saturation + 1)) / math.log(saturation)
    opacities = np.append(0, 256 * (LONE_OPACITY + (1 - LONE_OPACITY) * levels)).astype(np.int64)

    tags = [entry.tag for entry in classes]
    red, green, blue = (channels([entry.color for entry in classes]) // COLOR_UNIT).T
    inks = np.zeros((max(tags, default=0) + 1, 2), np.int64)
    inks[tags] = np.column_stack([red << HALF | 1, green << HALF | blue])
    return Style(dot, opacities, inks)


@kernel
def _add_points(
    arrays: Arrays,
    nodes: NodeList,
    axes: tuple[int, int],
    origin: tuple[float, float],
    scale: tuple[float, float],
    corner: tuple[int, int],
    style: Style,
    sums: Words,
) -> None:
    rows, columns, _ = sums.shape
    dot, inks = style.dot, style.inks
    xs: Floats = arrays.coordinates[axes[0]]
    ys: Floats = arrays.coordinates[max(axes[1], 0)]
    y_weight = 0.0 if axes[1] == NONE else 1.0
    # Measured to a dot's last pixel, a visible point's position is never negative, so truncating it rounds down.
    shift = (dot - 1) / 2
    last_tag = np.uint64(len(inks) - 1)
    for index in nodes:
        node = arrays.nodes[index]
        for slot in range(np.uint32(node.start), np.uint32(node.start + node.held)):
            x = (xs[slot] - origin[0]) * scale[0] + shift - corner[0]
            y = (ys[slot] * y_weight - origin[1]) * scale[1] + shift - corner[1]
            if not (0 <= x < columns + dot - 1 and 0 <= y < rows + dot - 1):
                continue
            tag = min(np.uint64(arrays.keys[slot] & TAG_MASK), last_tag)
            if dot == 1:
                sums[np.uint32(y), np.uint32(x), 0] += inks[tag, 0]
                sums[np.uint32(y), np.uint32(x), 1] += inks[tag, 1]
                continue
            for row in range(max(int(y) - dot + 1, 0), min(int(y) + 1, rows)):
                for column in range(max(int(x) - dot + 1, 0), min(int(x) + 1, columns)):
                    sums[row, column, 0] += inks[tag, 0]
                    sums[row, column, 1] += inks[tag, 1]


@kernel
def _blend(sums: Words, opacities: Words, corner: tuple[int, int], pixels: Pixels) -> None:
    for row in range(sums.shape[0]):
        line = pixels[corner[1] + row, corner[0] :]
        for column in range(sums.shape[1]):
            first, second = sums[row, column, 0], sums[row, column, 1]
            count = first & HALF_MASK
            opacity = opacities[np.uint64(min(count, len(opacities) - 1))]
            share = COLOR_UNIT / 256 * opacity / max(count, 1)
            red = int((first >> HALF & HALF_MASK) * share)
            green = int((second >> HALF & HALF_MASK) * share)
            blue = int((second & HALF_MASK) * share)
            line[column] = min(opacity, 255) << 24 | red << 16 | green << 8 | blue
