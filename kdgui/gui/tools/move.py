"""Drags a point, or the selection that it belongs to."""

from PySide6.QtCore import Qt

from kdgui.gui.session import NO_IDS, TRACKED_SELECTION
from kdgui.gui.tools.base import Pointer, StrokeTool, point_under


class MoveTool(StrokeTool):
    name = "move"
    title = "Move"
    hint = "Drag a point, or a selection by one of its points"
    shortcut = "M"
    cursor = Qt.CursorShape.SizeAllCursor
    undo_text = "Move"

    def press(self, pointer: Pointer) -> None:
        session, self._grip, self._ids = self.session, pointer.point, NO_IDS
        found = point_under(session, pointer.pixel)
        if found is None:
            return
        if session.view.snapping:  # The gripped point then lands on the grid, wherever it began.
            self._grip = found.points[0]
        if found.ids[0] not in session.selection:
            self._ids, self._points = found.ids, found.points
        elif len(session.selection) <= TRACKED_SELECTION:
            self._ids, self._points = session.selection, session.data.points_of(session.selection)
        else:
            session.said.emit(f"At most {TRACKED_SELECTION:,} selected points can be dragged at once.")

    def drag(self, pointer: Pointer) -> None:
        if len(self._ids):
            # In this order, a point that was gripped at its centre lands exactly under the pointer.
            moved, shown = self._points.copy(), self.session.view.plane.shown
            moved[:, shown] = (self._points - self._grip + pointer.point)[:, shown]
            self.change(lambda dataset: dataset.move(self._ids, moved))
