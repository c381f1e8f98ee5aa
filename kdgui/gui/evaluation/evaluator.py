"""Keeps an evaluation of the session's data up to date in the background, for as long as anything shows it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal

from kdgui.choices import METRICS
from kdgui.classify.evaluation import DEFAULT_KS
from kdgui.classify.report import Report
from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass, with_names
from kdgui.dataset.dataset import Dataset
from kdgui.errors import KdguiError
from kdgui.gui.evaluation.sample import evaluate_sample, sample_size
from kdgui.gui.session import Session
from kdgui.index.layout import Version

JOB = "evaluation"
PAUSE_MILLISECONDS = 150  # So that a brush stroke is evaluated once.
SAMPLED_ABOVE = 200_000  # A dataset of more points starts with a sample.


@dataclass(frozen=True)
class Method:
    """Leave-one-out, unless there are `folds`, a `test` set or a `sample`."""

    folds: int | None = None
    test: Dataset | None = None
    sample: bool = False
    most_k: int = DEFAULT_KS[-1]

    def voters(self, size: int) -> int:
        """How many of `size` points there are to classify each tested point by."""
        if self.sample:
            return size - sample_size(size)
        return size if self.test is not None else size + (-size // self.folds if self.folds else -1)

    def evaluate(self, data: Dataset, metric: str) -> Report:
        if self.sample:
            return evaluate_sample(data, self.ks(data), metric)
        return data.evaluate(self.ks(data), test=self.test, folds=self.folds, metric=metric)

    def chosen_k(self, data: Dataset) -> int:
        return min(data.settings.k, self.voters(len(data)))

    def ks(self, data: Dataset) -> frozenset[int]:
        return frozenset([*range(1, min(self.most_k, self.voters(len(data))) + 1), self.chosen_k(data)])


@dataclass(frozen=True)
class Question:
    """All that the reports depend on. Choosing another of the compared metrics or ks leaves it the same."""

    version: Version
    classes: tuple[str, ...]
    settings: Settings
    method: Method
    ks: frozenset[int]


class Evaluator(QObject):
    """`reports` holds only reports on the data as it is now: an edit empties it at once."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.method = Method()
        self.reports: dict[str, Report] = {}
        self.problem = ""
        self._question: Question | None = None
        self._watchers: set[str] = set()
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.resume)
        session.data_changed.connect(self._reconsider)
        session.kernels_loaded.connect(self.resume)
        session.replaced.connect(self._suit_new_dataset)

    @property
    def report(self) -> Report | None:
        """The one for the chosen metric."""
        return self.reports.get(self._session.data.settings.metric)

    @property
    def k(self) -> int:
        return self.method.chosen_k(self._session.data)

    @property
    def tested(self) -> Dataset:
        """The dataset whose ids the reports hold."""
        return self._session.data if self.method.test is None else self.method.test

    @property
    def classes(self) -> tuple[LabelClass, ...]:
        """Beside the reports' `classes`."""
        return with_names(self._session.data.label_classes, self.tested.classes)

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self._session.jobs.is_running(JOB) or self._must_wait()

    @property
    def missing(self) -> list[str]:
        """The metrics still to be evaluated, the chosen one first. Minkowski's is compared only while it is chosen."""
        wanted = dict.fromkeys([self._session.data.settings.metric, *METRICS[:3]])
        return [] if self.problem else [metric for metric in wanted if metric not in self.reports]

    def watch(self, watcher: str, watching: bool) -> None:
        if watching != (watcher in self._watchers):
            self._watchers ^= {watcher}
            self._reconsider()

    def change_method(self, method: Method) -> None:
        self.method = method
        self._reconsider()

    def resume(self) -> None:
        if not self._watchers or not self.missing or self._must_wait():
            return
        data, method, metric = self._session.data, self.method, self.missing[0]
        self._session.jobs.start(
            JOB,
            lambda: method.evaluate(data, metric),
            lambda report: self._keep(metric, report),
            title=f"Evaluating {metric.title()}",
            failed=self._give_up,
            ended=self.changed.emit,
        )
        self.changed.emit()

    def _reconsider(self) -> None:
        data, method = self._session.data, self.method
        settings = data.settings.replace(k=1, metric=METRICS[0])
        question = Question(data.state.version, data.state.class_names, settings, method, method.ks(data))
        if question != self._question or not self._watchers:
            self._session.jobs.cancel(JOB)
            self._pause.stop()
        if question != self._question:
            self._question, self.reports = question, {}
            self.problem = "Place some points first." if method.voters(len(data)) < 1 else ""
        if self._watchers and self.missing:
            self._pause.start()
        self.changed.emit()

    def _must_wait(self) -> bool:
        return not self._session.kernels_ready and not self._session.is_quick(10 * len(self._session.data))

    def _keep(self, metric: str, report: Report) -> None:
        self.reports = dict(sorted({**self.reports, metric: report}.items(), key=lambda item: METRICS.index(item[0])))
        self.resume()
        self.changed.emit()

    def _give_up(self, error: Exception) -> None:
        self.problem = str(error) or "The evaluation failed."
        self.changed.emit()
        if not isinstance(error, KdguiError):
            self._session.failed.emit(error)

    def _suit_new_dataset(self) -> None:
        large = len(self._session.data) > SAMPLED_ABOVE
        self.method = replace(self.method, test=None, sample=large, folds=None if large else self.method.folds)
