"""A dot at each place that the pointer snaps to."""

import numpy as np
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import pen, polygon
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.theme import translucent


class SnapLayer(Layer):
    name = "snap"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        view, viewport = self.session.view, frame.viewport
        if view.snapping and not frame.exporting:
            across, up = (
                step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
                for low, high, step in zip(viewport.low, viewport.high, view.grid_steps, strict=True)
            )
            places = np.dstack(np.meshgrid(across, [0.0] if frame.plane.axes[1] is None else up)).reshape(-1, 2)
            painter.setPen(pen(translucent(frame.theme.muted, 0.55), 2))
            painter.drawPoints(polygon(viewport.to_pixels(places)))
