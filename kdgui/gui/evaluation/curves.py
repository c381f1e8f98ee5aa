"""The accuracy chart as a widget, on which a click or the arrow keys choose a metric and a k."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kdgui.classify.report import Report
from kdgui.gui.drawing import Row, card_size, draw_card
from kdgui.gui.evaluation.chart import Chart, Choice, percent
from kdgui.gui.session import Session
from kdgui.gui.widgets import ARROWS

STALE_OPACITY = 0.15


class Curves(QWidget):
    picked = Signal(str, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.reports: Mapping[str, Report] = {}
        self.chosen: Choice = ("", 0)
        self.hovered: Choice | None = None
        self.setMinimumHeight(130)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Accuracy against k")

    @property
    def chart(self) -> Chart:
        return Chart(self.reports, QRectF(self.rect()), self.fontMetrics())

    def show_reports(self, reports: Mapping[str, Report], chosen: Choice) -> None:
        self.reports, self.chosen, self.hovered = reports, chosen, None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.reports:
            return
        chart, theme = self.chart, self._session.theme
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else STALE_OPACITY)
            chart.paint(painter, theme, self.chosen, self.hovered)
            if self.hovered:
                metric, k = self.hovered
                rows: list[Row] = [(None, f"k = {k:,}, {metric.title()}: {percent(self.reports[metric].accuracy[k])}")]
                size, at = card_size(painter, rows), chart.position_of(self.hovered)
                left = min(max(at.x() - size.width() / 2, 1), self.width() - size.width() - 1)
                top = at.y() - size.height() - 10 if at.y() > size.height() + 10 else at.y() + 10
                draw_card(painter, QPointF(left, top), rows, theme)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered = self.chart.choice_at(event.position(), self.chosen[0]) if self.reports else None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.hovered and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(*self.hovered)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        metric, k = self.chosen
        if event.key() not in ARROWS or metric not in self.reports:
            super().keyPressEvent(event)
            return
        (right, down), metrics, ks = ARROWS[event.key()], list(self.reports), self.reports[metric].ks
        place = min(max(ks.index(k) + right, 0), len(ks) - 1)
        self.picked.emit(metrics[(metrics.index(metric) + down) % len(metrics)], ks[place])
