"""Marks the selected points."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.drawing import as_image, draw_rings
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.points import marker_radius
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.index.layout import Floats
from kdgui.render.marks import dots_at, visible_pixels

MOST_RINGS = 1_000


def mark_points(painter: QPainter, frame: Frame, points: Floats, color: str, among: int) -> None:
    """Ring some points out of `among`, or cover them with dots where rings would be too many."""
    pixels = visible_pixels(points, frame.plane, frame.viewport)
    if not len(pixels):
        return
    if len(pixels) <= MOST_RINGS:
        # Rings that would pile up into a blot are drawn fainter.
        radius = marker_radius(among) + 3.5
        room = np.prod(np.ptp(pixels, axis=0) + 2 * radius) / (len(pixels) * (2 * radius) ** 2)
        draw_rings(painter, pixels, radius, translucent(color, float(np.clip(1.5 * room, 0.06, 1))), 1.3)
    else:
        painter.setOpacity(0.55)
        painter.drawImage(0, 0, as_image(dots_at(pixels, frame.viewport, QColor(color).rgba())))
        painter.setOpacity(1)


class SelectionLayer(Layer):
    name = "selection"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._points: Floats | None = None
        session.selection_changed.connect(self._look_up)
        session.replacing.connect(lambda: self._show(None))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        data, selection = self.session.data, self.session.selection
        points = data.points_of(selection) if frame.exporting and len(selection) else self._points
        if points is not None:
            mark_points(painter, frame, points, frame.theme.text, len(data))

    def _look_up(self) -> None:
        data, selection = self.session.data, self.session.selection
        if len(selection):
            self.session.compute("selected points", "Selecting", lambda: data.points_of(selection), self._show)
        else:
            self.session.jobs.cancel("selected points")
            self._show(None)

    def _show(self, points: Floats | None) -> None:
        if points is not self._points:
            self._points = points
            self.changed.emit()
