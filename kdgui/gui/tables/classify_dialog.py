"""File ▸ Classify Table."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from PySide6.QtWidgets import QCheckBox

from kdgui.dataset.predicting import Predictions
from kdgui.gui import dialogs
from kdgui.gui.tables.actions import WRITABLE
from kdgui.gui.tables.plan import Plan, Request
from kdgui.gui.tables.table_dialog import TableDialog
from kdgui.gui.verdict import usable_k
from kdgui.tables import totals
from kdgui.tables.points import TablePoints
from kdgui.tables.words import counted, listed
from kdgui.tables.writers import write_table

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow


class ClassifyDialog(TableDialog):
    verb = "Classify"
    roles_offered = ("feature", "ignore")
    skipped_title = "Rows without a class"

    def __init__(self, window: "MainWindow", path: Path) -> None:
        super().__init__(window, path)
        self._data = self.session.data
        self.neighbors = QCheckBox("Add &neighbours and distances")
        self.choices.addWidget(self.neighbors)
        self.go.setText("Classify…")
        self.refresh()

    def request(self) -> Request:
        return replace(super().request(), target=self._data, labelled=False)

    def skipped_rows(self, found: TablePoints) -> pl.DataFrame:
        return found.skipped.frame.filter(pl.col("reason") != totals.REASON)

    def describe(self, plan: Plan, found: TablePoints) -> list[str]:
        settings, k = self._data.settings, usable_k(self._data)
        rows = len(found.points) + len(found.skipped) - len(self.skipped_rows(found))
        return [
            f"{counted(rows, 'row')} can be classified, by {listed(found.features)}.",
            *self.matches(plan, found),
            f"k = {k:,}{' (all the points)' if k < settings.k else ''}; metric: {settings.metric}; "
            f"weights: {settings.weights}; scale: {settings.scale}.",
            "The result keeps every row and column, and adds the class and its share of the vote, or else the reason.",
            *found.notices,
        ]

    def proceed(self, plan: Plan, found: TablePoints) -> None:
        path = dialogs.choose_file_to_save(self, "Save Classified Table", f"{self.path.stem} classified", WRITABLE)
        if path is None:
            return
        if path.exists() and self.path.exists() and path.samefile(self.path):
            dialogs.tell(self, "That is the table being classified. Choose another name for the result.")
            return
        table, roles, data, window = plan.table, plan.roles, self._data, self.main_window
        assert table is not None
        assert roles is not None
        neighbors = self.neighbors.isChecked()

        def write() -> list[str]:
            predictions = Predictions(data, table, [c + 1 for c in roles.features], neighbors, k=usable_k(data))
            write_table(predictions.output(), path)
            return predictions.notices()

        self.session.jobs.start(
            f"write {path}",
            write,
            lambda notices: dialogs.tell(window, "\n".join([f"Wrote {path.name}.", *notices])),
            title=f"Classifying {self.path.name}",
            essential=True,
        )
        self.accept()
