"""The frame around the plot: tick labels in data units, and the features' names."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QMargins, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.theme import Theme
from kdgui.render.plane import Plane
from kdgui.render.ticks import ticks
from kdgui.render.viewport import Viewport

MARGINS = QMargins(66, 4, 12, 42)
TICK_SPACING = 56
DIGIT_WIDTH = 9
TITLE_HEIGHT = 20


@lru_cache(maxsize=4)
def axis_ticks(viewport: Viewport, side: int) -> list[tuple[float, str]]:
    """The pixel and the label of each tick on the horizontal (0) or the vertical (1) axis."""
    low, high, pixel = float(viewport.low[side]), float(viewport.high[side]), viewport.pixel[side]
    marks = ticks(low, high, TICK_SPACING * pixel)
    widest = DIGIT_WIDTH * max((len(text) for _, text in marks), default=0)
    if side == 0 and widest > TICK_SPACING:
        marks = ticks(low, high, widest * pixel)
    return [((high - value if side else value - low) / pixel, text) for value, text in marks]


def paint_axes(painter: QPainter, viewport: Viewport, plane: Plane, features: Sequence[str], theme: Theme) -> None:
    """Paint the margins. The painter's origin is the plot's top left corner."""
    width, height, align = viewport.width, viewport.height, Qt.AlignmentFlag
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QColor(theme.border))
    painter.drawRect(QRectF(-0.5, -0.5, width + 1, height + 1))

    painter.setPen(QColor(theme.muted))
    for x, text in axis_ticks(viewport, 0):
        if x + painter.fontMetrics().horizontalAdvance(text) / 2 < width + MARGINS.right():
            painter.drawText(QRectF(x - 100, height + 3, 200, 18), align.AlignCenter, text)
    painter.setPen(QColor(theme.axis_colors[0]))
    painter.drawText(QRectF(0, height + 20, width, TITLE_HEIGHT), align.AlignCenter, features[plane.axes[0]])
    if plane.axes[1] is None:
        return

    marks, room = axis_ticks(viewport, 1), MARGINS.left() - TITLE_HEIGHT - 6
    widest = max((painter.fontMetrics().horizontalAdvance(text) for _, text in marks), default=0)
    painter.setPen(QColor(theme.muted))
    if widest <= room:
        for y, text in marks:
            painter.drawText(QRectF(-room - 6, max(y - 9, -6), room, 18), align.AlignRight | align.AlignVCenter, text)
    painter.save()
    painter.rotate(-90)
    if widest > room:  # Long labels run along the axis, thinned so that they do not touch.
        for y, text in marks[:: widest // TICK_SPACING + 1]:
            painter.drawText(QRectF(-y - 100, -22, 200, 18), align.AlignCenter, text)
    painter.setPen(QColor(theme.axis_colors[1]))
    painter.drawText(
        QRectF(-height, 2 - MARGINS.left(), height, TITLE_HEIGHT), align.AlignCenter, features[plane.axes[1]]
    )
    painter.restore()
