"""A search, a build or an insert, step by step."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHBoxLayout, QVBoxLayout

from kdgui.gui.panels.base import Panel
from kdgui.gui.panels.rows import Column, RowsModel
from kdgui.gui.teaching.clipboard import copy_lines
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.teaching.transport import Transport
from kdgui.gui.widgets import compact_table, label, push_button, row_of

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

MODES = {
    "build": "Replay the median build, split by split",
    "search": "Replay the search for the probe's neighbours",
    "insert": "Follow the path that a new point at the probe would take",
}
SENTENCE_LINES, TALLY_LINES = 4, 3
TOP = Qt.AlignmentFlag.AlignTop


class StepsPanel(Panel):
    name = "steps"
    title = "Steps"
    tip = "Step through a search, the build or an insert"

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.stepper = Stepper.of(self.session)
        self.modes = {mode: push_button(mode.title(), tip, partial(self.start, mode)) for mode, tip in MODES.items()}
        modes = QHBoxLayout()
        for button in self.modes.values():
            button.setCheckable(True)
            modes.addWidget(button)

        self.counter, self.sentence = label(role="heading"), label(role="sentence", wrap=True)
        self.note, self.tally = label(role="warning", wrap=True), label(role="muted", wrap=True)
        for text, lines in ((self.sentence, 1.2 * SENTENCE_LINES), (self.tally, TALLY_LINES)):
            text.setAlignment(TOP)
            text.setMinimumSize(1, round(lines * self.fontMetrics().lineSpacing()))
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        card = QFrame()
        card.setProperty("role", "card")
        inside = QVBoxLayout(card)
        inside.setSpacing(4)
        for text in (self.counter, self.sentence, self.tally):
            inside.addWidget(text)
        self.transport = Transport(self.session, self.stepper)

        self.rows = RowsModel(
            [Column("", lambda row: f"{row:,}", numeric=True, muted=True), Column("", self._heading)], self
        )
        self.log = compact_table()
        self.log.setModel(self.rows)
        self.log.setAccessibleName("Steps")
        self.log.horizontalHeader().hide()
        self.log.horizontalHeader().setStretchLastSection(True)
        self.log.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.log.selectionModel().currentRowChanged.connect(self._jump)
        self.copy_order = push_button(
            "Copy Visit Order", "Copy the names of the visited nodes, in order", self._copy_order
        )
        self.copy_log = push_button("Copy Log", "Copy every step's sentence", self._copy_log)

        self.body.addLayout(modes)
        # The buttons come before the text, so that a longer sentence never moves them from under the mouse.
        for part in (self.transport, card, self.note, self.log):
            self.body.addWidget(part)
        self.body.setStretchFactor(self.log, 1)
        self.body.addLayout(row_of(self.copy_order, self.copy_log))
        self.follow(self.stepper.moved, self.session.theme_changed)

    def step(self, by: int) -> None:
        self.main.docks.reveal(self.name)
        self.stepper.go_to(self.stepper.step + by)

    def play(self) -> None:
        self.main.docks.reveal(self.name)
        self.stepper.play_or_pause()

    def start(self, mode: str) -> None:
        self.stepper.set_mode(mode)
        self.main.docks.reveal(self.name)

    def showEvent(self, event: QShowEvent) -> None:
        self.stepper.set_active(True)
        super().showEvent(event)
        self.main.docks.reveal_once("diagram")

    def hideEvent(self, event: QHideEvent) -> None:
        self.stepper.set_active(False)

    def refresh(self) -> None:
        walkthrough, step = self.stepper.walkthrough, self.stepper.step
        for mode, button in self.modes.items():
            button.setChecked(mode == self.stepper.mode)
        self.transport.refresh()
        for button in (self.copy_order, self.copy_log):
            button.setEnabled(walkthrough is not None)
        self.note.setText(walkthrough.note if walkthrough else "")
        self.note.setVisible(bool(self.note.text()))
        self.rows.show_rows(walkthrough.last + 1 if walkthrough else 0)
        if walkthrough is None:
            self.counter.setText("No steps yet")
            self.sentence.setText(self.stepper.message)
            self.tally.setText("")
            return
        self.counter.setText(f"Step {step:,} of {walkthrough.last:,}" if step else "Press play, or step forward")
        self.sentence.setText(walkthrough.sentence(step))
        self.tally.setText(walkthrough.tally(step))
        self.log.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{walkthrough.last:,}") + 18)
        self.log.setCurrentIndex(self.rows.index(step, 1))

    def _heading(self, row: int) -> str:
        walkthrough = self.stepper.walkthrough
        return walkthrough.heading(row) if walkthrough and row <= walkthrough.last else ""

    def _jump(self, current: QModelIndex) -> None:
        if current.isValid() and current.row() != self.stepper.step:
            self.stepper.go_to(current.row())

    def _copy_order(self) -> None:
        if walkthrough := self.stepper.walkthrough:
            copy_lines(self.session, (each.order_text() for each in [walkthrough]), walkthrough.last, "the visit order")

    def _copy_log(self) -> None:
        if walkthrough := self.stepper.walkthrough:
            copy_lines(self.session, walkthrough.log(), walkthrough.last, "the log")
