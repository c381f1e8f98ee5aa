"""The points' names, while few points are in view."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.points import PointsLayer
from kdgui.gui.theme import translucent
from kdgui.render.culling import points_in_box

MOST_NAMED = 60
MOST_WIDTH = 120
MOST_OVERLAPS = 1  # A name that would cover more markers and names than this is left out.
GAP = 8
MARKER_REACH = 6


class NamesLayer(Layer):
    name = "names"
    title = "Names"
    tip = f"Show the points' names while at most {MOST_NAMED} points are in view"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        data, viewport = self.session.data, frame.viewport
        found = points_in_box(data.tree.version, frame.plane, viewport.low, viewport.high, limit=MOST_NAMED + 1)
        if len(found.slots) > MOST_NAMED or not PointsLayer.is_shown(self.session):
            return
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        metrics, plot = painter.fontMetrics(), QRectF(0, 0, viewport.width, viewport.height)
        centers = [QPointF(x, y) for x, y in viewport.to_pixels(found.projected(frame.plane)).tolist()]
        reach = QPointF(MARKER_REACH, MARKER_REACH)
        taken = [QRectF(center - reach, center + reach) for center in centers]
        for center, name in zip(centers, data.names_of(found.ids), strict=True):
            text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, MOST_WIDTH)
            width, height = metrics.horizontalAdvance(text) + 4, metrics.height()
            # Diagonally off the point, clear of its own split and its parent's.
            corners = [
                QRectF(center.x() + across, center.y() + down, width, height)
                for down in (-GAP - height + 2, GAP - 2)
                for across in (GAP, -GAP - width)
            ]
            box = min(corners, key=lambda each: (not plot.contains(each), sum(map(each.intersects, taken))))
            if sum(map(box.intersects, taken)) > MOST_OVERLAPS:
                continue
            taken.append(box)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(frame.theme.canvas, 0.55))
            painter.drawRoundedRect(box, 3, 3)
            painter.setPen(QColor(frame.theme.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
