"""Puts down and drags the probe."""

from kdgui.gui.tools.base import Pointer, Tool, point_under


class ClassifyTool(Tool):
    name = "classify"
    title = "Classify"
    hint = "Click or drag the probe. Shift-click a point to take all its coordinates"
    shortcut = "C"
    cursor = "cursor-classify"

    def press(self, pointer: Pointer) -> None:
        found = point_under(self.session, pointer.pixel) if pointer.shift else None
        self.session.set_probe(found.points[0] if found else pointer.point)

    def drag(self, pointer: Pointer) -> None:
        if not pointer.shift:
            self.session.set_probe(pointer.point)
