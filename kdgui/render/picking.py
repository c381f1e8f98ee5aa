"""Which points lie under the pointer, a stroke or a lasso. Shapes are given in pixels."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from kdgui import progress
from kdgui.index.layout import Floats, Ints, Version
from kdgui.render.culling import Found, points_in_box
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

CROWD = 2_000  # Among more points than this under the pointer, nobody can tell which is the nearest.
MOST_PARTS = 32


def union(*parts: Ints) -> Ints:
    """The distinct values, ascending. For millions of integers, sorting is many times quicker than `np.unique`."""
    values = np.sort(np.concatenate(parts))
    return values[np.diff(values, prepend=-1) > 0]


def nearest(version: Version, plane: Plane, viewport: Viewport, pixel: ArrayLike, reach: float) -> Found | None:
    """The one point that is drawn nearest to `pixel`, if any is within `reach`."""
    for radius in (1.0, reach):
        found = points_in_box(version, plane, *viewport.box_of(pixel, radius), limit=CROWD)
        gaps = np.hypot(*(viewport.to_pixels(found.projected(plane)) - np.asarray(pixel)).T)
        if len(gaps) and gaps.min() <= radius:
            return found.where(np.lexsort((found.ids, gaps))[:1])
    return None


def along_stroke(version: Version, plane: Plane, viewport: Viewport, path: Floats, radius: float) -> Found:
    """The points that a disc touches on its way along a path of two or more pixels."""
    slots = []
    for number, (start, stop) in enumerate(pairwise(path)):
        found = points_in_box(version, plane, *viewport.box_of([start, stop], radius))
        offsets, stroke = viewport.to_pixels(found.projected(plane)) - start, stop - start
        along = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-12), 0, 1)
        slots.append(found.slots[np.hypot(*(offsets - along[:, None] * stroke).T) <= radius])
        if len(slots) == MOST_PARTS:  # Steps overlap, so their points are merged before they fill the memory.
            slots = [union(*slots)]
        progress.report(number / len(path))
    return Found(version, union(*slots))


def in_polygon(version: Version, plane: Plane, viewport: Viewport, corners: Floats) -> Found:
    """The points inside a closed outline, by the even-odd rule."""
    found = points_in_box(version, plane, *viewport.box_of(corners))
    pixels = viewport.to_pixels(found.projected(plane))
    # Sorted by height, the points that an edge can affect are one run, so a long outline costs no more than a short.
    order = np.argsort(pixels[:, 1])
    x, y = pixels[order].T.copy()
    inside = np.zeros(len(order), bool)
    for number, ((x0, y0), (x1, y1)) in enumerate(zip(corners, np.roll(corners, 1, axis=0), strict=True)):
        if y0 != y1:
            run = slice(*np.searchsorted(y, sorted((y0, y1))))
            inside[run] ^= x[run] < x0 + (y[run] - y0) * (x1 - x0) / (y1 - y0)
        progress.report(number / len(corners))
    return found.where(order[inside])
