"""The tree's splits: tinted by axis, and thinner and fainter with depth."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.theme import translucent
from kdgui.index.layout import Floats
from kdgui.render.splits import DEPTH, POSITION, SIDE, START, STOP, split_lines

FEW_POINTS = 1_500
LEAST_CELL_AMONG_FEW = 3
LEAST_CELL_AMONG_MANY = 24  # Any finer, and the lines would hide the points.
STYLES = [(3.0, 0.85), (2.0, 0.8), (2.0, 0.6), (1.0, 0.75), (1.0, 0.6), (1.0, 0.48), (1.0, 0.38), (1.0, 0.3)]


class SplitsLayer(Layer):
    name = "splits"
    title = "Splits"
    tip = "Show the line that each node of the tree draws through its cell"
    shortcut = "Ctrl+2"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        version, depth = self.session.data.tree.version, self.session.display.split_depth
        levels = version.depth if depth is None else depth
        lines = split_lines(version, frame.plane, frame.viewport, levels, least_cell(version.size))
        if len(lines):
            paint_split_lines(painter, frame, lines)


def least_cell(points: int) -> int:
    """The size in pixels of the smallest cell whose split is drawn."""
    return LEAST_CELL_AMONG_FEW if points <= FEW_POINTS else LEAST_CELL_AMONG_MANY


def paint_split_lines(painter: QPainter, frame: Frame, lines: Floats) -> None:
    """Fill each line as a rectangle of whole device pixels, which is both crisp and quick."""
    # The shallowest split in sight is the boldest, so that zooming in brings out the structure there.
    levels = np.minimum(lines[:, DEPTH] - lines[:, DEPTH].min(), len(STYLES) - 1).astype(int)
    widths = np.maximum(np.round(np.array(STYLES)[levels, 0] * frame.ratio), 1)
    position, start, stop = lines[:, [POSITION, START, STOP]].T * frame.ratio
    start, stop = np.round(start), np.round(stop)
    upright = np.column_stack([np.round(position - widths / 2), start, widths, stop - start]) / frame.ratio
    rectangles = np.where(lines[:, [SIDE]] == 0, upright, upright[:, [1, 0, 3, 2]])
    groups = 2 * levels + lines[:, SIDE].astype(int)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for group in sorted(set(groups.tolist()), reverse=True):
        painter.setBrush(translucent(frame.theme.axis_colors[group % 2], STYLES[group // 2][1]))
        painter.drawRects([QRectF(*row) for row in rectangles[groups == group].tolist()])
