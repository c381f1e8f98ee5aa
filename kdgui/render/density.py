"""Draws any number of points as pixels.

A pixel takes the mean colour of its points and grows more opaque with their number. Sums do not depend on order, so no
class can hide another by being drawn later.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui.dataset.classes import LabelClass
from kdgui.index import pool
from kdgui.index.jit import inlined, kernel
from kdgui.index.layout import TAG_MASK, Arrays, Floats, Version
from kdgui.render.changes import changed_cell
from kdgui.render.colors import Pixels, channels
from kdgui.render.culling import Axes, Runs, count_near_box, runs_near_box
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

# A pixel's four sums lie in the halves of two words. In thirds, the colours of the most points allowed still fit.
COLOR_UNIT = 3
HALF = 32
HALF_MASK = (1 << HALF) - 1
LONE_OPACITY = 0.5
BAND_PIXELS = 48_000  # The sums of a band stay in the processor's cache.
BATCH = 1024
NO_SHIFT = 1e-6

Words = NDArray[np.int64]
Rectangle = tuple[int, int, int, int]  # Left, top, right and bottom.


class Style(NamedTuple):
    """Chosen from how crowded the view is, in coarse steps, so that small changes can keep the pixels they have."""

    classes: tuple[LabelClass, ...]
    dot: int  # The side of a point's square, in pixels.
    saturation: int  # How many points make a pixel opaque.


class Grid(NamedTuple):
    """Where points fall among some rows and columns of the raster."""

    left: float
    top: float
    across: float  # Pixels to a unit.
    down: float
    first_column: int
    first_row: int
    columns: int
    rows: int
    dot: int


class DensityRaster:
    """Draws premultiplied ARGB pixels. After an edit or a pan, it draws only the cell or the strips that changed."""

    def __init__(self) -> None:
        self._pixels: Pixels = np.empty((0, 0), np.uint32)
        self._last: tuple[Version, Viewport, object] | None = None

    def draw(
        self, version: Version, classes: tuple[LabelClass, ...], plane: Plane, viewport: Viewport, ratio: float
    ) -> Pixels:
        """The result is overwritten by the next call."""
        rows, columns = shape = math.ceil(viewport.height * ratio), math.ceil(viewport.width * ratio)
        crowding = count_near_box(version, plane, viewport.low, viewport.high) / (rows * columns)
        style = _style(classes, crowding, ratio, on_a_line=plane.axes[1] is None)
        setting = style, plane.axes, shape, viewport.pixel, ratio
        last, self._last = self._last, None
        if last is None or last[2] != setting:
            self._pixels, stale = np.empty(shape, np.uint32), [(0, 0, columns, rows)]
        else:
            stale = self._shift(last[1], viewport, ratio)
            if (cell := changed_cell(last[0], version)) is not None:
                left, top, right, bottom = (int(at * ratio) for at in viewport.rectangle_of(*plane.project_box(*cell)))
                reach = style.dot + 1
                stale.append(
                    (max(left - reach, 0), max(top - reach, 0), min(right + reach, columns), min(bottom + reach, rows))
                )
        for rectangle in dict.fromkeys(stale):
            _draw(version, plane, viewport, ratio, style, rectangle, self._pixels)
        self._last = version, viewport, setting
        return self._pixels

    def _shift(self, old: Viewport, new: Viewport, ratio: float) -> list[Rectangle]:
        """Move the pixels along with a pan, and return the parts that it uncovers."""
        rows, columns = self._pixels.shape
        shift = (new.to_pixels(old.center) - new.to_pixels(new.center)) * ratio
        if (np.abs(shift) >= (columns, rows)).any() or np.abs(shift - shift.round()).max() > NO_SHIFT:
            return [(0, 0, columns, rows)]
        right, down = shift.round().astype(int).tolist()
        if right or down:
            self._pixels = np.roll(self._pixels, (down, right), axis=(0, 1))
        strips = [
            (0, 0, right, rows) if right > 0 else (columns + right, 0, columns, rows),
            (0, 0, columns, down) if down > 0 else (0, rows + down, columns, rows),
        ]
        return [strip for strip, width in zip(strips, (right, down), strict=True) if width]


def _style(classes: tuple[LabelClass, ...], points_per_pixel: float, ratio: float, on_a_line: bool) -> Style:
    roomy_dot = math.sqrt(0.5 / max(points_per_pixel, 1e-9))
    dot = round(9 * ratio) if on_a_line else int(min(max(roomy_dot, 1), 3 * ratio))
    saturation = min(max(12 * points_per_pixel * dot**2, 4), 4096)
    return Style(classes, dot, 2 ** round(math.log2(saturation)))


@lru_cache(maxsize=2)
def _tables(style: Style) -> tuple[Words, Words]:
    """By tag, what a point adds to a pixel's two words; and by number of points, the opacity out of 256."""
    tags = [entry.tag for entry in style.classes]
    red, green, blue = (channels([entry.color for entry in style.classes]) // COLOR_UNIT).T
    inks = np.zeros((max(tags, default=0) + 1, 2), np.int64)
    inks[tags] = np.column_stack([red << HALF | 1, green << HALF | blue])
    levels = np.log(np.arange(1, style.saturation + 1)) / math.log(style.saturation)
    return inks, np.append(0, 256 * (LONE_OPACITY + (1 - LONE_OPACITY) * levels)).astype(np.int64)


def _draw(
    version: Version, plane: Plane, viewport: Viewport, ratio: float, style: Style, part: Rectangle, pixels: Pixels
) -> None:
    (left, top, right, bottom), (inks, opacities) = part, _tables(style)
    (x, y), (width, height) = viewport.to_data((0, 0)).tolist(), viewport.pixel
    # A single feature is read for both axes, and multiplied away on the second, which leaves the middle row.
    down, middle = (0.0, len(pixels) // 2) if plane.axes[1] is None else (-ratio / height, 0)

    def draw_band(band: slice) -> None:
        first, last, margin = top + band.start, top + band.stop, style.dot
        corners = [(left - margin, last + margin), (right + margin, first - margin)]
        low, high = np.array([(x + column * width / ratio, y - row * height / ratio) for column, row in corners])
        runs = runs_near_box(version, plane, low, high)
        grid = Grid(x, y, ratio / width, down, left, first - middle, right - left, last - first, style.dot)
        sums = np.zeros((grid.rows * grid.columns + 1, 2), np.int64)
        _add_points.sized(version.size)(version.arena.arrays, runs, plane.kernel_axes, grid, inks, sums)
        _blend.sized(pixels.size)(sums, opacities, (left, first, right, last), pixels)

    # Splits on hidden features cull nothing, so there each further band would read most points again.
    rows = -(-(bottom - top) // pool.CORES) if plane.hidden else BAND_PIXELS // (right - left)
    pool.run(draw_band, pool.spans(bottom - top, max(rows, 1)))


@inlined
def _position(grid: Grid, x: float, y: float) -> tuple[float, float]:
    """Of a dot's last pixel. For a dot that shows, this is never negative, so truncating it rounds down."""
    shift = (grid.dot - 1) / 2
    return (x - grid.left) * grid.across + shift - grid.first_column, (
        y - grid.top
    ) * grid.down + shift - grid.first_row


@kernel
def _add_points(arrays: Arrays, runs: Runs, axes: Axes, grid: Grid, inks: Words, sums: Words) -> None:
    """`sums` has a row for each pixel, and a last one that takes the points outside."""
    cells, totals, colors = np.empty(BATCH, np.uint32), sums.reshape(-1), inks.reshape(-1)
    for start, stop in runs:
        for first in range(start, stop, BATCH):
            batch = slice(first, min(first + BATCH, stop))
            xs, ys = arrays.coordinates[axes[0]][batch], arrays.coordinates[max(axes[1], 0)][batch]
            if grid.dot == 1:
                _locate(grid, xs, ys, cells)
                _add_pixels(cells, arrays.keys[batch], colors, totals)
            else:
                _add_dots(grid, xs, ys, arrays.keys[batch], inks, sums)


@inlined
def _locate(grid: Grid, xs: Floats, ys: Floats, cells: NDArray[np.uint32]) -> None:
    """Free of branches and apart from the adding, so that it compiles to vector instructions."""
    for index in range(len(xs)):
        x, y = _position(grid, xs[index], ys[index])
        inside = (x >= 0) & (x < grid.columns) & (y >= 0) & (y < grid.rows)
        cells[index] = np.int32(np.floor(y) * grid.columns + np.floor(x) if inside else float(grid.rows * grid.columns))


@inlined
def _add_pixels(cells: NDArray[np.uint32], keys: Words, colors: Words, totals: Words) -> None:
    for index in range(len(keys)):
        cell, ink = np.uint64(2 * np.int64(cells[index])), np.uint64(2 * (keys[index] & TAG_MASK))
        first, second = colors[ink], colors[ink + np.uint64(1)]
        totals[cell] += first
        totals[cell + np.uint64(1)] += second


@inlined
def _add_dots(grid: Grid, xs: Floats, ys: Floats, keys: Words, inks: Words, sums: Words) -> None:
    for index in range(len(xs)):
        x, y = _position(grid, xs[index], ys[index])
        if 0 <= x < grid.columns + grid.dot - 1 and 0 <= y < grid.rows + grid.dot - 1:
            tag = keys[index] & TAG_MASK
            for row in range(max(int(y) - grid.dot + 1, 0), min(int(y) + 1, grid.rows)):
                for column in range(max(int(x) - grid.dot + 1, 0), min(int(x) + 1, grid.columns)):
                    sums[row * grid.columns + column, 0] += inks[tag, 0]
                    sums[row * grid.columns + column, 1] += inks[tag, 1]


@kernel
def _blend(sums: Words, opacities: Words, part: Rectangle, pixels: Pixels) -> None:
    left, top, right, bottom = part
    for row in range(bottom - top):
        line, words = pixels[top + row, left:right], sums[row * (right - left) :].reshape(-1)
        for column in range(right - left):
            first, second = words[2 * column], words[2 * column + 1]
            count = first & HALF_MASK
            opacity = opacities[np.uint64(min(count, len(opacities) - 1))]
            share = COLOR_UNIT / 256 * opacity / max(count, 1)
            red = int((first >> HALF & HALF_MASK) * share)
            green = int((second >> HALF & HALF_MASK) * share)
            blue = int((second & HALF_MASK) * share)
            line[column] = min(opacity, 255) << 24 | red << 16 | green << 8 | blue
