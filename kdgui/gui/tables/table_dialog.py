"""What the Import and Classify dialogs share: a file's preview, which follows the user's choices in the background."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPlainTextEdit,
    QProgressBar,
    QTabWidget,
    QVBoxLayout,
)

from kdgui.gui.tables.plan import Plan, Request, make_plan, with_role
from kdgui.gui.tables.preview import FrameModel, Preview
from kdgui.gui.tables.reading_bar import ReadingBar
from kdgui.gui.widgets import compact_table, label
from kdgui.tables.points import TablePoints
from kdgui.tables.roles import Roles
from kdgui.tables.table import Role
from kdgui.tables.words import quoted

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SIZE = (940, 620)
PROGRESS_MILLISECONDS = 100


class TableDialog(QDialog):
    verb: str
    roles_offered: Sequence[Role]
    skipped_title: str

    def __init__(self, window: "MainWindow", path: Path) -> None:
        super().__init__(window)
        self.main_window, self.session, self.path = window, window.session, path
        self.plan: Plan | None = None
        self.chosen_roles: Roles | None = None
        self._job_name = f"preview {id(self)}"
        self.setWindowTitle(f"{self.verb} {path.name}".replace("[*]", "[*][*]"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(*SIZE)

        self.reading = ReadingBar()
        self.preview = Preview(self.session.theme, self.roles_offered)
        self.skipped_view = compact_table()
        self.skipped = FrameModel(self.skipped_view)
        self.skipped_view.setModel(self.skipped)
        self.skipped_view.horizontalHeader().setDefaultSectionSize(190)
        self.skipped_view.horizontalHeader().setStretchLastSection(True)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, "Preview")
        self.tabs.addTab(self.skipped_view, self.skipped_title)
        self.summary = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.summary.setAccessibleName("Summary")
        self.summary.setFixedHeight(7 * self.fontMetrics().lineSpacing() + 12)
        self.problem = label(role="warning", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.choices = QHBoxLayout()
        buttons = QDialogButtonBox()
        self.go = buttons.addButton(self.verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.go.setDefault(True)

        footer = QHBoxLayout()
        footer.addLayout(self.choices)
        footer.addStretch(1)
        footer.addWidget(self.progress)
        footer.addWidget(buttons)
        layout = QVBoxLayout(self)
        layout.addWidget(self.reading)
        layout.addWidget(self.tabs, stretch=1)
        layout.addWidget(self.problem)
        layout.addWidget(self.summary)
        layout.addLayout(footer)
        self.preview.setFocus()

        self._ticker = QTimer(self, interval=PROGRESS_MILLISECONDS)
        self._ticker.timeout.connect(self._show_progress)
        self.reading.changed.connect(self._read_again)
        self.preview.role_chosen.connect(self._assign)
        buttons.accepted.connect(lambda: self.plan and self.plan.found and self.proceed(self.plan, self.plan.found))
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._let_go)

    def request(self) -> Request:
        return Request(self.path, self.reading.options(), self.chosen_roles)

    def describe(self, plan: Plan, found: TablePoints) -> list[str]:
        """The summary's lines. Setting `plan.problem` holds the user back."""
        raise NotImplementedError

    def skipped_rows(self, found: TablePoints) -> pl.DataFrame:
        return found.skipped.frame

    def proceed(self, plan: Plan, found: TablePoints) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        request, earlier = self.request(), self.plan
        self.go.setEnabled(False)
        self.problem.hide()
        self.summary.setPlaceholderText(f"Reading {self.path.name}…")
        self.progress.setValue(0)
        self.progress.setVisible(earlier is None)
        self._ticker.start()

        def failed(error: Exception) -> None:
            self.reject()
            self.session.failed.emit(error)

        self.session.jobs.start(self._job_name, lambda: make_plan(request, earlier), self.show_plan, failed=failed)

    def show_plan(self, plan: Plan) -> None:
        self.plan, found = plan, plan.found
        self._ticker.stop()
        self.progress.hide()
        self.summary.setPlaceholderText("")
        if plan.table is not None:
            self.reading.show_found(plan.table, found.options.decimal if found else None)
        self.preview.set_plan(plan)
        skipped = self.skipped_rows(found) if found else pl.DataFrame()
        self.skipped.show(skipped, ("Line", "Column", "Value", "Reason") if found else ())
        self.tabs.setTabText(1, f"{self.skipped_title} ({len(skipped):,})")
        self.summary.setPlainText("\n".join(self.describe(plan, found)) if found else "")
        self.summary.setVisible(found is not None)
        self.problem.setText(plan.problem or "")
        self.problem.setVisible(plan.problem is not None)
        self.go.setEnabled(plan.problem is None)

    def matches(self, plan: Plan, found: TablePoints) -> list[str]:
        """Says which column stands for which of the dataset's features, where their names differ."""
        wanted = plan.request.target.features if plan.request.target is not None else found.features
        pairs = [f"{quoted(a)} as {quoted(b)}" for a, b in zip(found.features, wanted, strict=True) if a != b]
        return [f"Taking {', '.join(pairs)}."] if pairs else []

    def _read_again(self) -> None:
        """The columns may be other ones now, unless only the decimal mark has changed."""
        before = self.plan and replace(self.plan.request.options, decimal=None)
        if before != replace(self.reading.options(), decimal=None):
            self.chosen_roles = None
        self.refresh()

    def _assign(self, columns: list[int], role: Role) -> None:
        if self.plan and self.plan.roles and self.plan.request.options == self.reading.options():
            self.chosen_roles = with_role(self.chosen_roles or self.plan.roles, columns, role)
            self.refresh()

    def _show_progress(self) -> None:
        for job in self.session.jobs.running:
            if job.name == self._job_name:
                self.progress.setValue(int(100 * job.fraction))
                self.progress.show()

    def _let_go(self) -> None:
        """Free the table now, and not whenever this object is collected."""
        self._ticker.stop()
        self.session.jobs.cancel(self._job_name)
        self.plan = self.preview.rows.plan = None
        self.preview.rows.show(pl.DataFrame(), ())
