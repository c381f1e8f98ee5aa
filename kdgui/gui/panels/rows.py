"""A table model that asks a function for each cell, so that only the rows in sight cost anything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon, QPalette

from kdgui.gui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[int], str]
    icon: Callable[[int], QIcon] | None = None
    edit: Callable[[int, str], object] | None = None
    numeric: bool = False
    muted: bool = False
    exact: Callable[[int], str] | None = None  # What an editor starts from, where `text` is rounded.


class RowsModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], parent: QObject) -> None:
        super().__init__(parent)
        self._columns = columns
        self._rows = 0

    def show_rows(self, count: int) -> None:
        """Read every cell afresh. An open editor and the selection survive if the count is the same."""
        if count != self._rows:
            self.beginResetModel()
            self._rows = count
            self.endResetModel()
        elif count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(self._columns) - 1))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self._columns[section])
        return self._columns[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        # Views ask for seven roles a cell on every paint, so the roles are compared as plain numbers.
        if role not in _ROLES:
            return None
        return _ROLES[role](self._columns[index.column()], index.row())

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self._columns[index.column()].edit else _FIXED

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        column = self._columns[index.column()]
        if column.edit and value != (column.exact or column.text)(index.row()):
            column.edit(index.row(), value)
        return True


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (
        Qt.AlignmentFlag.AlignRight if column.numeric else Qt.AlignmentFlag.AlignLeft
    )


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_ROLES: dict[int, Callable[[Column, int], Any]] = {
    Qt.ItemDataRole.DisplayRole.value: lambda column, row: column.text(row),
    Qt.ItemDataRole.EditRole.value: lambda column, row: (column.exact or column.text)(row),
    Qt.ItemDataRole.ToolTipRole.value: lambda column, row: plain_tip(column.text(row)),
    Qt.ItemDataRole.DecorationRole.value: lambda column, row: column.icon(row) if column.icon else None,
    Qt.ItemDataRole.ForegroundRole.value: lambda column, row: QPalette().placeholderText() if column.muted else None,
    Qt.ItemDataRole.TextAlignmentRole.value: lambda column, row: _alignment(column),
}
