"""Words on the canvas: what to do first, and that the view is a slice."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.drawing import draw_card
from kdgui.gui.layers.base import Frame, Layer
from kdgui.render.ticks import number_text

FIRST_STEPS = (
    "Keys 1 to 9 choose a class. Press C, then click, to classify.\nOr open one of the Samples, or drop a table here."
)
MOST_NAMED = 2


class NotesLayer(Layer):
    name = "notes"
    overlay = True

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.plane.hidden:
            draw_card(
                painter, QPointF(6.5, 6.5), [(None, self.slice_text(frame))], frame.theme, frame.viewport.width - 30
            )
        if not len(self.session.data) and not frame.exporting:
            self._paint_first_steps(painter, frame)

    def slice_text(self, frame: Frame) -> str:
        features, hidden = self.session.data.features, frame.plane.hidden
        values = [f"{features[axis]} = {number_text(frame.plane.through[axis])}" for axis in hidden[:MOST_NAMED]]
        more = f" and {len(hidden) - MOST_NAMED:,} more" if len(hidden) > MOST_NAMED else ""
        return f"Slice at {', '.join(values)}{more}. Points are projected."

    def _paint_first_steps(self, painter: QPainter, frame: Frame) -> None:
        width, middle, align = frame.viewport.width, frame.viewport.height / 2, Qt.AlignmentFlag
        painter.setPen(QColor(frame.theme.muted))
        painter.drawText(QRectF(0, middle, width, 80), align.AlignHCenter | align.AlignTop, FIRST_STEPS)
        font = painter.font()
        font.setPointSizeF(1.7 * font.pointSizeF())
        painter.setFont(font)
        painter.setPen(QColor(frame.theme.text))
        painter.drawText(QRectF(0, middle - 50, width, 44), align.AlignCenter, "Click to place your first point")
