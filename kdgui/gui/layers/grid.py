"""Faint lines at the ticks of the axes."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.axes import axis_ticks
from kdgui.gui.layers.base import Frame, Layer


class GridLayer(Layer):
    name = "grid"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        viewport, color = frame.viewport, QColor(frame.theme.grid)
        for x, _ in axis_ticks(viewport, 0):
            painter.fillRect(QRectF(int(x), 0, 1, viewport.height), color)
        if frame.plane.axes[1] is None:
            painter.fillRect(QRectF(0, viewport.height // 2, viewport.width, 1), QColor(frame.theme.border))
        else:
            for y, _ in axis_ticks(viewport, 1):
                painter.fillRect(QRectF(0, int(y), viewport.width, 1), color)
