"""Lights up the cell of a subtree that has just been rebuilt, and says why its lines moved."""

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import box_rectangle, pen
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.index.layout import Floats
from kdgui.index.node import Node

GLOW_MILLISECONDS = 1_400


class RebalanceLayer(Layer):
    name = "rebalance"
    overlay = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cell: tuple[Floats, Floats] | None = None
        self._fade = QVariantAnimation(self)
        self._fade.setStartValue(1.0)
        self._fade.setEndValue(0.0)
        self._fade.setDuration(GLOW_MILLISECONDS)
        self._fade.setEasingCurve(QEasingCurve.Type.InQuad)
        self._fade.valueChanged.connect(self.changed)
        self._fade.finished.connect(self._put_out)
        session.replacing.connect(self._put_out)
        session.rebalanced.connect(self._light)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.cell is not None:
            strength = self._fade.currentValue()
            painter.setPen(pen(translucent(frame.theme.accent, strength), 3))
            painter.setBrush(translucent(frame.theme.accent, 0.14 * strength))
            painter.drawRect(box_rectangle(frame.viewport, *frame.plane.project_box(*self.cell)))

    def _light(self, node: Node) -> None:
        self._fade.stop()
        self.cell = node.cell
        self._fade.start()
        self.session.said.emit(
            f"A path grew too deep, so the {node.count:,} points in the lit cell were rebuilt around their medians."
        )

    def _put_out(self) -> None:
        self._fade.stop()
        self.cell = None
