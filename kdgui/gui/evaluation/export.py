"""The accuracy chart as a PNG or SVG file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from kdgui.classify.report import Report
from kdgui.gui.evaluation.chart import Chart, best_choice, percent
from kdgui.gui.pictures import ensure_application, write_picture
from kdgui.gui.theme import LIGHT, Theme

SIZE = QSize(720, 440)
MARGIN = 18
TITLE_HEIGHT = 28
SHARPNESS = 2.0


def plot_to_file(reports: Mapping[str, Report], path: Path | str, theme: Theme = LIGHT) -> None:
    """Draw a curve for each metric's report into a .png or .svg file. It needs no display."""
    metric, k = best = best_choice(reports)
    title = f"Accuracy against k. Best: {percent(reports[metric].accuracy[k])} at k = {k:,}, {metric.title()}"

    def paint(painter: QPainter) -> None:
        page = QRectF(0, 0, SIZE.width(), SIZE.height())
        painter.fillRect(page, QColor(theme.canvas))
        box = page.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        Chart(reports, box.adjusted(0, TITLE_HEIGHT, 0, 0), painter.fontMetrics()).paint(painter, theme, best)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignTop, title)

    ensure_application()
    write_picture(Path(path), SIZE, paint, SHARPNESS)
