"""The share of the vote that each class got, as bars."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kdgui.dataset.classes import LabelClass
from kdgui.gui.drawing import draw_marker
from kdgui.gui.session import Session

BAR_ROW = 20
MOST_BARS = 4
NAME_SHARE = 0.36
FIGURE_WIDTH = 74


class VoteBars(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.bars: list[tuple[LabelClass, float, int]] = []  # Each class with its share and its number of neighbours.

    def refresh(self) -> None:
        verdict, self.bars = self._session.verdict, []
        if verdict:
            classes, shares = verdict.data.label_classes, verdict.result.probabilities
            members = np.bincount(verdict.result.neighbor_classes, minlength=len(classes))
            # The leaders are kept in the list's order, so that bars do not trade places during a drag.
            is_loser = np.arange(len(classes)) != verdict.result.class_indexes
            leaders = sorted(np.lexsort((is_loser, -shares))[:MOST_BARS])
            self.bars = [(classes[index], float(shares[index]), int(members[index])) for index in leaders]
        self.setFixedHeight(BAR_ROW * len(self.bars))
        self.setAccessibleName(", ".join(f"{entry.name} {share:.0%}" for entry, share, _ in self.bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, align = self._session.theme, Qt.AlignmentFlag
        left = NAME_SHARE * self.width()
        length = self.width() - left - FIGURE_WIDTH
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (entry, share, members) in enumerate(self.bars):
                row = QRectF(16, number * BAR_ROW, self.width() - 16, BAR_ROW)
                draw_marker(painter, QPointF(6, row.center().y()), entry, 4.2)
                for color, fraction in ((theme.hover, 1.0), (entry.color, share)):
                    painter.setBrush(QColor(color))
                    painter.drawRoundedRect(QRectF(left, row.center().y() - 4, fraction * length, 8), 4, 4)
                painter.setPen(QColor(theme.text if members else theme.muted))
                name = self.fontMetrics().elidedText(entry.name, Qt.TextElideMode.ElideRight, int(left) - 20)
                painter.drawText(row, align.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
                painter.drawText(row, align.AlignVCenter | align.AlignRight, f"{members:,} · {share:.0%}")
