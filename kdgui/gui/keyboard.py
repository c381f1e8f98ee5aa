"""Crosshairs that the arrow keys move over the canvas, and at which Enter clicks."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from kdgui.gui.drawing import draw_callout, pen
from kdgui.gui.layers.base import Frame
from kdgui.gui.session import Session
from kdgui.gui.tools.base import Pointer, Tool
from kdgui.gui.widgets import ARROWS
from kdgui.index.layout import Floats
from kdgui.render.ticks import point_text

CLICKS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
CLICKING_TOOLS = ("place", "classify", "brush", "erase")
STRIDE_WITH_SHIFT = 5
INNER, OUTER = 4, 15


class Crosshairs:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._place: Floats | None = None  # On the two shown axes. None until a key brings the crosshairs out.

    def hide(self) -> None:
        self._place = None

    def key(self, event: QKeyEvent, tool: Tool) -> bool:
        """Returns whether the key was used."""
        view = self._session.view
        if tool.name not in CLICKING_TOOLS or (event.key() not in ARROWS and event.key() not in CLICKS):
            return False
        if self._place is None or not view.viewport.contains(view.viewport.to_pixels(self._place)):
            self._place = view.on_grid(np.array(view.viewport.center))
        elif event.key() in ARROWS:
            right, down = ARROWS[event.key()]
            stride = STRIDE_WITH_SHIFT if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            move = stride * view.grid_steps * (right, 0 if view.plane.axes[1] is None else -down)
            self._place = view.on_grid(self._place + move)
            if not view.viewport.contains(view.viewport.to_pixels(self._place), -OUTER):
                view.pan(*(move / view.viewport.pixel * (-1, 1)))
        else:
            pixel, point = view.viewport.to_pixels(self._place), view.plane.lift(self._place)
            tool.press(Pointer(pixel, point, event.modifiers()))
            tool.release()
        return True

    def paint(self, painter: QPainter, frame: Frame, tool: Tool) -> None:
        if self._place is None or tool.name not in CLICKING_TOOLS:
            return
        pixel = frame.viewport.to_pixels(self._place)
        if frame.viewport.contains(pixel):
            center = QPointF(*pixel)
            painter.setPen(pen(frame.theme.accent, 2))
            painter.drawLines(
                [QLineF(center + QPointF(*way) * INNER, center + QPointF(*way) * OUTER) for way in ARROWS.values()]
            )
            text = f"{point_text(self._place[: len(frame.plane.shown)])}  Enter: {tool.title.lower()}"
            draw_callout(painter, np.add(pixel, (0, 52)), [(None, text)], frame.theme, frame.viewport)
