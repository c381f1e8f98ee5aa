"""Drags the view, for those without a right or middle button."""

from PySide6.QtCore import Qt

from kdgui.gui.tools.base import Pointer, Tool


class PanTool(Tool):
    name = "pan"
    title = "Pan"
    hint = "Drag to move the view. With any tool, the right button pans and the wheel zooms"
    shortcut = "H"
    cursor = Qt.CursorShape.OpenHandCursor

    def press(self, pointer: Pointer) -> None:
        self._last = pointer.pixel

    def drag(self, pointer: Pointer) -> None:
        self.session.view.pan(*(pointer.pixel - self._last))
        self._last = pointer.pixel
