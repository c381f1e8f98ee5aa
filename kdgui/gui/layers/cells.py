"""Lights the cells of the hovered and the selected node."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from kdgui.explain.cells import Cell, Cells
from kdgui.explain.words import is_bucket
from kdgui.gui.drawing import box_rectangle, pen
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.selection import mark_points
from kdgui.gui.session import Session
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.theme import translucent


def cell_rectangle(frame: Frame, cell: Cell) -> QRectF:
    return box_rectangle(frame.viewport, np.array(cell.low), np.array(cell.high))


class CellsLayer(Layer):
    name = "cells"
    overlay = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cells, self._stepper = Cells(), Stepper.of(session)
        session.node_changed.connect(self.changed)
        session.data_changed.connect(lambda: self.cells.forget())

    def paint(self, painter: QPainter, frame: Frame) -> None:
        session, accent = self.session, frame.theme.accent
        for node, width, opacity in ((session.selected_node, 2.5, 0.12), (session.hovered_node, 1.5, 0.07)):
            if node is not None:
                cell = self.cells.of(node, self._stepper.data.tree.version, frame.plane)
                painter.setPen(pen(accent, width, Qt.PenStyle.SolidLine if cell.in_slice else Qt.PenStyle.DashLine))
                painter.setBrush(translucent(accent, opacity))
                painter.drawRect(cell_rectangle(frame, cell))
                if not is_bucket(node):
                    mark_points(painter, frame, node.points, accent, len(session.data))
