"""Selects points with a box or a lasso."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import pen, polygon
from kdgui.gui.layers.base import Frame
from kdgui.gui.session import NO_IDS, Session
from kdgui.gui.theme import translucent
from kdgui.gui.tools.base import Pointer, Tool, point_under
from kdgui.index.layout import Floats
from kdgui.render.picking import in_polygon, union

CLICK_PIXELS = 3  # A shorter drag is a click.


class SelectTool(Tool):
    name = "select"
    title = "Select"
    hint = "Drag a box, or click a point. Shift adds. Then Delete removes, and L gives the chosen class"
    shortcut = "S"
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._path: list[Floats] = []

    def outline(self) -> Floats:
        (x0, y0), (x1, y1) = self._path[0], self._path[-1]
        return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])

    def press(self, pointer: Pointer) -> None:
        self._path, self._adding = [pointer.pixel], pointer.shift

    def drag(self, pointer: Pointer) -> None:
        self._path.append(pointer.pixel)

    def release(self) -> None:
        session, outline, self._path = self.session, self.outline(), []
        kept = session.selection if self._adding else NO_IDS
        if np.ptp(outline, axis=0).max() < CLICK_PIXELS:
            found = point_under(session, outline[0])
            session.select(union(kept, found.ids if found else NO_IDS))
            return
        version, plane, viewport = session.data.tree.version, session.view.plane, session.view.viewport
        session.select_by(lambda: union(kept, in_polygon(version, plane, viewport, outline).ids))

    def cancel(self) -> None:
        self._path = []

    def paint(self, painter: QPainter, frame: Frame, pointer: Pointer | None) -> None:
        if self._path:
            painter.setPen(pen(frame.theme.accent, 1.2))
            painter.setBrush(translucent(frame.theme.accent, 0.12))
            painter.drawPolygon(polygon(self.outline()))


class LassoTool(SelectTool):
    name = "lasso"
    title = "Lasso"
    hint = "Draw around points. Shift adds. Then Delete removes, and L gives the chosen class"
    shortcut = "O"

    def outline(self) -> Floats:
        return np.array(self._path)
