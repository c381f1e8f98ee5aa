"""The probe's neighbours: a line to each, and the metric's ball through the farthest."""

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import pen, polygon
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.selection import mark_points
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.gui.verdict import exponent
from kdgui.index.layout import Floats
from kdgui.render.outlines import ball_outline, spokes

MOST_SPOKES = 300


def paint_ball(painter: QPainter, frame: Frame, center: Floats, radius: float, p: float, axis_weights: Floats) -> None:
    painter.setPen(pen(translucent(frame.theme.text, 0.75), 1.4))
    painter.setBrush(translucent(frame.theme.text, 0.05))
    painter.drawPolygon(polygon(ball_outline(center, radius, p, axis_weights, frame.plane, frame.viewport)))


class NeighborsLayer(Layer):
    name = "neighbors"
    title = "Neighbours"
    tip = "Show lines to the probe's neighbours, and the ball that holds them"
    shortcut = "Ctrl+4"
    overlay = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.verdict_changed.connect(self.changed)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        verdict = self.session.verdict
        if verdict is None:
            return
        paint_ball(painter, frame, verdict.probe, verdict.radius, exponent(verdict.data.settings), verdict.axis_weights)
        lines = spokes(frame.pixels_of(verdict.probe), frame.pixels_of(verdict.neighbors[:MOST_SPOKES]), frame.viewport)
        painter.setPen(pen(translucent(frame.theme.text, 0.6 if len(lines) < 40 else 0.25), 1.2))
        painter.drawLines([QLineF(*line) for line in lines.tolist()])
        mark_points(painter, frame, verdict.neighbors, frame.theme.text, len(verdict.data))
