"""The plane through feature space that a plot shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kdgui.index.layout import NONE, Floats

Axes = tuple[int, int | None]


@dataclass(frozen=True)
class Plane:
    """Two axes, and a value for each other feature. With one feature, the second axis is None and reads as zero."""

    axes: Axes
    through: tuple[float, ...]  # Zero on the shown axes, so that equal planes compare equal.

    @classmethod
    def containing(cls, point: ArrayLike, axes: Axes) -> "Plane":
        values = np.asarray(point, float).tolist()
        return cls(axes, tuple(0.0 if axis in axes else value for axis, value in enumerate(values)))

    @property
    def shown(self) -> list[int]:
        return [axis for axis in self.axes if axis is not None]

    @property
    def hidden(self) -> list[int]:
        return [axis for axis in range(len(self.through)) if axis not in self.axes]

    @property
    def kernel_axes(self) -> tuple[int, int]:
        return self.axes[0], NONE if self.axes[1] is None else self.axes[1]

    def project(self, points: ArrayLike, missing: float = 0.0) -> Floats:
        """Drop the hidden coordinates of one point or many. `missing` stands in for an absent second axis."""
        points = np.asarray(points, float)
        flat = np.full((*points.shape[:-1], 2), missing)
        flat[..., : len(self.shown)] = points[..., self.shown]
        return flat

    def project_box(self, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
        return self.project(low, -np.inf), self.project(high, np.inf)

    def lift(self, flat: ArrayLike) -> Floats:
        """The full points of this plane that lie at the given places on its two axes."""
        flat = np.asarray(flat, float)
        points = np.tile(self.through, (*flat.shape[:-1], 1))
        points[..., self.shown] = flat[..., : len(self.shown)]
        return points
