"""The classes, with their markers and counts."""

from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QHeaderView

from kdgui.gui import dialogs
from kdgui.gui.drawing import marker_icon
from kdgui.gui.panels.base import LEFT, Panel
from kdgui.gui.panels.rows import Column, RowsModel
from kdgui.gui.widgets import compact_table

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

CLASS_KEYS = 9
KEY, NAME, COUNT = range(3)


class ClassesPanel(Panel):
    name = "classes"
    title = "Classes"
    tip = "The classes and their counts"
    area = LEFT

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._state = self.session.data.state
        columns = [
            Column("Key", lambda row: str(row + 1) if row < CLASS_KEYS else "", muted=True),
            Column("Class", self._name, lambda row: marker_icon(self._state.classes[row]), self._rename),
            Column("Points", lambda row: f"{self._state.counts[row]:,}", numeric=True),
        ]
        self.model = RowsModel(columns, self)
        self.table = compact_table()
        self.table.setModel(self.model)
        self.table.setAccessibleName("Classes")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        header = self.table.horizontalHeader()
        header.hide()
        header.setMinimumSectionSize(10)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(KEY, 20)
        self.table.selectionModel().currentRowChanged.connect(self._choose)

        buttons = QHBoxLayout()
        buttons.setSpacing(2)
        for action in ("add_class", "rename_class", "recolor_class", "delete_class"):
            buttons.addWidget(window.commands.button(action))
        buttons.addStretch()
        self.body.addWidget(self.table)
        self.body.addLayout(buttons)
        self.body.setContentsMargins(10, 6, 10, 3)
        self.body.setSpacing(3)
        self.follow(self.session.data_changed, self.session.class_changed)

    def sizeHint(self) -> QSize:
        return QSize(210, 170)

    def refresh(self) -> None:
        self._state, current = self.session.data.state, self.session.current_class
        widest = f"{max(self._state.counts, default=0):,}"
        self.model.show_rows(len(self._state.classes))
        self.table.setColumnWidth(COUNT, self.fontMetrics().horizontalAdvance(widest) + 14)
        if current and (row := self._state.classes.index(current)) != self.table.currentIndex().row():
            self.table.setCurrentIndex(self.model.index(row, NAME))

    def add(self) -> None:
        session = self.session
        names = (f"Class {number}" for number in count(len(session.data.classes) + 1))
        name = next(name for name in names if name not in session.data.classes)
        if session.edit(lambda dataset: dataset.add_class(name)):
            session.choose_class(session.data.classes.index(name))

    def start_renaming(self) -> None:
        self.main.docks.reveal(self.name)
        self.table.edit(self.model.index(self.table.currentIndex().row(), NAME))

    def recolor(self) -> None:
        entry = self.session.current_class
        if entry and (color := dialogs.choose_color(self, entry.color)):
            self.session.edit(lambda dataset: dataset.recolor_class(entry.name, color))

    def delete(self) -> None:
        session, name = self.session, self.session.current_label
        points = session.data.counts[name]
        if session.edit(lambda dataset: dataset.remove_class(name), "Deleting the class", points):
            session.said.emit(f"Deleting “{name}” removes its points too. Undo brings them back.")

    def _name(self, row: int) -> str:
        return self._state.classes[row].name

    def _rename(self, row: int, name: str) -> None:
        old = self._name(row)
        self.session.edit(lambda dataset: dataset.rename_class(old, name.strip()))

    def _choose(self, index: QModelIndex) -> None:
        self.session.choose_class(index.row())
