"""Accuracy against k, with a curve for each metric. The panel and the exported picture both draw through this."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from kdgui.choices import METRICS
from kdgui.classify.report import Report
from kdgui.gui.drawing import pen, polygon
from kdgui.gui.theme import Theme, translucent
from kdgui.render.ticks import ticks

Choice = tuple[str, int]  # A metric and a k.

LIGHT_COLORS = ("#3563e9", "#d9730d", "#0f9478", "#a349c4")
DARK_COLORS = ("#7c9dff", "#f5a54a", "#45c9ab", "#d592ee")
LEAST_SPAN = 0.02
SWATCH = 16
LEAST_DOT_SPACING = 8
CENTERED, RIGHT = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def percent(share: float) -> str:
    """To one decimal, but never rounded up to a perfect score."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"


class Chart:
    """The geometry of the curves within a box."""

    def __init__(self, reports: Mapping[str, Report], box: QRectF, metrics: QFontMetrics) -> None:
        self.reports, self._line = reports, metrics.height()
        first = next(iter(reports.values()))
        self._baseline = first.baseline
        self._ks = min(min(each.ks) for each in reports.values()), max(max(each.ks) for each in reports.values())
        scores = [score for report in reports.values() for score in report.accuracy.values()]
        low, high = min(scores), max(scores)
        span = max(high - low, LEAST_SPAN)
        # A baseline far below would flatten the curves, so it is then drawn beyond a break in the axis.
        self._broken = low - self._baseline > 1.5 * span
        if not self._broken:
            low, high = min(low, self._baseline), max(high, self._baseline)
        margin = 0.1 * max(high - low, LEAST_SPAN)
        self._low, self._high = low - margin, high + margin

        self._legend, corner = {}, box.topLeft()
        for name in reports:
            width = SWATCH + metrics.horizontalAdvance(name.title()) + 9
            if corner.x() + width > box.right() + 9:
                corner = QPointF(box.left(), corner.y() + self._line)
            self._legend[name], corner = corner, corner + QPointF(width, 0)
        top_left = QPointF(box.left() + metrics.horizontalAdvance("99.5%") + 6, corner.y() + self._line + 6)
        self.plot = QRectF(top_left, box.bottomRight() - QPointF(2, self._line + 3))
        self._curves = self.plot.adjusted(8, 0, -8, -(self._line + 12) if self._broken else 0)

    def position_of(self, choice: Choice) -> QPointF:
        metric, k = choice
        return QPointF(self._x(k), self._y(self.reports[metric].accuracy[k]))

    def choice_at(self, position: QPointF, favoured: str) -> Choice | None:
        """The nearest k, on the nearest curve. Where curves coincide, the `favoured` metric wins."""
        if not self.plot.adjusted(-4, -4, 4, 4).contains(position):
            return None

        def remoteness(choice: Choice) -> tuple[float, float, bool]:
            offset = self.position_of(choice) - position
            return abs(offset.x()), abs(offset.y()), choice[0] != favoured

        return min(((metric, k) for metric, report in self.reports.items() for k in report.ks), key=remoteness)

    def paint(self, painter: QPainter, theme: Theme, chosen: Choice | None, hovered: Choice | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_axes(painter, theme)
        self._paint_baseline(painter, theme)
        for metric in sorted(self.reports, key=lambda name: chosen is not None and name == chosen[0]):
            self._paint_curve(painter, theme, metric, bold=chosen is None or metric == chosen[0])
        for choice, radius in ((chosen, 4.5), (hovered, 6)):
            if choice and choice[0] in self.reports and choice[1] in self.reports[choice[0]].accuracy:
                painter.setPen(pen(_color_of(choice[0], theme), 2.2))
                painter.setBrush(QColor(theme.canvas))
                painter.drawEllipse(self.position_of(choice), radius, radius)

    def _paint_axes(self, painter: QPainter, theme: Theme) -> None:
        plot, line, (least_k, most_k) = self.plot, self._line, self._ks
        painter.setPen(pen(theme.border))
        painter.setBrush(QColor(theme.canvas))
        painter.drawRect(QRectF(plot.toRect()).translated(0.5, 0.5))
        least_step = 100 * (self._high - self._low) * 1.4 * line / max(self._curves.height(), line)
        for value, text in ticks(100 * max(self._low, 0), 100 * min(self._high, 1), max(least_step, 0.1)):
            y = self._y(value / 100)
            painter.fillRect(QRectF(plot.left() + 1, round(y), plot.width() - 1, 1), QColor(theme.grid))
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(plot.left() - 104, y - line / 2, 100, line), RIGHT, f"{text}%")
        painter.setPen(QColor(theme.muted))
        painter.drawText(QRectF(plot.left() - 104, plot.bottom() + 3, 100, line), RIGHT, "k")
        least_step = max((most_k - least_k) * 36 / max(self._curves.width(), 36), 1)
        marks = [int(k) for k, _ in ticks(least_k, most_k, least_step) if self._x(k) - self._x(least_k) > 20]
        for k in [least_k, *marks]:
            painter.drawText(QRectF(self._x(k) - 50, plot.bottom() + 3, 100, line), CENTERED, str(k))

    def _paint_baseline(self, painter: QPainter, theme: Theme) -> None:
        plot = self.plot
        y = plot.bottom() - 6 if self._broken else self._y(self._baseline)
        painter.setPen(pen(theme.muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(plot.left() + 2, math.floor(y) + 0.5, plot.right() - 1, math.floor(y) + 0.5))
        painter.setPen(pen(theme.muted))
        top = y - self._line - 1 if y - self._line > plot.top() else y + 1
        text = f"Always the largest class: {percent(self._baseline)}"
        painter.drawText(QRectF(plot.left(), top, plot.width() - 5, self._line), RIGHT, text)
        if self._broken:
            for gap in (-2, 2):
                middle = QPointF(plot.left(), self._curves.bottom() + 9 + gap)
                painter.drawLine(middle + QPointF(-4, 2), middle + QPointF(4, -2))

    def _paint_curve(self, painter: QPainter, theme: Theme, metric: str, bold: bool) -> None:
        report, color = self.reports[metric], translucent(_color_of(metric, theme), 1 if bold else 0.7)
        corners = polygon(np.array([self.position_of((metric, k)).toTuple() for k in report.ks]))
        swatch = self._legend[metric] + QPointF(2, self._line / 2)
        painter.setPen(pen(color, 2.2 if bold else 1.3))
        painter.drawPolyline(corners)
        if len(report.ks) * LEAST_DOT_SPACING < self.plot.width():
            painter.setPen(pen(color, 4.6 if bold else 3))
            painter.drawPoints(corners)
        painter.setPen(pen(_color_of(metric, theme), 3))
        painter.drawLine(swatch, swatch + QPointF(SWATCH - 8, 0))
        painter.setPen(QColor(theme.text if bold else theme.muted))
        painter.drawText(self._legend[metric] + QPointF(SWATCH, painter.fontMetrics().ascent()), metric.title())

    def _x(self, k: float) -> float:
        least, most = self._ks
        return self._curves.left() + self._curves.width() * ((k - least) / (most - least) if most > least else 0.5)

    def _y(self, accuracy: float) -> float:
        return self._curves.bottom() - self._curves.height() * (accuracy - self._low) / (self._high - self._low)


def best_choice(reports: Mapping[str, Report], favoured: str = "") -> Choice:
    """The most accurate metric and k. Of equals, the `favoured` metric, and then the smallest k."""

    def merit(metric: str) -> tuple[float, bool, int]:
        report = reports[metric]
        return report.accuracy[report.best_k], metric == favoured, -report.best_k

    metric = max(reports, key=merit)
    return metric, reports[metric].best_k


def _color_of(metric: str, theme: Theme) -> str:
    return (DARK_COLORS if theme.dark else LIGHT_COLORS)[METRICS.index(metric)]
