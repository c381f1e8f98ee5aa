"""Rings the points that the evaluation classifies wrongly."""

from PySide6.QtGui import QPainter

from kdgui.classify.report import Report
from kdgui.gui.evaluation.evaluator import Evaluator
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.layers.selection import mark_points
from kdgui.gui.session import Session
from kdgui.index.layout import Floats

JOB = "mistakes"
RED, RED_ON_DARK = "#e01b24", "#ff6b6b"


class MistakesLayer(Layer):
    name = "mistakes"
    title = "Mistakes"
    tip = "Ring the points that the evaluation classifies wrongly"
    shown_at_first = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.evaluator = Evaluator(session)
        self.points: Floats | None = None
        self._source: tuple[Report | None, int] = (None, 0)
        self.evaluator.changed.connect(self._look_up)
        session.display_changed.connect(lambda: self.evaluator.watch(self.name, self.is_shown(session)))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        points, evaluator, data = self.points, self.evaluator, self.session.data
        if points is None and frame.exporting and evaluator.k > 0:
            report = evaluator.report or evaluator.method.evaluate(data, data.settings.metric)
            points = evaluator.tested.points_of(report.misclassified(evaluator.k))
        if points is not None:
            mark_points(painter, frame, points, RED_ON_DARK if frame.theme.dark else RED, len(data))

    def _look_up(self) -> None:
        evaluator = self.evaluator
        report, k, tested = evaluator.report if self.is_shown(self.session) else None, evaluator.k, evaluator.tested
        if (report, k) != self._source:
            self._source = report, k
            self._show(None)
            self.session.jobs.cancel(JOB)
            if report:
                self.session.jobs.start(JOB, lambda: tested.points_of(report.misclassified(k)), self._show)

    def _show(self, points: Floats | None) -> None:
        if points is not self.points:
            self.points = points
            self.changed.emit()


class HeldOutLayer(Layer):
    """The points behind a cell of the matrix, where they belong to a test set and so cannot be selected."""

    name = "held_out"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.points: Floats | None = None
        session.data_changed.connect(lambda: self.show(None))

    def show(self, points: Floats | None) -> None:
        if points is not self.points:
            self.points = points
            self.changed.emit()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if self.points is not None:
            mark_points(painter, frame, self.points, frame.theme.text, len(self.session.data))
