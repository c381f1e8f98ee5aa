"""Rubs out points."""

from kdgui.gui.tools.base import Pointer
from kdgui.gui.tools.disc import DiscTool
from kdgui.render.picking import along_stroke


class EraseTool(DiscTool):
    name = "erase"
    title = "Erase"
    hint = "Drag over points to remove them"
    shortcut = "E"
    undo_text = "Erase"
    first_radius = 16

    def press(self, pointer: Pointer) -> None:
        self._last = pointer.pixel
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        view, version = self.session.view, self.session.data.tree.version
        ids = along_stroke(version, view.plane, view.viewport, self._last, pointer.pixel, self.radius.value()).ids
        self._last = pointer.pixel
        if len(ids):
            self.change(lambda dataset: dataset.remove(ids))
