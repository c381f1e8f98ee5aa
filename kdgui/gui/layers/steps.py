"""One step of a search, a build or an insert."""

import math

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QBrush, QPainter

from kdgui.explain.build import BuildWalkthrough
from kdgui.explain.cells import Cell, Cells, narrowed
from kdgui.explain.insert import InsertWalkthrough
from kdgui.explain.search import SearchWalkthrough
from kdgui.explain.walkthrough import Moment
from kdgui.explain.words import is_bucket
from kdgui.gui.drawing import draw_rings, pen
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.cells import cell_rectangle
from kdgui.gui.layers.neighbors import paint_ball
from kdgui.gui.layers.points import marker_radius
from kdgui.gui.layers.selection import mark_points
from kdgui.gui.layers.splits import least_cell, paint_split_lines
from kdgui.gui.session import Session
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.theme import GLOW, translucent
from kdgui.gui.verdict import exponent
from kdgui.index.layout import Floats
from kdgui.index.node import Node
from kdgui.render.outlines import spokes
from kdgui.render.splits import DEPTH, POSITION, SIDE, START, STOP, split_lines

MOST_HATCHED = 2_000


class StepsLayer(Layer):
    """Cells and splits, under the points."""

    name = "steps"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stepper = Stepper.of(session)
        self._cells = Cells()
        self.stepper.replaced.connect(lambda: self._cells.forget())
        self.stepper.moved.connect(self.changed)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        walkthrough, moment = self.stepper.walkthrough, self.stepper.moment
        if walkthrough is None:
            return
        self._paint_skipped(painter, frame, moment)
        if moment.node:
            cell = self._cell_of(moment.node, frame)
            if isinstance(walkthrough, InsertWalkthrough) and self.stepper.step == walkthrough.last:
                end = moment.node
                if end.axis is not None and end.split is not None:
                    cell = narrowed(cell, end.axis, end.split, walkthrough.point[end.axis] < end.split, frame.plane)
            painter.setPen(pen(GLOW, 2.5, Qt.PenStyle.SolidLine if cell.in_slice else Qt.PenStyle.DashLine))
            painter.setBrush(translucent(GLOW, 0.16))
            painter.drawRect(cell_rectangle(frame, cell))
        if isinstance(walkthrough, BuildWalkthrough):
            self._paint_built(painter, frame, walkthrough)

    def _cell_of(self, node: Node, frame: Frame) -> Cell:
        return self._cells.of(node, self.stepper.data.tree.version, frame.plane)

    def _paint_skipped(self, painter: QPainter, frame: Frame, moment: Moment) -> None:
        cells = (self._cell_of(node, frame) for node in moment.skipped[-MOST_HATCHED:])
        boxes = [cell_rectangle(frame, cell) for cell in cells if cell.in_slice]
        painter.setPen(Qt.PenStyle.NoPen)
        hatching = QBrush(translucent(frame.theme.muted, 0.5), Qt.BrushStyle.BDiagPattern)
        for brush in (QBrush(translucent(frame.theme.muted, 0.12)), hatching):
            painter.setBrush(brush)
            painter.drawRects(boxes)

    def _paint_built(self, painter: QPainter, frame: Frame, build: BuildWalkthrough) -> None:
        """Of all the finished tree's lines in view, those that lie in the part built so far."""
        version = build.data.tree.version
        lines = split_lines(version, frame.plane, frame.viewport, version.depth, least_cell(version.size))
        along = (lines[:, START] + lines[:, STOP]) / 2
        x, y = np.where(lines[:, SIDE] == 0, (lines[:, POSITION], along), (along, lines[:, POSITION]))
        built = np.zeros(len(lines), bool)
        for node, with_subtree in build.built_by(self.stepper.step):
            cell = self._cell_of(node, frame)
            if cell.in_slice:
                box = cell_rectangle(frame, cell).adjusted(-1e-6, -1e-6, 1e-6, 1e-6)
                inside = (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
                built |= inside & (lines[:, DEPTH] >= node.depth if with_subtree else lines[:, DEPTH] == node.depth)
        if built.any():
            paint_split_lines(painter, frame, lines[built])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class StepMarksLayer(Layer):
    """The ball, the measured points and the best ones, over the points."""

    name = "step_marks"
    overlay = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stepper = Stepper.of(session)
        self.stepper.moved.connect(self.changed)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        walkthrough, moment = self.stepper.walkthrough, self.stepper.moment
        if isinstance(walkthrough, SearchWalkthrough):
            self._paint_search(painter, frame, walkthrough, moment)
        if moment.node and not is_bucket(moment.node):
            self._ring(painter, frame, moment.node.points)

    def _paint_search(self, painter: QPainter, frame: Frame, search: SearchWalkthrough, moment: Moment) -> None:
        theme, probe, size = frame.theme, frame.pixels_of(search.probe), len(search.data)
        if not math.isinf(moment.radius):
            paint_ball(painter, frame, search.probe, moment.radius, exponent(search.data.settings), search.axis_weights)
        mark_points(painter, frame, search.measured_points[: search.measured_by(self.stepper.step)], theme.muted, size)
        if moment.best:
            best = np.array([search.points[point] for _, point in moment.best])
            painter.setPen(pen(translucent(theme.text, 0.7), 1.4))
            painter.drawLines([QLineF(*line) for line in spokes(probe, frame.pixels_of(best), frame.viewport).tolist()])
            pixels = frame.pixels_of(best)
            draw_rings(painter, pixels[frame.viewport.contains(pixels)], marker_radius(size) + 3.5, theme.text, 2.2)
        if moment.measured is not None:
            point = search.points[moment.measured][np.newaxis]
            painter.setPen(pen(theme.warning, 2, Qt.PenStyle.DashLine))
            painter.drawLines(
                [QLineF(*line) for line in spokes(probe, frame.pixels_of(point), frame.viewport).tolist()]
            )
            self._ring(painter, frame, point)

    def _ring(self, painter: QPainter, frame: Frame, points: Floats) -> None:
        pixels, radius = frame.pixels_of(points), marker_radius(len(self.session.data)) + 7
        draw_rings(painter, pixels[frame.viewport.contains(pixels)], radius, GLOW, 3)
