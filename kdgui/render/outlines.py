"""Outlines in pixels, kept within what a painter can draw."""

import numpy as np

from kdgui.index.layout import Floats
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

CORNERS = 720  # A multiple of eight, so that the tips of a diamond and of a square are among them.
FAR = 1e6


def length(offset: Floats, p: float) -> float:
    """The Lp length of a vector, for any p."""
    largest = np.abs(offset).max()
    return float(largest and largest * np.linalg.norm(offset / largest, p))


def ball_outline(
    center: Floats, radius: float, p: float, axis_weights: Floats, plane: Plane, viewport: Viewport
) -> Floats:
    """The places in the plane through `center` whose weighted Lp distance from it is `radius`."""
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    square = np.column_stack([np.cos(angles), np.sin(angles)])
    square /= np.abs(square).max(axis=1, keepdims=True)  # Powers of values up to one cannot overflow.
    unit = square / np.linalg.norm(square, p, axis=1, keepdims=True)
    reach = radius / plane.project(axis_weights, missing=1.0)
    if plane.axes[1] is None:  # With one feature, every ball is an interval: a band across the plot.
        unit, reach[1] = square, 2 * viewport.height * viewport.pixel[1]
    return np.clip(viewport.to_pixels(plane.project(center) + unit * reach), -FAR, FAR)


def spokes(hub: Floats, tips: Floats, viewport: Viewport) -> Floats:
    """Rows of x0, y0, x1, y1: the visible part of the line from the pixel `hub` to each of `tips`."""
    directions = tips - hub
    with np.errstate(all="ignore"):
        near, far = (-1 - hub) / directions, (np.array([viewport.width, viewport.height]) + 1 - hub) / directions
    enter = np.fmax.reduce(np.fmin(near, far), axis=1, initial=0.0)
    leave = np.fmin.reduce(np.fmax(near, far), axis=1, initial=1.0)
    seen = enter < leave
    return np.hstack([hub + enter[seen, None] * directions[seen], hub + leave[seen, None] * directions[seen]])
