"""Turns a grid of winning classes into pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint32]  # Premultiplied ARGB, the top row first.

FLAT_OPACITY = 0.14
BORDER_OPACITY = 0.36
SHADED_OPACITIES = np.linspace(0.02, 0.28, 32)


def channels(colors: Sequence[str]) -> NDArray[np.int64]:
    """A row of red, green and blue for each "#rrggbb"."""
    return np.array([int(color[1:], 16) for color in colors], np.int64).reshape(-1, 1) >> np.array([16, 8, 0]) & 255


def region_pixels(
    grid: NDArray[np.uint16], shares: NDArray[np.float32] | None, colors: Sequence[str], borders: bool
) -> Pixels:
    """Tint each cell by its class, more strongly for a greater share of the vote. The grid's first row is lowest."""
    grid = grid[::-1]
    if shares is None:
        pixels = _tints(colors, np.array([FLAT_OPACITY])).take(grid)
    else:
        # A winner has at least an even share, so the shades start there.
        least, shades = 1 / max(len(colors), 2), len(SHADED_OPACITIES)
        levels = np.clip((shares[::-1] - least) * ((shades - 1) / (1 - least)) + 0.5, 0, shades - 1).astype(np.int32)
        pixels = _tints(colors, SHADED_OPACITIES).take(grid.astype(np.int32) * shades + levels)
    if borders:
        border = np.zeros(grid.shape, bool)
        for marks, classes in ((border, grid), (border.T, grid.T)):
            differs = classes[1:] != classes[:-1]
            marks[1:] |= differs
            marks[:-1] |= differs
        pixels[border] = _tints(colors, np.array([BORDER_OPACITY])).take(grid[border])
    return pixels


def _tints(colors: Sequence[str], opacities: NDArray[np.float64]) -> Pixels:
    """A row for each colour, with a column for each opacity."""
    red, green, blue = (channels(colors).T[:, :, None] * opacities).astype(np.uint32)
    return ((255 * opacities).astype(np.uint32) << 24 | red << 16 | green << 8 | blue).astype(np.uint32)
