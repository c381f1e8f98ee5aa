"""Names the point under the mouse."""

from PySide6.QtGui import QPainter

from kdgui.gui.drawing import Row, draw_callout, draw_rings
from kdgui.gui.layers.base import Frame
from kdgui.gui.layers.points import marker_radius
from kdgui.gui.session import Session
from kdgui.render.culling import Found
from kdgui.render.ticks import point_text


def hover_rows(session: Session, found: Found) -> list[Row]:
    entry = next(entry for entry in session.data.label_classes if entry.tag == found.tags[0])
    return [(None, session.data.names_of(found.ids)[0]), (entry, entry.name), (None, point_text(found.points[0]))]


def paint_hover(painter: QPainter, frame: Frame, session: Session, found: Found) -> None:
    pixels = frame.pixels_of(found.points)
    draw_rings(painter, pixels, marker_radius(len(session.data)) + 4, frame.theme.accent, 2)
    draw_callout(painter, pixels[0], hover_rows(session, found), frame.theme, frame.viewport)
