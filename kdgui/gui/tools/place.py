"""Adds one point."""

from kdgui.gui.tools.base import Pointer, Tool


class PlaceTool(Tool):
    name = "place"
    title = "Place"
    hint = "Click to add a point of the chosen class"
    shortcut = "P"
    cursor = "cursor-place"

    def press(self, pointer: Pointer) -> None:
        label = self.session.current_label
        self.session.edit(lambda dataset: dataset.insert([pointer.point], label))
