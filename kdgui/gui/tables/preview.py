"""The table as it was read, with each column's role in its heading, and the list of rows that will be skipped."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from kdgui.gui.tables.plan import Plan
from kdgui.gui.theme import Theme
from kdgui.gui.widgets import ROW_HEIGHT, plain_tip
from kdgui.tables.table import LINE, Role, cells_of

ROLE_TITLES: dict[Role, str] = {"feature": "Feature", "label": "Label", "name": "Name", "ignore": "Ignore"}
MOST_ROWS = 100_000  # Qt's headers spend memory and time on every row.
PADDING = 6

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Data = Qt.ItemDataRole


class FrameModel(QAbstractTableModel):
    """Shows a frame, fetching only the cells in view."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.frame = pl.DataFrame()
        self.headings: Sequence[str] = ()

    def show(self, frame: pl.DataFrame, headings: Sequence[str]) -> None:
        self.beginResetModel()
        self.frame, self.headings = frame.head(MOST_ROWS), headings
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.frame)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if role != Data.DisplayRole:
            return None
        cell = self.frame.item(index.row(), index.column())
        return "" if cell is None else " ".join(str(cell)[:200].split())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        return self.headings[section] if role == Data.DisplayRole and orientation == Qt.Orientation.Horizontal else None


class PreviewModel(FrameModel):
    """Greys out the columns that are left out, and marks the rows that are."""

    def __init__(self, parent: QTableView, theme: Theme) -> None:
        super().__init__(parent)
        self.theme = theme
        self.plan: Plan | None = None
        self._skipped = np.empty(0, bool)

    def set_plan(self, plan: Plan) -> None:
        same_table = self.plan is not None and self.plan.loaded is plan.loaded
        self.plan = plan
        lines = plan.loaded.rows[LINE].head(MOST_ROWS).to_numpy() if plan.loaded else np.empty(0)
        self._skipped = np.isin(lines, plan.found.skipped.frame[LINE].head(MOST_ROWS).to_numpy() if plan.found else [])
        if plan.loaded is None:
            self.show(pl.DataFrame(), ())
        elif not same_table:
            self.show(plan.loaded.rows, plan.loaded.table.columns)

    def role_of(self, column: int) -> Role:
        return self.plan.roles.of(column) if self.plan and self.plan.roles else "ignore"

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if role == Data.ForegroundRole and self._skipped[index.row()]:
            return QColor(self.theme.warning)
        if role == Data.ForegroundRole and self.role_of(index.column()) == "ignore":
            return QColor(self.theme.muted)
        if role == Data.FontRole and self._skipped[index.row()]:
            font = QFont()
            font.setStrikeOut(True)
            return font
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.frame[LINE][section]) if role == Data.DisplayRole else None
        if role == Data.ToolTipRole:
            reason = self.plan.roles.reasons.get(section) if self.plan and self.plan.roles else None
            why = f" is left out: {reason}" if reason else ""
            return plain_tip(f"{self.headings[section]}{why}. Click to change its role.")
        return super().headerData(section, orientation, role)


class RoleHeader(QHeaderView):
    """Each section shows the column's name, and below it its role as a drop-down."""

    def __init__(self, model: PreviewModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionsClickable(True)

    def sectionSizeFromContents(self, column: int) -> QSize:
        metrics = self.fontMetrics()
        width = max(metrics.horizontalAdvance(text) for text in (self._model.headings[column][:30], "Feature ▾    "))
        return QSize(width + 3 * PADDING, 2 * ROW_HEIGHT + PADDING)

    def paintSection(self, painter: QPainter, box: QRect, column: int) -> None:
        theme, role = self._model.theme, self._model.role_of(column)
        painter.fillRect(box, self.palette().window())
        line = QRect(box.left() + PADDING - 2, box.top() + 1, box.width() - PADDING, ROW_HEIGHT)
        name = self.fontMetrics().elidedText(self._model.headings[column], Qt.TextElideMode.ElideRight, line.width())
        painter.setPen(QColor(theme.muted if role == "ignore" else theme.text))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)

        title = f"{ROLE_TITLES[role]} ▾"
        chip = QRect(line.left() - 1, line.bottom() + 1, self.fontMetrics().horizontalAdvance(title) + 2 * PADDING, 21)
        fill = QColor(theme.accent if role in ("feature", "label") else theme.muted)
        fill.setAlpha({"label": 255, "ignore": 0}.get(role, 55))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.border) if role == "ignore" else Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(chip, 5, 5)
        painter.setPen(QColor({"label": theme.on_accent, "ignore": theme.muted}.get(role, theme.text)))
        painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, title)


class Preview(QTableView):
    """A click on a heading offers the roles. So does the menu key, and a role's first letter sets it."""

    role_chosen = Signal(list, str)  # Columns, and their new role.

    def __init__(self, theme: Theme, roles: Sequence[Role]) -> None:
        super().__init__()
        self._roles = roles
        self.rows = PreviewModel(self, theme)
        self.setHorizontalHeader(RoleHeader(self.rows))
        self.setModel(self.rows)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Preview")
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setSectionsClickable(False)
        self.horizontalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().sectionPressed.disconnect()  # Selecting a column would visit each of its rows.
        self.horizontalHeader().sectionClicked.connect(self._offer_roles)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda: self._offer_roles(self.currentIndex().column()))
        self.rows.modelReset.connect(self._fit_columns)

    def set_plan(self, plan: Plan) -> None:
        self.rows.set_plan(plan)
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        role = next((role for role in self._roles if role[0] == event.text().lower()), None)
        if role and self.currentIndex().isValid():
            self.role_chosen.emit(self._columns_with(self.currentIndex().column()), role)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would look through every row for what was typed."""

    def _fit_columns(self) -> None:
        head = cells_of(self.rows.frame).head(20) if self.rows.headings else pl.DataFrame()
        for column, cells in enumerate(head):
            longest = max((str(cell)[:24] for cell in cells), key=len)
            width = self.fontMetrics().horizontalAdvance(longest) + 3 * PADDING
            self.setColumnWidth(column, max(width, self.horizontalHeader().sectionSizeHint(column)))

    def _columns_with(self, column: int) -> list[int]:
        """A column, followed by the others that are selected if it is among them."""
        spans = self.selectionModel().selection()
        selected = {each for span in spans for each in range(span.left(), span.right() + 1)}  # type: ignore[attr-defined]
        return [column, *sorted(selected - {column})] if column in selected else [column]

    def _offer_roles(self, column: int) -> None:
        if column < 0:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role in self._roles:
            action = menu.addAction(f"&{ROLE_TITLES[role]}")
            action.setCheckable(True)
            action.setChecked(role == self.rows.role_of(column))
            action.triggered.connect(lambda _=False, role=role: self.role_chosen.emit(self._columns_with(column), role))
        header = self.horizontalHeader()
        menu.popup(header.mapToGlobal(QPoint(header.sectionViewportPosition(column), header.height())))
