"""Rubs out points."""

import numpy as np
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import pen, polygon
from kdgui.gui.layers.base import Frame
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.gui.tools.base import Pointer
from kdgui.gui.tools.disc import DiscTool
from kdgui.index.layout import Floats
from kdgui.render.culling import count_near_box
from kdgui.render.picking import along_stroke


class EraseTool(DiscTool):
    """Points vanish as the eraser touches them. In a crowd, the stroke is drawn first and applied in the background."""

    name = "erase"
    title = "Erase"
    hint = "Drag over points to remove them"
    shortcut = "E"
    undo_text = "Erase"
    first_radius = 16

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._path: list[Floats] = []  # The part of the stroke that has not been applied yet.
        self._crowd = 0

    def press(self, pointer: Pointer) -> None:
        view = self.session.view
        self._crowd = count_near_box(self.session.data.tree.version, view.plane, view.viewport.low, view.viewport.high)
        self._live = self.session.is_quick(self._crowd)
        self._path = [pointer.pixel]
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        self._path.append(pointer.pixel)
        if self._live:
            view, path, self._path = self.session.view, np.array(self._path), [pointer.pixel]
            ids = along_stroke(self.session.data.tree.version, view.plane, view.viewport, path, self.radius.value()).ids
            if len(ids):
                self.change(lambda dataset: dataset.remove(ids))

    def release(self) -> None:
        super().release()
        path, self._path = np.array(self._path), []
        if not self._live:
            stroke = self.session.view.plane, self.session.view.viewport, path, self.radius.value()
            self.session.edit(
                lambda dataset: dataset.remove(along_stroke(dataset.tree.version, *stroke).ids), "Erasing", self._crowd
            )

    def cancel(self) -> None:
        super().cancel()
        self._path = []

    def paint(self, painter: QPainter, frame: Frame, pointer: Pointer | None) -> None:
        if len(self._path) > 1:
            painter.setPen(pen(translucent(frame.theme.canvas, 0.8), 2 * self.radius.value()))
            painter.drawPolyline(polygon(np.array(self._path)))
        super().paint(painter, frame, pointer)
