"""The probe, wearing the class that it was given."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.drawing import draw_callout, draw_marker, pen
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.session import Session

RADIUS = 10


class ProbeLayer(Layer):
    name = "probe"
    overlay = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.probe_changed.connect(self.changed)
        session.verdict_changed.connect(self.changed)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        probe, verdict = self.session.probe, self.session.verdict
        if probe is None or not frame.viewport.contains(pixel := frame.pixels_of(probe), RADIUS):
            return
        center = QPointF(*pixel)
        painter.setPen(pen(frame.theme.text, 2))
        painter.setBrush(QColor(frame.theme.canvas))
        painter.drawEllipse(center, RADIUS, RADIUS)
        for tick in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
            painter.drawLine(center + tick * RADIUS, center + tick * (RADIUS + 4))
        if verdict and "verdict" not in self.session.display.covered:
            draw_marker(painter, center, verdict.winner, 5)
            # Above the ball where it is small, so that the card hides no neighbour.
            reach = abs(frame.pixels_of(verdict.neighbors) - pixel).max()
            offset = 0.6 * reach if reach < 120 else 0
            text = verdict.winner.name + (" (tie)" if verdict.result.tied else "")
            draw_callout(
                painter, np.add(pixel, (offset, -offset)), [(verdict.winner, text)], frame.theme, frame.viewport
            )
