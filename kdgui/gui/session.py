"""What a window is showing. Every part of the window reads it, changes it and follows its signals."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from kdgui.dataset.classes import LabelClass
from kdgui.dataset.dataset import Dataset
from kdgui.errors import KdguiError
from kdgui.gui.jobs import Jobs
from kdgui.gui.theme import LIGHT, Theme
from kdgui.gui.verdict import Verdict
from kdgui.gui.view import View
from kdgui.index.layout import Floats, Ints
from kdgui.index.node import Node

QUICK_CELLS = 50_000  # Work on so few coordinates is done at once; more goes to a background job.
INTERPRETED_CELLS = 2_000  # The same while kernels are interpreted, when more work might start the compiler.
TRACKED_SELECTION = 2_000  # A larger selection is dropped by an edit, since checking it would slow every click.
NO_IDS = np.empty(0, np.int64)

Change = Callable[[Dataset], object]


@dataclass(frozen=True)
class Display:
    layers: dict[str, bool] = field(default_factory=dict)  # Those switched from their default, by name.
    shading: bool = False
    split_depth: int | None = None  # How many levels of splits are drawn; None for all.
    covered: frozenset[str] = frozenset()  # What a walkthrough keeps out of sight while it is on show.


def blank_dataset() -> Dataset:
    """A textbook tree, in which every click adds a split, with two classes to start from."""
    dataset = Dataset(features=["x", "y"], leaf_size=1, split="cycle")
    dataset.add_class("Class 1")
    dataset.add_class("Class 2")
    return Dataset.from_state(dataset.state, dataset.next_id)


class Session(QObject):
    """Read `data`, a snapshot that is safe on any thread. Change the live `dataset` only through `edit`."""

    replacing = Signal()  # Another dataset is about to take this one's place.
    replaced = Signal()  # It has; `data_changed` follows.
    data_changed = Signal()  # Points, classes, settings or the tree.
    locking = Signal()  # A long edit is about to begin, and no other can until it ends.
    rebalanced = Signal(object)  # The Node whose subtree the last edit rebuilt.
    probe_changed = Signal()
    verdict_changed = Signal()
    selection_changed = Signal()
    class_changed = Signal()
    node_changed = Signal()  # The hovered or the selected node.
    display_changed = Signal()
    theme_changed = Signal()
    regions_loaded = Signal()  # The regions kernel, which comes before the others.
    kernels_loaded = Signal()
    entered = Signal()  # Typed or pasted points have filled an empty dataset.
    said = Signal(str)  # For the status bar.
    failed = Signal(object)  # An exception, for a message box.

    def __init__(self, dataset: Dataset | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.failed)
        self.jobs.abandoned.connect(self._drop_stale_verdict)
        self.dataset = blank_dataset() if dataset is None else dataset
        self.data = self.dataset.snapshot()
        self.view = View(self.data, self)
        self.display = Display()
        self.theme: Theme = LIGHT
        self.kernels_ready = self.regions_ready = True
        self.probe: Floats | None = None
        self.verdict: Verdict | None = None
        self.selection: Ints = NO_IDS
        self.hovered_node: Node | None = None
        self.selected_node: Node | None = None
        self.locked = False  # While a long edit runs in the background.
        self._class_tag = 0

    # The dataset

    def adopt(self, dataset: Dataset) -> None:
        self.replacing.emit()
        self.jobs.cancel("edit")
        self.jobs.cancel("verdict")
        self.dataset, self.data, self.locked = dataset, dataset.snapshot(), False
        self.probe = self.verdict = self.hovered_node = self.selected_node = None
        self.selection = NO_IDS
        self._class_tag = self.data.label_classes[0].tag if self.data.label_classes else 0
        self.display = replace(self.display, split_depth=None)
        self.view.start_over(self.data)
        self.replaced.emit()
        for signal in (self.data_changed, self.probe_changed, self.verdict_changed, self.selection_changed):
            signal.emit()
        self.class_changed.emit()
        self.node_changed.emit()

    def edit(
        self, change: Change, title: str = "Editing", size: int = 0, then: Callable[[], object] = lambda: None
    ) -> bool:
        """Call `change` with the live dataset, and show the outcome. Returns False if it was refused.

        `size` is the number of points that it touches. A large edit runs in the background under `title`.
        `then` is called once the change has been made and is on show.
        """
        if self.locked:
            self.said.emit("The last edit is still running. Wait for it, or cancel it.")
            return False
        dataset = self.dataset
        if not self.is_quick(size):
            self.locking.emit()
            self.locked = True
            self.jobs.start(
                "edit", lambda: change(dataset), lambda _: then(), title=title, ended=lambda: self._unlock(dataset)
            )
            return True
        try:
            made = self.attempt(lambda: change(dataset))
        finally:
            self._publish()
        if made:
            then()
        return made

    def attempt(self, action: Callable[[], object]) -> bool:
        """Call `action`, and show the message of any error that the user caused. Returns whether there was none."""
        try:
            action()
        except KdguiError as error:
            self.failed.emit(error)
            return False
        return True

    def is_quick(self, points: int) -> bool:
        return points * len(self.data.features) <= (QUICK_CELLS if self.kernels_ready else INTERPRETED_CELLS)

    def compute(self, name: str, title: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Answer a question about `data`: at once if it is small, else in a job that follows the newest request."""
        if self.is_quick(len(self.data)):
            self.jobs.cancel(name)
            self.attempt(lambda: done(work()))
        else:
            dataset = self.dataset
            self.jobs.start(
                name, work, lambda found: dataset is self.dataset and done(found), title=title, let_finish=True
            )

    def configure(self, **settings: Any) -> None:
        self.edit(lambda dataset: dataset.configure(**settings))

    def _unlock(self, dataset: Dataset) -> None:
        if dataset is self.dataset:
            self.locked = False
            self._publish()

    def _publish(self) -> None:
        before, self.data = self.data, self.dataset.snapshot()
        self.view.data = self.data
        tree_changed = self.data.tree.version is not before.tree.version
        if tree_changed:
            self.hovered_node = self.selected_node = None
            tracked = self.selection.tolist() if len(self.selection) <= TRACKED_SELECTION else []
            self.selection = np.array([point for point in tracked if point in self.data.tree], np.int64)
        self.data_changed.emit()
        if self.data.state is not before.state:
            self._classify()
        if tree_changed:
            self.selection_changed.emit()
            self.node_changed.emit()
            if self.dataset.tree.rebalanced is not None:
                self.rebalanced.emit(self.dataset.tree.rebalanced)

    # The probe

    def set_probe(self, point: ArrayLike | None) -> None:
        """Put the probe at a point with a value for every feature, and move the slice there."""
        self.probe = None if point is None else np.array(point, float)
        if self.probe is not None:
            self.view.slice_through(self.probe)
        self.probe_changed.emit()
        self._classify()

    def _classify(self) -> None:
        data, probe = self.data, self.probe
        if probe is not None and len(data):
            self.compute("verdict", "Classifying", lambda: Verdict.reach(data, probe), self._set_verdict)
        else:
            self.jobs.cancel("verdict")
            if self.verdict is not None:
                self._set_verdict(None)

    @property
    def verdict_is_current(self) -> bool:
        """On large data, the last verdict stays on show while the next is reached."""
        verdict = self.verdict
        return verdict is not None and verdict.probe is self.probe and verdict.data.state is self.data.state

    def _drop_stale_verdict(self, job: str) -> None:
        if job == "verdict" and not self.verdict_is_current:
            self._set_verdict(None)

    def _set_verdict(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self.verdict_changed.emit()

    # What the user has chosen

    @property
    def current_class(self) -> LabelClass | None:
        classes = self.data.label_classes
        return next((entry for entry in classes if entry.tag == self._class_tag), classes[0] if classes else None)

    @property
    def current_label(self) -> str:
        """The label for new points. Where there is no class yet, using it creates one."""
        return self.current_class.name if self.current_class else "Class 1"

    def choose_class(self, index: int) -> None:
        if 0 <= index < len(self.data.label_classes):
            self._class_tag = self.data.label_classes[index].tag
            self.class_changed.emit()

    def select(self, ids: ArrayLike) -> None:
        """Select points of `data` by id."""
        self.selection = np.sort(np.asarray(ids, np.int64))
        self.selection_changed.emit()

    def select_by(self, find: Callable[[], Ints]) -> None:
        """Select the ids that `find` returns, unless the points have changed by the time that it does."""
        version = self.data.tree.version

        def done(ids: Ints) -> None:
            if version is self.data.tree.version:
                self.select(ids)

        self.compute("selection", "Selecting", find, done)

    def hover_node(self, node: Node | None) -> None:
        if node != self.hovered_node:
            self.hovered_node = node
            self.node_changed.emit()

    def select_node(self, node: Node | None) -> None:
        if node != self.selected_node:
            self.selected_node = node
            self.node_changed.emit()

    def set_display(self, **changes: Any) -> None:
        self.display = replace(self.display, **changes)
        self.display_changed.emit()

    def show_layer(self, name: str, shown: bool) -> None:
        self.set_display(layers={**self.display.layers, name: shown})

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit()
