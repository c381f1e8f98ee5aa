"""The points as a table that can be edited, copied and pasted into."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit

from kdgui.dataset.classes import LabelClass
from kdgui.dataset.dataset import Dataset
from kdgui.explain.outline import exact_text
from kdgui.gui.drawing import marker_icon
from kdgui.gui.panels.base import Panel
from kdgui.gui.panels.rows import Column, RowsModel
from kdgui.gui.teaching.pasting import add_from_text
from kdgui.gui.widgets import compact_table, label, parse_coordinate, push_button, row_of
from kdgui.index.layout import Floats, Ints
from kdgui.render.ticks import count_text, number_text

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

MOST_SELECTED_RUNS = 300  # Qt's selections slow down with the square of this.
NAME_WIDTH, CLASS_WIDTH, LEAST_WIDTH, MOST_WIDTH = 56, 92, 62, 130


@dataclass(frozen=True)
class Listing:
    """A snapshot's points in id order: all, or those that it still has of `only`."""

    data: Dataset
    only: Ints | None
    ids: Ints
    points: Floats
    class_indexes: Ints

    @classmethod
    def of(cls, data: Dataset, only: Ints | None) -> "Listing":
        rows = slice(None) if only is None else np.isin(data.ids, only)
        return cls(data, only, data.ids[rows], data.points[rows], data.class_indexes[rows])

    def name_at(self, row: int) -> str:
        return self.data.names_of(self.ids[row : row + 1])[0]

    def class_at(self, row: int) -> LabelClass:
        return self.data.label_classes[self.class_indexes[row]]


class PointsPanel(Panel):
    name = "points"
    title = "Points"
    tip = "The points as a table that can be edited and pasted into"

    _listing: Listing

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._features: tuple[str, ...] = ()
        self._syncing = False
        self._only: Ints | None = None
        self._awaited: tuple[object, object] = (None, None)
        self.entry = QLineEdit(placeholderText="Type points: (2,3), (5,4)")
        self.entry.setToolTip("A name may come before each point and a class after it: A(2,3) red")
        self.entry.setAccessibleName("New points")
        self.entry.setMaxLength(2**31 - 1)
        self.add = push_button("Add", "Add the typed points (Enter)", self._add_typed)
        self.entry.returnPressed.connect(self._add_typed)
        self.problem = label(role="warning", wrap=True)
        self.problem.hide()
        self.entry.textEdited.connect(self.problem.hide)
        self.table = compact_table()
        self.table.setAccessibleName("Points")
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.installEventFilter(self)
        self.rows = RowsModel([], self)
        self.count = label(role="muted")
        self.only_selected = QCheckBox("List only the selected points")
        self.only_selected.setToolTip("For looking through a selection, such as a cell of the confusion matrix")
        self.only_selected.clicked.connect(self.refresh)

        self.body.addLayout(row_of(self.entry, self.add))
        self.body.addWidget(self.problem)
        self.body.addWidget(self.table, stretch=1)
        self.body.addWidget(self.only_selected)
        self.body.addLayout(row_of(self.count, *map(window.commands.push_button, ("copy_points", "paste_points"))))
        self.follow(self.session.data_changed, self.session.selection_changed)
        self.session.replacing.connect(self._empty)

    def start_typing(self) -> None:
        self.main.docks.reveal(self.name)
        self.entry.setFocus()

    def refresh(self) -> None:
        self._choose_rows()
        data, only = self.session.data, self._only
        self.count.setText(count_text(len(data), "point"))
        if self._features and self._is_current():
            self.session.jobs.cancel("listing")
            self._awaited = None, None
            self._show_selection()
        elif (
            self._awaited[0] is not data.state
            or self._awaited[1] is not only
            or not self.session.jobs.is_running("listing")
        ):
            self._awaited = data.state, only
            self.session.compute("listing", "Listing the points", lambda: Listing.of(data, only), self._show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Typing in the table edits a cell, although letters and digits are shortcuts elsewhere."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if (is_plain and event.text() and event.text().isprintable()) or event.key() == Qt.Key.Key_F2:
                event.accept()
                return True
        return False

    def _choose_rows(self) -> None:
        """Selecting among the listed rows leaves the list as it is, so that they can be clicked and edited."""
        selection = self.session.selection
        if not self.only_selected.isChecked():
            self._only = None
        elif self._only is None or not np.isin(selection, self._only).all():
            self._only = selection
        self.only_selected.setEnabled(self._only is not None or len(selection) > 0)

    def _is_current(self) -> bool:
        return self._listing.data.state is self.session.data.state and self._listing.only is self._only

    def _empty(self) -> None:
        self.only_selected.setChecked(False)
        self.rows.show_rows(0)
        self._features = ()

    def _show(self, listing: Listing) -> None:
        self._listing, self._syncing, scrolled = listing, True, self.table.verticalScrollBar().value()
        if listing.data.state.features != self._features:
            self._make_columns(listing.data.state.features)
        self.rows.show_rows(len(listing.ids))
        self.table.verticalScrollBar().setValue(scrolled)
        self._syncing = False
        self._show_selection()

    def _make_columns(self, features: tuple[str, ...]) -> None:
        columns = [Column("Name", lambda row: self._listing.name_at(row), edit=self._rename)]
        for axis, feature in enumerate(features):
            exact, edit = partial(self._coordinate, axis, None), partial(self._move, axis)
            columns.append(Column(feature, partial(self._coordinate, axis, 6), edit=edit, numeric=True, exact=exact))
        columns.append(Column("Class", lambda row: self._listing.class_at(row).name, self._marker, self._relabel))
        self.rows.deleteLater()
        self._features, self.rows = features, RowsModel(columns, self)
        self.table.setModel(self.rows)
        self.table.selectionModel().selectionChanged.connect(self._select_rows)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            # Or else it asks of every row whether it is selected, on every paint.
            header.setSelectionModel(QItemSelectionModel(self.rows, self.rows))
        widths = [
            min(max(self.fontMetrics().horizontalAdvance(name) + 14, LEAST_WIDTH), MOST_WIDTH) for name in features
        ]
        for column, width in enumerate([NAME_WIDTH, *widths, CLASS_WIDTH]):
            self.table.setColumnWidth(column, width)

    def _coordinate(self, axis: int, digits: int | None, row: int) -> str:
        value = self._listing.points[row, axis]
        return exact_text(value) if digits is None else number_text(value, digits)

    def _marker(self, row: int) -> QIcon:
        return marker_icon(self._listing.class_at(row))

    # Edits go by id, so they reach the right point even while a newer listing is being made.

    def _rename(self, row: int, text: str) -> None:
        self.session.edit(lambda dataset: dataset.rename(self._listing.ids[row : row + 1], [text.strip()]))

    def _relabel(self, row: int, text: str) -> None:
        if text.strip():
            self.session.edit(lambda dataset: dataset.relabel(self._listing.ids[row : row + 1], text.strip()))

    def _move(self, axis: int, row: int, text: str) -> None:
        def move(dataset: Dataset) -> None:
            ids = self._listing.ids[row : row + 1]
            points = dataset.points_of(ids)
            points[0, axis] = parse_coordinate(text)
            dataset.move(ids, points)

        self.session.edit(move)

    def _add_typed(self) -> None:
        if add_from_text(self.session, self.entry.text(), self._complain):
            self.only_selected.setChecked(False)
            self.refresh()
            self.entry.clear()
            self.problem.hide()
            self.table.scrollToBottom()

    def _complain(self, error: Exception) -> None:
        self.problem.setText(str(error))
        self.problem.show()

    def _select_rows(self) -> None:
        if not self._syncing and self._is_current():
            chosen = np.zeros(len(self._listing.ids), bool)
            for run in self.table.selectionModel().selection():  # type: ignore[attr-defined]
                chosen[run.top() : run.bottom() + 1] = True
            self._syncing = True
            self.session.select(self._listing.ids[chosen])
            self._syncing = False

    def _show_selection(self) -> None:
        if self._syncing or not self._is_current():
            return
        rows = self._listing.ids.searchsorted(self.session.selection)
        firsts, lasts = rows[np.diff(rows, prepend=-2) != 1], rows[np.diff(rows, append=-2) != 1]
        selection, last_column = QItemSelection(), self.rows.columnCount() - 1
        if len(firsts) <= MOST_SELECTED_RUNS:
            for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
                selection.select(self.rows.index(first, 0), self.rows.index(last, last_column))
        if len(rows):
            self.count.setText(f"{len(rows):,} selected")
        self._syncing = True
        self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        if len(rows) and not self.table.hasFocus():
            self.table.scrollTo(self.rows.index(int(rows[0]), 0))
