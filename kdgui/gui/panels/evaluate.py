"""Accuracy for each k and metric, and the confusion matrix of the chosen ones."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSpinBox

from kdgui.dataset.dataset import Dataset
from kdgui.gui import dialogs
from kdgui.gui.evaluation.chart import best_choice, percent
from kdgui.gui.evaluation.curves import Curves
from kdgui.gui.evaluation.export import plot_to_file
from kdgui.gui.evaluation.held_out import read_test_set
from kdgui.gui.evaluation.matrix import Matrix
from kdgui.gui.layers.mistakes import HeldOutLayer, MistakesLayer
from kdgui.gui.panels.base import Panel
from kdgui.gui.pictures import KINDS
from kdgui.gui.tables.actions import READABLE
from kdgui.gui.widgets import ElidedLabel, combo_box, label, push_button, row_of

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SAMPLE, TEST_TABLE = "sample", "table"
METHODS = [
    ("Leave one out", 0),
    ("5 folds", 5),
    ("10 folds", 10),
    ("Random sample", SAMPLE),
    ("Test table…", TEST_TABLE),
]
MOST_K = 200
READING = "test table"


class EvaluatePanel(Panel):
    name = "evaluate"
    title = "Evaluate"
    tip = "Accuracy for each k and metric, and the confusion matrix"

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.evaluator = window.canvas.scene.layer(MistakesLayer).evaluator
        self._held_out = window.canvas.scene.layer(HeldOutLayer)
        self._test_name = ""
        self._in_matrix: object = None
        self.methods = combo_box(METHODS, "Which points are tested, and which vote", self._choose_method)
        self.most_k = QSpinBox(minimum=2, maximum=MOST_K, value=self.evaluator.method.most_k, prefix="k up to ")
        self.most_k.setToolTip("The largest k on the chart")
        self.most_k.setKeyboardTracking(False)
        self.most_k.valueChanged.connect(lambda k: self._change(most_k=k))
        self.score = label(role="result")
        self.setting = ElidedLabel(role="muted")
        self.detail = label(role="muted", wrap=True)
        self.curves = Curves(self.session)
        self.curves.picked.connect(lambda metric, k: self.session.configure(metric=metric, k=k))
        self.best = push_button(
            "",
            "Adopt the most accurate k and metric. A click on the chart adopts any other",
            self._adopt_best_or_resume,
        )
        self.matrix = Matrix(self.session)
        self.matrix.picked.connect(self._select)
        self.export = push_button("Export Chart…", "Save the chart as PNG or SVG", self._export)
        self.rings = window.commands.check_box("layer_mistakes")

        headline = QHBoxLayout()
        headline.addWidget(self.score)
        headline.addWidget(self.setting, stretch=1)
        self.body.addLayout(row_of(self.methods, self.most_k))
        self.body.addLayout(headline)
        self.body.addWidget(self.detail)
        self.body.addWidget(self.curves, stretch=1)
        self.body.addWidget(self.best)
        self.body.addWidget(self.matrix)
        self.body.addLayout(row_of(self.rings, self.export))
        self.follow(self.evaluator.changed)
        self.session.replaced.connect(self._clear)
        self.session.replacing.connect(lambda: self.session.jobs.cancel(READING))

    def showEvent(self, event: QShowEvent) -> None:
        self.evaluator.watch(self.name, True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.evaluator.watch(self.name, False)
        self._held_out.show(None)

    def refresh(self) -> None:
        evaluator, metric = self.evaluator, self.session.data.settings.metric
        report, k, method = evaluator.report, evaluator.k, evaluator.method
        tested_on_file = method.test is not None
        self.methods.setItemText(len(METHODS) - 1, f"Test: {self._test_name}" if tested_on_file else METHODS[-1][0])
        choice = TEST_TABLE if tested_on_file else SAMPLE if method.sample else method.folds or 0
        self.methods.setCurrentIndex(self.methods.findData(choice))
        for widget in (self.curves, self.matrix, self.export):
            widget.setEnabled(report is not None)  # Old figures fade, and take no clicks.
        self._show_best()
        if report is None:
            waiting = "Evaluating…" if evaluator.busy else "Cancelled"
            self.score.setText("No result" if evaluator.problem else waiting)
            self.setting.setText("")
            self.detail.setText(evaluator.problem or " ")
            self._held_out.show(None)
            if evaluator.problem:
                self._clear()
            return
        self.score.setText(percent(report.accuracy[k]))
        self.setting.setText(f"with k = {k:,}, {metric.title()}")
        self.detail.setText(
            f"{report.correct[k]:,} of {report.total:,} right. Balanced: {percent(report.balanced_accuracy[k])}"
        )
        self.curves.show_reports(evaluator.reports, (metric, k))
        if self._in_matrix != (shown := (report, k, evaluator.classes)):
            self._in_matrix = shown
            self.matrix.show_report(*shown)

    def _clear(self) -> None:
        self._in_matrix = None
        self.curves.show_reports({}, ("", 0))
        self.matrix.show_report(None, 0, ())

    def _show_best(self) -> None:
        evaluator, chosen = self.evaluator, self.session.data.settings.metric
        self.best.setVisible(not evaluator.problem)
        if evaluator.missing:
            self.best.setText("Comparing the metrics…" if evaluator.busy else "Resume")
            self.best.setEnabled(not evaluator.busy)
        elif evaluator.reports:
            metric, k = best_choice(evaluator.reports, chosen)
            adopted = evaluator.reports[metric].correct[k] == evaluator.reports[chosen].correct[evaluator.k]
            self.best.setText(
                "No other choice does better" if adopted else f"Use the Best: k = {k:,}, {metric.title()}"
            )
            self.best.setEnabled(not adopted)

    def _adopt_best_or_resume(self) -> None:
        if self.evaluator.missing:
            self.evaluator.resume()
        else:
            self.curves.picked.emit(*best_choice(self.evaluator.reports, self.session.data.settings.metric))

    def _select(self, truth: int, predicted: int) -> None:
        report, test = self.evaluator.report, self.evaluator.method.test
        if report:
            ids = report.ids_in(self.evaluator.k, truth, predicted)
            if test is None:
                self.session.select(ids)
            else:
                self._held_out.show(test.points_of(ids))
            self.session.said.emit(self.matrix.describe(truth, predicted))

    def _change(self, **changes: object) -> None:
        self.evaluator.change_method(replace(self.evaluator.method, **changes))  # type: ignore[arg-type]

    def _choose_method(self, choice: int | str) -> None:
        self.session.jobs.cancel(READING)
        if choice != TEST_TABLE:
            self._change(folds=None if choice == SAMPLE else choice or None, test=None, sample=choice == SAMPLE)
            return
        self.refresh()  # The old method stands until the table has been read.
        path = dialogs.choose_file_to_open(self, "Test Table", READABLE.replace("(", "(*.kdtree ", 1))
        if path:
            data = self.session.data

            def adopt(found: tuple[Dataset, list[str]]) -> None:
                self._test_name = path.name
                self._change(folds=None, test=found[0], sample=False)
                if found[1]:
                    dialogs.tell(self, "\n".join(found[1]))

            self.session.jobs.start(READING, lambda: read_test_set(data, path), adopt, title=f"Reading {path.name}")

    def _export(self) -> None:
        reports = self.evaluator.reports
        path = dialogs.choose_file_to_save(self, "Export Chart", f"{self.main.document.stem} accuracy", KINDS)
        if path and self.session.attempt(lambda: plot_to_file(reports, path, self.session.theme)):
            self.session.said.emit(f"Exported {path.name}.")
