"""Asks the tree for the points within a radius or a box, and counts them by class."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from kdgui.dataset.dataset import Dataset
from kdgui.gui.drawing import Row, box_rectangle, card_size, draw_card, pen
from kdgui.gui.layers.base import Frame
from kdgui.gui.layers.neighbors import paint_ball
from kdgui.gui.layers.selection import mark_points
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.gui.tools.base import Pointer, Tool
from kdgui.gui.verdict import exponent
from kdgui.gui.widgets import combo_box, label
from kdgui.index.layout import Floats, Ints
from kdgui.render.outlines import length
from kdgui.render.ticks import count_text, number_text

MOST_CLASS_ROWS = 12


@dataclass(frozen=True)
class Catch:
    """The answer to one range query."""

    ids: Ints
    points: Floats
    rows: list[Row]

    @classmethod
    def of(cls, data: Dataset, ids: Ints, where: str) -> "Catch":
        counts = np.bincount(data.state.class_of_tag[data.tree.tags_of(ids)], minlength=len(data.classes))
        largest = [index for index in np.argsort(-counts, kind="stable") if counts[index]]
        rows: list[Row] = [(None, f"{count_text(len(ids), 'point')} {where}")]
        rows += [(data.label_classes[i], f"{data.classes[i]}: {counts[i]:,}") for i in largest[:MOST_CLASS_ROWS]]
        if len(largest) > MOST_CLASS_ROWS:
            rows.append((None, f"and {counts[largest[MOST_CLASS_ROWS:]].sum():,} of other classes"))
        return cls(ids, data.points_of(ids), rows)


class RangeTool(Tool):
    name = "range"
    title = "Range"
    hint = "Drag from a centre or a corner to count the points in range"
    shortcut = "R"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        shapes = [("Radius", "radius"), ("Box", "box")]
        tip = "A ball of the current metric in all features, or a box on the two axes"
        self.shape = combo_box(shapes, tip, lambda shape: self._ask())
        self.catch: Catch | None = None
        self._ends: tuple[Floats, Floats] | None = None
        self._ball: tuple[float, float, Floats] | None = None
        session.data_changed.connect(self._ask)
        session.view.plane_changed.connect(self.cancel)

    def options(self) -> list[QWidget]:
        return [label("Shape"), self.shape]

    def press(self, pointer: Pointer) -> None:
        self.cancel()
        self._start = pointer.point

    def drag(self, pointer: Pointer) -> None:
        self._ends = (self._start, pointer.point)
        self._ask()

    def cancel(self) -> None:
        self.session.jobs.cancel("range")
        self._ends = self._ball = self.catch = None

    put_away = cancel

    def paint(self, painter: QPainter, frame: Frame, pointer: Pointer | None) -> None:
        if self._ends is None:
            return
        if self._ball:
            paint_ball(painter, frame, self._ends[0], *self._ball)
        else:
            painter.setPen(pen(translucent(frame.theme.text, 0.75), 1.4))
            painter.setBrush(translucent(frame.theme.text, 0.05))
            painter.drawRect(box_rectangle(frame.viewport, *frame.plane.project_box(*self._box(self._ends))))
        if self.catch:
            mark_points(painter, frame, self.catch.points, frame.theme.text, len(self.session.data))
            left = frame.viewport.width - card_size(painter, self.catch.rows).width() - 8.5
            draw_card(painter, QPointF(left, 38.5 if frame.plane.hidden else 8.5), self.catch.rows, frame.theme)

    def _box(self, ends: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        low, high, hidden = np.minimum(*ends), np.maximum(*ends), self.session.view.plane.hidden
        low[hidden], high[hidden] = -np.inf, np.inf
        return low, high

    def _ask(self) -> None:
        if self._ends is None:
            return
        data, (center, edge), box = self.session.data, self._ends, self._box(self._ends)
        p, weights = exponent(data.settings), data.axis_weights()
        radius = length((edge - center) * weights, p)
        self._ball = ball = (radius, p, weights) if self.shape.currentData() == "radius" else None

        def query() -> Catch:
            if ball is None:
                return Catch.of(data, data.tree.query_box(*box), "in the box")
            ids = data.tree.query_radius(center, radius, data.settings.metric, data.settings.p, weights)
            return Catch.of(data, ids, f"within {number_text(radius, 4)}")

        self.session.compute("range", "Counting", query, self._show)

    def _show(self, catch: Catch) -> None:
        self.catch = catch
        self.changed.emit()
