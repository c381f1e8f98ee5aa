"""Which walkthrough is on show, and at which step. The canvas, the diagram and the Steps panel all follow it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from kdgui.dataset.dataset import Dataset
from kdgui.errors import KdguiError
from kdgui.explain.build import BuildWalkthrough
from kdgui.explain.insert import InsertWalkthrough
from kdgui.explain.search import SearchWalkthrough
from kdgui.explain.walkthrough import Moment, Walkthrough
from kdgui.gui.session import Session

JOB = "walkthrough"
MOST_POINTS_AT_ONCE = 1_000  # Steps are Python objects, so a walkthrough goes to the background sooner than a query.
STEP_MILLISECONDS = 1_400
# The layers that would give away the end of each kind of walkthrough.
COVERED = {
    "search": {"regions", "neighbors", "verdict"},
    "build": {"regions", "neighbors", "probe", "splits"},
    "insert": {"regions", "neighbors", "verdict"},
}


class Stepper(QObject):
    replaced = Signal()  # There is another walkthrough, or none; `moved` follows.
    moved = Signal()  # To another step, or between playing and pausing.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.mode, self.active = "search", False
        self.walkthrough: Walkthrough | None = None
        self.message = ""  # Why there is no walkthrough.
        self.step, self.moment = 0, Moment()
        self._subject: object = None
        self._was_at_end = False
        self._bookmark: tuple[object, int] = (None, 0)  # Where the user was on leaving for another tab.
        self._player = QTimer(self, interval=STEP_MILLISECONDS)
        self._player.timeout.connect(lambda: self._go(self.step + 1))
        session.data_changed.connect(self._reconsider)
        session.probe_changed.connect(self._reconsider)
        session.replacing.connect(self._start_over)

    @classmethod
    def of(cls, session: Session) -> "Stepper":
        """The session's one stepper."""
        return session.findChild(cls) or cls(session)

    @property
    def data(self) -> Dataset:
        """Whose tree is on show. While a build is replayed, it is not the session's."""
        return self.walkthrough.data if self.walkthrough else self._session.data

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def set_active(self, active: bool) -> None:
        if self.walkthrough and not active:
            self._bookmark = self._subject, self.step
        self.active = active
        self._reconsider()

    def set_mode(self, mode: str) -> None:
        self.mode, self._subject, self._was_at_end = mode, None, False
        self._reconsider()

    def set_speed(self, speed: float) -> None:
        self._player.setInterval(round(STEP_MILLISECONDS / speed))

    def go_to(self, step: int) -> None:
        self._player.stop()
        self._go(step)

    def play_or_pause(self) -> None:
        if self.playing or self.walkthrough is None:
            self.go_to(self.step)
        else:
            self._player.start()
            self._go(0 if self.step == self.walkthrough.last else self.step + 1)

    def zoom_to_step(self) -> None:
        if self.walkthrough:
            view = self._session.view
            low, high = view.plane.project(self.walkthrough.extent(self.step))
            view.look(view.viewport.fitted(low, high, view.equal_scale))

    def _start_over(self) -> None:
        self._was_at_end, self._bookmark = False, (None, 0)

    def _go(self, step: int) -> None:
        if self.walkthrough is None:
            self.step, self.moment = 0, Moment()
        else:
            self.step = min(max(step, 0), self.walkthrough.last)
            self.moment = self.walkthrough.moment(self.step)
            self._was_at_end = self.step == self.walkthrough.last
            if self._was_at_end:
                self._player.stop()
        self.moved.emit()

    def _reconsider(self) -> None:
        session, data, probe = self._session, self._session.data, self._session.probe
        asked = (data.state.version, data.state.names, data.state.classes)
        if self.mode != "build":
            asked += (data.settings, probe is not None and probe.tolist())  # type: ignore[assignment]
        subject = (self.mode, asked) if self.active else None
        if subject == self._subject:
            return
        self._subject = subject
        session.jobs.cancel(JOB)
        if not self.active:
            self._show(None)
        elif not len(data):
            self._show(None, "Place some points, or open one of the Samples.")
        elif self.mode == "build":
            self._prepare(partial(BuildWalkthrough, data))
        elif probe is None:
            self._show(None, "Put down the probe first: choose Classify and click the canvas, or type its coordinates.")
        else:
            self._prepare(partial(SearchWalkthrough if self.mode == "search" else InsertWalkthrough, data, probe))

    def _prepare(self, make: Callable[[], Walkthrough]) -> None:
        size = len(self._session.data)
        if size > MOST_POINTS_AT_ONCE or not self._session.is_quick(size):
            self._show(None, "Recording the steps…", covering=True)
            self._session.jobs.start(JOB, make, self._show, title="Recording", failed=self._refuse, ended=self._ended)
            return
        try:
            self._show(make())
        except KdguiError as error:
            self._refuse(error)

    def _ended(self) -> None:
        if self.walkthrough is None and self.message.endswith("…") and not self._session.jobs.is_running(JOB):
            self._show(None, f"Cancelled. Click {self.mode.title()} to try again.", covering=True)

    def _refuse(self, error: Exception) -> None:
        self._show(None, str(error))
        if not isinstance(error, KdguiError):
            self._session.failed.emit(error)

    def _show(self, walkthrough: Walkthrough | None, message: str = "", covering: bool = False) -> None:
        self.walkthrough, self.message, self.step, self.moment = walkthrough, message, 0, Moment()
        covered = frozenset(COVERED[self.mode] if walkthrough or (covering and self.mode != "build") else ())
        if covered != self._session.display.covered:
            self._session.set_display(covered=covered)
        self.replaced.emit()
        if walkthrough is None:
            self.go_to(0)
            return
        (subject, step), self._bookmark = self._bookmark, (None, 0)
        # Whoever drags the probe at the end of a search wants to see how the outcome changes.
        self.go_to(step if subject == self._subject else walkthrough.last if self._was_at_end else 0)
