"""The confusion matrix, with each class's recall beside it and its precision below."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from kdgui.classify.report import Report
from kdgui.dataset.classes import LabelClass
from kdgui.gui.drawing import draw_marker, pen
from kdgui.gui.evaluation.chart import CENTERED, RIGHT, percent
from kdgui.gui.evaluation.curves import STALE_OPACITY
from kdgui.gui.session import Session
from kdgui.gui.theme import translucent
from kdgui.gui.widgets import ARROWS, plain_tip
from kdgui.render.ticks import count_text

MOST_CLASSES = 100
FEW_CLASSES = 4
MOST_ROW_HEIGHT, LEAST_ROW_HEIGHT = 32, 17
MARKER_WIDTH = 14
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

Cell = tuple[int, int]  # The indexes of the true and of the predicted class.


class Matrix(QWidget):
    picked = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.classes: Sequence[LabelClass] = ()
        self.counts = np.zeros((0, 0), np.int64)
        self.current: Cell | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Confusion matrix")

    def show_report(self, report: Report | None, k: int, classes: Sequence[LabelClass]) -> None:
        self.classes, self.current = classes if report else (), None
        self.counts = np.zeros((0, 0), np.int64)
        if report and len(classes) <= MOST_CLASSES:
            self.counts, self._recall, self._precision = report.confusion(k), report.recall(k), report.precision(k)
        size, line = len(self.counts), self.fontMetrics().height()
        rows = size * MOST_ROW_HEIGHT if size <= FEW_CLASSES else min(size, 11) * LEAST_ROW_HEIGHT
        self.setFixedHeight(rows + 3 * line + 6)
        self.update()

    def box_of(self, row: int, column: int) -> QRectF:
        grid, size = self._grid(), len(self.counts)
        width, height = grid.width() / size, grid.height() / size
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)

    def describe(self, row: int, column: int) -> str:
        truth, predicted = self.classes[row].name, self.classes[column].name
        return f"{count_text(int(self.counts[row, column]), 'point')} of “{truth}” classified as “{predicted}”."

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else STALE_OPACITY)
            if len(self.counts):
                self._paint_titles(painter)
                if len(self.counts) > FEW_CLASSES:
                    font = painter.font()
                    font.setPointSizeF(0.84 * font.pointSizeF())
                    painter.setFont(font)
                self._paint_cells(painter)
                self._paint_margins(painter)
            elif self.classes:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), CENTERED, f"No matrix for more than {MOST_CLASSES} classes.")

    def _paint_titles(self, painter: QPainter) -> None:
        grid, line, few = self._grid(), self.fontMetrics().height(), len(self.counts) <= FEW_CLASSES
        painter.setPen(QColor(self._session.theme.muted))
        painter.drawText(QRectF(grid.left(), 0, grid.width(), line), CENTERED, "Classified as")
        painter.drawText(QRectF(0, line, grid.left(), line), LEFT, "True")
        painter.drawText(QRectF(0, line if few else 0, self.width(), line), RIGHT, "Recall")
        painter.drawText(QRectF(0, grid.bottom() + 2, grid.left(), line), LEFT, "Precision" if few else "Prec.")

    def _paint_cells(self, painter: QPainter) -> None:
        theme = self._session.theme
        painter.setPen(pen(theme.border))
        painter.setBrush(QColor(theme.canvas))
        painter.drawRect(QRectF(self._grid().toRect()).translated(0.5, 0.5))
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        for row, column in np.argwhere((self.counts > 0) | (len(self.counts) <= FEW_CLASSES)).tolist():
            box, count = self.box_of(row, column), int(self.counts[row, column])
            if count:
                hue = theme.accent if row == column else theme.warning
                tint = translucent(hue, 0.18 + 0.3 * shares[row, column] ** 0.5)
                painter.fillRect(box.adjusted(1, 1, -0.5, -0.5), tint)
            painter.setPen(QColor(theme.text if count else theme.muted))
            _write_first_that_fits(painter, box, [f"{count:,}", *([f"{count / 1000:.0f}k"] if count > 999 else [])])
        if self.current:
            painter.setPen(pen(theme.text, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.box_of(*self.current).adjusted(1, 1, -0.5, -0.5))

    def _paint_margins(self, painter: QPainter) -> None:
        theme, grid, line, metrics = (
            self._session.theme,
            self._grid(),
            self.fontMetrics().height(),
            painter.fontMetrics(),
        )
        for index, entry in enumerate(self.classes):
            box, name = self.box_of(index, index), " ".join(entry.name.split())
            beside = QRectF(MARKER_WIDTH, box.top(), grid.left() - MARKER_WIDTH - 3, box.height())
            above = QRectF(box.left(), line, box.width(), line)
            radius = min(4, box.height() / 2.6)
            draw_marker(painter, QPointF(5, box.center().y()), entry, radius)
            painter.setPen(QColor(theme.text))
            shortened = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, int(beside.width()))
            _write_first_that_fits(painter, beside, [name, shortened], LEFT)
            if not _write_first_that_fits(painter, above, [name]):
                draw_marker(painter, above.center(), entry, radius)
            painter.setPen(QColor(theme.muted))
            recall = QRectF(grid.right(), box.top(), self.width() - grid.right(), box.height())
            precision = QRectF(box.left(), grid.bottom() + 2, box.width(), line)
            _write_first_that_fits(painter, recall, _forms(self._recall[index], self.counts[index].any()), RIGHT)
            forms = _forms(self._precision[index], self.counts[:, index].any())
            _write_first_that_fits(painter, precision, forms if len(self.counts) <= FEW_CLASSES else forms[-1:])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self._pick(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and len(self.counts):
            (right, down), size = ARROWS[event.key()], len(self.counts)
            self._pick(((self.current[0] + down) % size, (self.current[1] + right) % size) if self.current else (0, 0))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            cell = self._cell_at(QPointF(event.pos())) if self.isEnabled() else None
            QToolTip.showText(event.globalPos(), plain_tip(self.describe(*cell)) if cell else "", self)
            return True
        return super().event(event)

    def _pick(self, cell: Cell) -> None:
        self.current = cell
        self.update()
        self.picked.emit(*cell)

    def _cell_at(self, position: QPointF) -> Cell | None:
        if not len(self.counts):
            return None
        first = self.box_of(0, 0)
        row, column = (position.y() - first.top()) // first.height(), (position.x() - first.left()) // first.width()
        return (int(row), int(column)) if 0 <= min(row, column) <= max(row, column) < len(self.counts) else None

    def _grid(self) -> QRectF:
        metrics, few = self.fontMetrics(), len(self.counts) <= FEW_CLASSES
        names = max(metrics.horizontalAdvance(entry.name) for entry in self.classes) + MARKER_WIDTH + 6
        left = max(
            min(names, self.width() * (0.28 if few else 0.2)),
            metrics.horizontalAdvance("Precision " if few else "Prec."),
        )
        right = metrics.horizontalAdvance("99.5% " if few else "100%")
        return QRectF(self.rect()).adjusted(left, 2 * metrics.height() + 2, -right - 2, -metrics.height() - 3)


def _forms(share: float, defined: object) -> list[str]:
    whole = int(100 * share + 1e-9)  # Rounded down, so that 100 means no mistake.
    return [percent(share), f"{whole}%", str(whole)] if defined else ["–"]


def _write_first_that_fits(
    painter: QPainter, box: QRectF, texts: list[str], align: Qt.AlignmentFlag = CENTERED
) -> bool:
    metrics = painter.fontMetrics()
    for text in texts:
        if metrics.horizontalAdvance(text) <= box.width() - 1 and metrics.ascent() <= box.height():
            painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)
            return True
    return False
