"""The mapping between two data axes and the pixels of a plot."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kdgui.index.layout import Floats
from kdgui.limits import MAX_COORDINATE

FIT_MARGIN = 0.08
# Zooming stops while neighbouring pixels are still distinct float64 values.
FINEST_RELATIVE_PIXEL = 1e-14
FINEST_PIXEL = 1e-290


@dataclass(frozen=True)
class Viewport:
    """Pixels count from the top left corner, and data from the bottom left."""

    center: tuple[float, float] = (5.0, 5.0)
    pixel: tuple[float, float] = (0.02, 0.02)  # The size of a pixel in data units, on each axis.
    width: int = 800
    height: int = 600

    @property
    def low(self) -> Floats:
        return self.to_data((0, self.height))

    @property
    def high(self) -> Floats:
        return self.to_data((self.width, 0))

    def to_pixels(self, points: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return (np.asarray(points, float) - self.center) / self._step + self._middle

    def to_data(self, pixels: ArrayLike) -> Floats:
        return (np.asarray(pixels, float) - self._middle) * self._step + self.center

    def box_of(self, pixels: ArrayLike, margin: float = 0) -> tuple[Floats, Floats]:
        """The low and high data corners of the box around some pixels, with a margin in pixels."""
        points = self.to_data(pixels).reshape(-1, 2)
        reach = np.multiply(self.pixel, margin)
        return points.min(axis=0) - reach, points.max(axis=0) + reach

    def rectangle_of(self, low: Floats, high: Floats, margin: float = 0) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of a data box, which may be infinite, clipped to the plot plus a margin."""
        limit = (self.width + margin, self.height + margin)
        (left, bottom), (right, top) = np.clip(self.to_pixels([low, high]), -margin, limit).tolist()
        return left, top, right, bottom

    def contains(self, pixels: Floats, margin: float = 0) -> Any:
        return (np.abs(pixels - self._middle) <= self._middle + margin).all(axis=-1)

    def resized(self, width: int, height: int) -> "Viewport":
        return replace(self, width=max(width, 1), height=max(height, 1))

    def panned(self, right: float, down: float) -> "Viewport":
        """The view after its content is dragged by so many pixels."""
        return self._moved(self.to_data(self._middle - (right, down)), self.pixel)

    def zoomed(self, factor: float, about: ArrayLike | None = None) -> "Viewport":
        """Magnify, keeping the pixel `about` in place."""
        anchor = self.to_data(self._middle if about is None else about)
        pixel = np.divide(self.pixel, factor)
        too_fine = (pixel < self._finest(anchor)) & (pixel < self.pixel)
        too_coarse = (pixel * self._middle > 2 * MAX_COORDINATE) & (pixel > self.pixel)
        if too_fine.any() or too_coarse.any():
            return self
        return self._moved(anchor + (self.center - anchor) / factor, pixel)

    def fitted(self, low: ArrayLike, high: ArrayLike, equal_scale: bool) -> "Viewport":
        """The view that shows a data box with a margin around it."""
        center, span = np.add(low, high) / 2, np.subtract(high, low)
        if not (equal_scale and span.any()):
            span = np.where(span > 0, span, np.maximum(np.abs(center), 2.0))
        pixel = np.maximum(span / (2 * self._middle * (1 - 2 * FIT_MARGIN)), self._finest(center))
        return self._moved(center, [pixel.max()] * 2 if equal_scale else pixel)

    def _moved(self, center: ArrayLike, pixel: ArrayLike) -> "Viewport":
        x, y = np.clip(np.asarray(center), -MAX_COORDINATE, MAX_COORDINATE).tolist()
        across, up = np.asarray(pixel).tolist()
        return replace(self, center=(x, y), pixel=(across, up))

    @staticmethod
    def _finest(point: Floats) -> Floats:
        return np.maximum(np.abs(point) * FINEST_RELATIVE_PIXEL, FINEST_PIXEL)

    @property
    def _step(self) -> tuple[float, float]:
        return self.pixel[0], -self.pixel[1]

    @property
    def _middle(self) -> Floats:
        return np.array([self.width / 2, self.height / 2])
