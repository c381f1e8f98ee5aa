"""New, Open and Save, and the questions that keep work from being lost."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal

from kdgui.dataset.dataset import Dataset
from kdgui.dataset.samples import Sample
from kdgui.dataset.state import State
from kdgui.gui import dialogs
from kdgui.gui.session import INTERPRETED_CELLS, blank_dataset
from kdgui.gui.tables import actions as table_actions
from kdgui.render import warmup

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SUFFIX = "kdtree"
MOST_RECENT = 10
UNTITLED = "Untitled"

Then = Callable[[], object]


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def made_ready(dataset: Dataset) -> Dataset:
    """Do, on a job's thread, the one-off work that showing a large dataset would otherwise do on the window's."""
    if len(dataset) * len(dataset.features) > INTERPRETED_CELLS:
        warmup.compile_kernels()
        dataset.points_of([])  # Lists the points by id.
        if len(dataset.features) > 2:
            _ = dataset.medians
    return dataset


class Document(QObject):
    changed = Signal()  # The name, or whether there is unsaved work.
    saved = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._unsaved_name = UNTITLED
        self._sample: State | None = self._session.data.state  # A sample or a blank dataset, as it came.
        self._after_save: list[Then] = []
        self._session.data_changed.connect(self.changed)

    @property
    def name(self) -> str:
        path = self._session.dataset.path
        return path.name if path else self._unsaved_name

    @property
    def stem(self) -> str:
        """The start of a suggested file name."""
        return Path(self.name).stem

    # Replacing the dataset

    def confirm_discard(self, then: Then) -> None:
        """Call `then` once there is no unsaved work, or the user has given it up. It may be later, or never."""
        self._window.canvas.finish_stroke()
        if self._session.jobs.is_running("save"):
            self._after_save = [lambda: self.confirm_discard(then)]
        elif not self._has_unsaved_work():
            then()
        else:
            answer = dialogs.ask(self._window, f"Save the changes to “{self.name}”?", ["Save", "Discard"])
            if answer == "Save":
                self.save(lambda: self.confirm_discard(then))
            elif answer == "Discard":
                then()

    def _has_unsaved_work(self) -> bool:
        dataset = self._session.dataset
        # Trying out k and the metrics on a sample is what it is for, and no work to lose.
        only_tried = dataset.path is None and self._sample is not None and dataset.state.same_content(self._sample)
        return self._session.locked or (dataset.modified and not only_tried)

    def adopt(self, dataset: Dataset, name: str = UNTITLED) -> None:
        """Show `dataset`, with no questions asked. `name` is its title until it is saved."""
        self._session.jobs.cancel("load")
        self._unsaved_name, self._sample = name, None
        self._session.adopt(dataset)
        if dataset.path:
            _remember(dataset.path)

    def load(
        self,
        title: str,
        work: Callable[[], Dataset],
        name: str = UNTITLED,
        then: Then | None = None,
        confirmed: bool = False,
    ) -> None:
        """Ask about unsaved work unless `confirmed`, make a dataset in the background, adopt it, and call `then`."""

        def start() -> None:
            given_up = self._session.dataset.state

            def finish(dataset: Dataset) -> None:
                def adopt() -> None:
                    self.adopt(dataset, name)
                    if then:
                        then()

                if self._session.dataset.state is given_up and not self._session.locked:
                    adopt()
                else:  # The user went on editing meanwhile.
                    self.confirm_discard(adopt)

            self._session.jobs.start("load", lambda: made_ready(work()), finish, title=title)

        if confirmed:
            start()
        else:
            self.confirm_discard(start)

    def new(self) -> None:
        def start() -> None:
            self.adopt(blank_dataset())
            self._sample = self._session.data.state
            self._window.canvas.set_tool("place")

        self.confirm_discard(start)

    def choose_and_open(self) -> None:
        path = dialogs.choose_file_to_open(self._window, "Open", f"kdgui datasets (*.{SUFFIX});;All files (*)")
        if path:
            self.open(path)

    def open(self, path: Path, confirmed: bool = False) -> None:
        """Open a dataset, or import any other file as a table."""
        if path.suffix.lower() == f".{SUFFIX}" or confirmed:
            self.load(
                f"Opening {path.name}", lambda: Dataset.open(path), then=self.start_classifying, confirmed=confirmed
            )
        else:
            self.import_table(path)

    def import_table(self, path: Path) -> None:
        table_actions.import_table(self._window, path)

    def open_sample(self, sample: Sample) -> None:
        def introduce() -> None:
            self._sample = self._session.data.state
            self.start_classifying()
            self._session.set_probe(sample.probe)
            if sample.probe:
                self._session.view.reveal(sample.probe)
            self._session.said.emit(sample.about)

        self.load(f"Making {sample.title}", sample.make, sample.title, introduce)

    def start_classifying(self) -> None:
        """The first click on prepared data should ask a question, and not change it."""
        self._window.canvas.set_tool("classify" if len(self._session.data) else "place")

    # Saving

    def save(self, then: Then | None = None) -> None:
        if self._session.dataset.path:
            self._write(self._session.dataset, None, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        dataset = self._session.dataset  # Another may finish loading while the dialog is open.
        path = dialogs.choose_file_to_save(self._window, "Save As", self.stem, {SUFFIX: "kdgui datasets"})
        if path:
            self._write(dataset, path, then)

    def _write(self, dataset: Dataset, path: Path | None, then: Then | None) -> None:
        jobs = self._session.jobs
        if jobs.is_running("save"):
            self._after_save = [lambda: self._write(dataset, path, then)]
            return
        self._after_save = [then] if then else []

        def done(_: object) -> None:
            assert dataset.path is not None
            _remember(dataset.path)
            self._session.said.emit(f"Saved {dataset.path.name}.")
            self.saved.emit()
            waiting, self._after_save = self._after_save, []
            for step in waiting:
                step()

        jobs.start(
            "save",
            lambda: dataset.save(path, overwrite=path is not None),  # The dialog has asked about replacing.
            done,
            title="Saving",
            failed=lambda error: self._save_failed(error, then),
            ended=self.changed.emit,
            essential=True,
        )

    def _save_failed(self, error: Exception, then: Then | None) -> None:
        from kdgui.dataset.files import FileChangedError  # Brings in SQLAlchemy, which start-up does without.

        path = self._session.dataset.path
        if not isinstance(error, FileChangedError) or path is None:
            self._session.failed.emit(error)
            return
        text = f"{error}\n\nSave As keeps both versions. Reload drops the changes that you made here."
        answer = dialogs.ask(self._window, text, ["Save As…", "Reload"])
        if answer == "Reload":
            self.open(path, confirmed=True)
        elif answer:
            self.save_as(then)
