"""Small things that layers, tools and panels all draw: markers, cards, outlines and pixel buffers."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from kdgui.dataset.classes import LabelClass
from kdgui.gui.theme import Theme, translucent
from kdgui.index.layout import Floats
from kdgui.render.colors import Pixels
from kdgui.render.viewport import Viewport

# Each shape but the circle is its corners' distances from the centre, and the angle of the first from straight up.
_PLUS = (1.3, 0.62, 1.3)
_SHAPES: list[tuple[tuple[float, ...], float] | None] = [
    None,
    ((1.25,) * 4, 45),
    ((1.35,) * 3, 0),
    ((1.3,) * 4, 0),
    ((1.35,) * 3, 180),
    ((1.45, 0.7) * 5, 0),
    (_PLUS * 4, 15),
    (_PLUS * 4, 60),
    ((1.15,) * 5, 0),
]
CARD_PADDING = 8
MOST_CARD_TEXT = 320

Row = tuple[LabelClass | None, str]  # A line of a card, with the marker that goes before it.


def pen(color: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(color), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def polygon(pixels: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])


def box_rectangle(viewport: Viewport, low: Floats, high: Floats) -> QRectF:
    """A box on the two shown axes, which may be infinite, clipped to just outside the plot."""
    left, top, right, bottom = viewport.rectangle_of(low, high, margin=4)
    return QRectF(QPointF(left, top), QPointF(right, bottom))


def as_image(pixels: Pixels, ratio: float = 1.0) -> QImage:
    """An image that shares the memory of `pixels`."""
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    return image


def blank_image(width: float, height: float, ratio: float) -> QImage:
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


@lru_cache(maxsize=256)
def _marker_path(shape: int, radius: float) -> QPainterPath:
    path, outline = QPainterPath(), _SHAPES[shape]
    if outline is None:
        path.addEllipse(QPointF(), radius, radius)
        return path
    reaches, start = outline
    angles = [math.radians(start + 360 * corner / len(reaches)) for corner in range(len(reaches))]
    corners = [QPointF(math.sin(a), -math.cos(a)) * reach * radius for a, reach in zip(angles, reaches, strict=True)]
    path.addPolygon(QPolygonF(corners))
    path.closeSubpath()
    return path


def draw_marker(painter: QPainter, center: QPointF, entry: LabelClass, radius: float, rim: str | None = None) -> None:
    """A class's marker: its shape tells it apart even where its colour does not."""
    painter.setPen(pen(rim, min(radius / 4, 1.2)) if rim else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(entry.color))
    painter.drawPath(_marker_path(entry.tag % len(_SHAPES), radius).translated(center))


@lru_cache(maxsize=1024)
def marker_sprite(entry: LabelClass, radius: float, rim: str | None, ratio: float) -> QImage:
    side = 2 * math.ceil(1.5 * radius + 1)
    image = blank_image(side, side, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(side / 2, side / 2), entry, radius, rim)
    return image


def marker_icon(entry: LabelClass) -> QIcon:
    result = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        for ratio in (1.0, 2.0):
            result.addPixmap(QPixmap.fromImage(marker_sprite(entry, 4.6, None, ratio)), mode)
    return result


def draw_rings(painter: QPainter, pixels: Floats, radius: float, color: str | QColor, width: float = 1.5) -> None:
    painter.setPen(pen(color, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def card_size(painter: QPainter, rows: Sequence[Row], most_text: int = MOST_CARD_TEXT) -> QSizeF:
    metrics = painter.fontMetrics()
    width = max(min(metrics.horizontalAdvance(text) + 2, most_text) + (17 if entry else 0) for entry, text in rows)
    return QSizeF(width + 2 * CARD_PADDING, len(rows) * (metrics.height() + 2) + CARD_PADDING)


def draw_card(
    painter: QPainter, corner: QPointF, rows: Sequence[Row], theme: Theme, most_text: int = MOST_CARD_TEXT
) -> None:
    """A rounded box of short lines of plain text."""
    box, metrics = QRectF(corner, card_size(painter, rows, most_text)), painter.fontMetrics()
    painter.setPen(pen(theme.border))
    painter.setBrush(translucent(theme.field, 0.94))
    painter.drawRoundedRect(box, 6, 6)
    for number, (entry, text) in enumerate(rows):
        left, top = box.left() + CARD_PADDING, box.top() + CARD_PADDING / 2 + number * (metrics.height() + 2) + 1
        if entry:
            draw_marker(painter, QPointF(left + 5, top + metrics.height() / 2), entry, 4.5)
        painter.setPen(QColor(theme.text if entry or number == 0 else theme.muted))
        shown = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideRight, most_text)
        painter.drawText(QPointF(left + (17 if entry else 0), top + metrics.ascent()), shown)


def draw_callout(painter: QPainter, pixel: Floats, rows: Sequence[Row], theme: Theme, viewport: Viewport) -> None:
    """A card beside a pixel, on whichever side has room."""
    size, gap = card_size(painter, rows), 14
    x, y = pixel.tolist()
    left = x + gap if x + gap + size.width() < viewport.width else x - gap - size.width()
    top = min(max(y - gap - size.height(), 2), viewport.height - size.height() - 2)
    draw_card(painter, QPointF(round(max(left, 2)) + 0.5, round(top) + 0.5), rows, theme)
