"""The classifier's settings, and its answer for the probe."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QVBoxLayout

from kdgui.dataset.classes import LabelClass
from kdgui.gui.drawing import marker_icon
from kdgui.gui.panels.base import Panel
from kdgui.gui.panels.rows import Column, RowsModel
from kdgui.gui.panels.settings_form import SettingsForm
from kdgui.gui.panels.votes import VoteBars
from kdgui.gui.verdict import Verdict
from kdgui.gui.widgets import ElidedLabel, compact_table, label
from kdgui.render.ticks import count_text, number_text

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

TIE_NOTES = {
    "nearest": "A tie: the nearest member decides.",
    "label": "A tie: the order of the list decides.",
}


class ClassifyPanel(Panel):
    name = "classify"
    title = "Classify"
    tip = "The classifier's settings, the vote and the neighbours"

    _verdict: Verdict

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.form = SettingsForm(self.session)
        self.prediction = ElidedLabel(role="result")
        self.reason = label(role="muted", wrap=True)
        self.votes = VoteBars(self.session)
        card = QFrame()
        card.setProperty("role", "card")
        inside = QVBoxLayout(card)
        inside.setSpacing(3)
        for widget in (self.prediction, self.reason, self.votes):
            inside.addWidget(widget)

        columns = [
            Column("Neighbour", lambda row: self._verdict.data.names_of(self._verdict.result.ids[row : row + 1])[0]),
            Column("Class", lambda row: self._class_of(row).name, lambda row: marker_icon(self._class_of(row))),
            Column("Distance", lambda row: number_text(self._verdict.result.distances[row], 5), numeric=True),
        ]
        self.neighbors = RowsModel(columns, self)
        self.table = compact_table()
        self.table.setModel(self.neighbors)
        self.table.setAccessibleName("Neighbours")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.horizontalHeader().setDefaultSectionSize(82)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.clicked.connect(lambda index: self._select(index.row()))
        self.add_button = window.commands.push_button("add_probe")

        self.body.setSpacing(8)
        for part in (self.form, card, self.table, self.add_button):
            self.body.addWidget(part)
        self.body.setStretchFactor(self.table, 1)
        self.follow(self.session.data_changed, self.session.verdict_changed)

    def sizeHint(self) -> QSize:
        return QSize(310, 500)

    def refresh(self) -> None:
        self.form.refresh()
        self.votes.refresh()
        verdict = self.session.verdict
        if verdict is None:
            self.prediction.setText("No probe yet" if self.session.probe is None else "No answer yet")
            self.reason.setText(
                "Choose Classify and click the canvas, or type the probe's coordinates."
                if len(self.session.data)
                else "Place some points first."
            )
            self.neighbors.show_rows(0)
            return
        self._verdict, voters = verdict, len(verdict.result.ids)
        self.prediction.setText(verdict.winner.name)
        plain = f"By the vote of {count_text(voters, 'neighbour')}."
        self.reason.setText(TIE_NOTES[verdict.data.settings.ties] if verdict.result.tied else plain)
        self.neighbors.show_rows(voters)

    def _class_of(self, row: int) -> LabelClass:
        return self._verdict.data.label_classes[self._verdict.result.neighbor_classes[row]]

    def _select(self, row: int) -> None:
        if self._verdict.data.state is self.session.data.state:
            self.session.select(self._verdict.result.ids[row : row + 1])
