"""Which part of feature space the canvas looks at."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from kdgui.dataset.dataset import Dataset
from kdgui.index.layout import Floats
from kdgui.limits import MAX_COORDINATE
from kdgui.render.plane import Axes, Plane
from kdgui.render.ticks import round_step, round_to_pixel
from kdgui.render.viewport import Viewport

MOST_UNEQUAL_RANGES = 3.0  # Beyond this ratio, equal scales would squeeze the points into a strip.
LEAST_GRID_PIXELS = 14
BLANK_BOX = (np.array([0.5, 0.5]), np.array([9.5, 9.5]))


class View(QObject):
    changed = Signal()  # Anything here.
    plane_changed = Signal()  # The axes, the slice, or whether the scales are equal.

    def __init__(self, data: Dataset, parent: QObject) -> None:
        super().__init__(parent)
        self.viewport = Viewport()
        self.snapping = False
        self._fitted: tuple[Floats, Floats] | None = None
        self.plane_changed.connect(self.changed)
        self.start_over(data)

    def start_over(self, data: Dataset) -> None:
        self.data = data
        dim = len(data.features)
        self.through: Floats = np.array(data.medians) if dim > 2 and len(data) else np.zeros(dim)
        self.set_axes((0, 1 if dim > 1 else None))

    def set_axes(self, axes: Axes) -> None:
        self.plane = Plane.containing(self.through, axes)
        spans = np.ptp(self._bounds(), axis=0)
        self.set_equal_scale(bool(not spans.all() or spans.max() <= MOST_UNEQUAL_RANGES * spans.min()))

    def set_equal_scale(self, equal: bool) -> None:
        self.equal_scale = equal
        self.fit()
        self.plane_changed.emit()

    def slice_through(self, point: ArrayLike) -> None:
        self.through = np.array(point, float)
        plane = Plane.containing(self.through, self.plane.axes)
        if plane != self.plane:
            self.plane = plane
            self.plane_changed.emit()

    def points_at(self, pixels: ArrayLike) -> Floats:
        """The points of the slice that lie under one pixel or many."""
        flat = round_to_pixel(self.viewport.to_data(pixels), self.viewport.pixel)
        return self.plane.lift(flat.clip(-MAX_COORDINATE, MAX_COORDINATE))

    def pointed_at(self, pixel: Floats) -> Floats:
        """The point that a click means."""
        return self.plane.lift(self.on_grid(self.viewport.to_data(pixel))) if self.snapping else self.points_at(pixel)

    @property
    def grid_steps(self) -> Floats:
        return np.array([round_step(LEAST_GRID_PIXELS * size) for size in self.viewport.pixel])

    def on_grid(self, flat: Floats) -> Floats:
        nearest = np.round(flat / self.grid_steps) * self.grid_steps
        return round_to_pixel(nearest, self.viewport.pixel).clip(-MAX_COORDINATE, MAX_COORDINATE)

    def set_snapping(self, snapping: bool) -> None:
        self.snapping = snapping
        self.changed.emit()

    def fit(self) -> None:
        self._fitted = self._bounds()
        self._show(self.viewport.fitted(*self._fitted, self.equal_scale))

    def resize(self, width: int, height: int) -> None:
        """A view that has not been panned or zoomed since it was fitted stays fitted."""
        viewport = self.viewport.resized(width, height)
        self._show(viewport.fitted(*self._fitted, self.equal_scale) if self._fitted else viewport)

    def pan(self, right: float, down: float) -> None:
        self.look(self.viewport.panned(right, down))

    def zoom(self, factor: float, about: ArrayLike | None = None) -> None:
        self.look(self.viewport.zoomed(factor, about))

    def reveal(self, point: ArrayLike) -> None:
        """If a point is out of sight, fit the view to it and the data."""
        flat = self.plane.project(point)
        if not self.viewport.contains(self.viewport.to_pixels(flat)):
            self.look(self.viewport.fitted(*self._bounds(flat), self.equal_scale))

    def look(self, viewport: Viewport) -> None:
        self._fitted = None
        self._show(viewport)

    def _show(self, viewport: Viewport) -> None:
        if self.plane.axes[1] is None:
            viewport = replace(viewport, center=(viewport.center[0], 0.0))
        self.viewport = viewport
        self.changed.emit()

    def _bounds(self, *extra: Floats) -> tuple[Floats, Floats]:
        bounds = self.data.tree.bounds
        corners = np.vstack([BLANK_BOX if bounds is None else self.plane.project(bounds), *extra])
        return corners.min(axis=0), corners.max(axis=0)
