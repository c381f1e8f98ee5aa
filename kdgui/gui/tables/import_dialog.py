"""File ▸ Import Table."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QRadioButton

from kdgui.choices import SCALES
from kdgui.dataset import importing
from kdgui.dataset.dataset import Dataset
from kdgui.gui.tables.plan import Plan, Request
from kdgui.gui.tables.table_dialog import TableDialog
from kdgui.gui.widgets import combo_box, label
from kdgui.tables.points import TablePoints
from kdgui.tables.table import TableError
from kdgui.tables.words import counted

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

TEXTBOOK_POINTS = 500  # Up to here every point is a node with its own split. A larger import gets bucket leaves.


class ImportDialog(TableDialog):
    verb = "Import"
    roles_offered = ("feature", "label", "name", "ignore")
    skipped_title = "Skipped rows"

    def __init__(self, window: "MainWindow", path: Path) -> None:
        super().__init__(window, path)
        self._chosen_scale: str | None = None
        self.as_new = QRadioButton("&New dataset")
        self.as_new.setChecked(True)
        self.append = QRadioButton("&Append to this one")
        self.append.setToolTip("Add the rows to the open dataset, matching columns by name")
        self.append.toggled.connect(self._change_destination)
        scales = [(scale.title(), scale) for scale in SCALES]
        self.scale = combo_box(scales, "How the features are weighted in distances", self._choose_scale)
        self.scale.setMinimumContentsLength(8)
        caption = label("&Scale", "muted")
        caption.setBuddy(self.scale)
        self.choices.addWidget(self.as_new)
        self.choices.addWidget(self.append)
        self.choices.addSpacing(16)
        self.choices.addWidget(caption)
        self.choices.addWidget(self.scale)
        self.refresh()

    def request(self) -> Request:
        return replace(super().request(), target=self.session.data if self.append.isChecked() else None)

    def show_plan(self, plan: Plan) -> None:
        super().show_plan(plan)
        target = plan.request.target
        scale = (self._chosen_scale or plan.scale[0]) if target is None else target.settings.scale
        self.scale.setCurrentIndex(self.scale.findData(scale))
        self.scale.setEnabled(target is None)

    def describe(self, plan: Plan, found: TablePoints) -> list[str]:
        target = plan.request.target
        try:
            importing.check_any(found)
            if target is not None and plan.request.roles is None:
                importing.check_labelled(target, found)
        except TableError as error:
            plan.problem = str(error)
        if target is None:
            report = importing.report_on(found, None if self._chosen_scale else plan.scale[1])
        else:
            report = importing.report_on(found, known_classes=target.classes)
        return [*report.lines(most_skipped=0), *self.matches(plan, found)]

    def proceed(self, plan: Plan, found: TablePoints) -> None:
        session, document = self.session, self.main_window.document
        title, name, scale = f"Importing {self.path.name}", self.path.stem, self._chosen_scale
        outcome = f"{counted(len(found.points), 'point')} from {self.path.name}"
        outcome += f", and skipped {counted(len(found.skipped), 'row')}." if found.skipped else "."

        def announce() -> None:
            session.said.emit(f"Appended {outcome}")

        if plan.request.target is not None:
            if session.edit(
                lambda dataset: importing.append_points(dataset, found), title, len(found.points), announce
            ):
                self.accept()
            return

        def finish() -> None:
            document.start_classifying()
            session.said.emit(f"Imported {outcome}")

        def build() -> Dataset:
            tree: dict[str, Any] = {"leaf_size": 1, "split": "cycle"} if len(found.points) <= TEXTBOOK_POINTS else {}
            dataset = importing.new_dataset(found, scale, **tree)
            dataset.mark_saved(None, None)  # The user's choices of columns and scale are in no file yet.
            return dataset

        def start() -> None:
            if self.plan is None:  # Cancelled while the old dataset was being saved.
                return
            self.accept()
            document.load(title, build, name, finish, confirmed=True)

        # The dialog stays, with the user's choices, if they back out of giving up their unsaved work.
        document.confirm_discard(start)

    def _change_destination(self) -> None:
        self.chosen_roles = None
        self.refresh()

    def _choose_scale(self, scale: str) -> None:
        self._chosen_scale = scale
        if self.plan and self.go.isEnabled():
            self.show_plan(self.plan)
