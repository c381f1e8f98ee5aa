"""What the brush and the eraser share: a disc of adjustable size that is swept along a stroke."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from kdgui.gui.drawing import draw_rings
from kdgui.gui.layers.base import Frame
from kdgui.gui.session import Session
from kdgui.gui.tools.base import Pointer, StrokeTool
from kdgui.gui.widgets import label, slider


class DiscTool(StrokeTool):
    names_hovered_point = False
    first_radius = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.radius = slider(4, 120, self.first_radius, "The radius, in pixels")

    def options(self) -> list[QWidget]:
        return [label("Radius"), self.radius]

    def paint(self, painter: QPainter, frame: Frame, pointer: Pointer | None) -> None:
        if pointer:
            draw_rings(painter, pointer.pixel[None], self.radius.value(), self.ring_color())

    def ring_color(self) -> str:
        return self.session.theme.muted
