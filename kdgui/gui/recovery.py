"""Records the window's unsaved work in the background, and offers back what a crash left."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from kdgui.gui import dialogs
from kdgui.gui.window import MainWindow

if TYPE_CHECKING:
    from kdgui.dataset.files.recovery import Abandoned, Recorder


class Recovery(QObject):
    _recording_failed = Signal(object)  # From the recorder's thread.

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.recorder: Recorder | None = None
        self._claimed: list[Abandoned] = []  # Locked by this window, so that no other offers them too.
        self._recording_failed.connect(self._session.failed)
        window.document.changed.connect(self._record)
        window.closed.connect(self._close)

    def start(self, path: Path | None = None) -> None:
        """Start recording, and offer any abandoned work. Open `path`, unless the user restores some instead."""

        def prepare() -> None:
            # Imported on the job's thread, because it brings in SQLAlchemy, which start-up does without.
            from kdgui.dataset.files.recovery import Recorder, abandoned_work

            self.recorder = Recorder(self._recording_failed.emit)
            self._claimed = abandoned_work()

        def offer(_: None) -> None:
            if not self._offer_each(path) and path:
                self._window.document.open(path)

        self._session.jobs.start("recovery", prepare, offer, ended=self._record)

    def _record(self) -> None:
        if self.recorder:
            self.recorder.record(self._session.dataset, self._window.document.name)

    def _offer_each(self, path: Path | None) -> bool:
        """Returns whether the user chose to restore one."""
        while self._claimed:
            work = self._claimed[0]
            displaced = path if path and not (work.original and work.original.resolve() == path.resolve()) else None
            restore = "Restore Instead" if displaced else "Restore"
            answer = dialogs.ask(self._window, _question(work, len(self._claimed) - 1, displaced), [restore, "Discard"])
            if work not in self._claimed:  # The window was closed meanwhile.
                return True
            if answer == restore:
                self._release(keeping=1)
                self._window.document.load(f"Restoring {work.title}", work.file.restore, work.title, self._take_over)
                return True
            del self._claimed[0]
            if answer == "Discard":
                work.file.discard()
            else:
                work.file.release()
        return False

    def _take_over(self) -> None:
        assert self.recorder is not None
        work = self._claimed.pop()
        self.recorder.adopt(work.file, self._session.dataset, work.title)
        self._session.said.emit(f"Restored “{work.title}”. It is not saved yet.")

    def _release(self, keeping: int = 0) -> None:
        while len(self._claimed) > keeping:
            self._claimed.pop().file.release()

    def _close(self) -> None:
        recorder, self.recorder = self.recorder, None
        if recorder:
            recorder.close()
        self._release()


def _question(work: "Abandoned", others: int, displaced: Path | None) -> str:
    size = "damaged" if work.points is None else f"{work.points:,} point{'s' * (work.points != 1)}"
    lines = [f"kdgui stopped before “{work.title}” was saved. Restore the unsaved work?", ""]
    lines.append(f"Last edited {work.edited:%Y-%m-%d %H:%M}; {size}.")
    if work.original:
        lines.append(f"Its file: {work.original}")
    lines += ["", "Cancel keeps it for the next launch."]
    if displaced:
        lines.append(f"Restoring leaves “{displaced.name}” unopened. Discard and Cancel go on to open it.")
    if others:
        lines.append(f"Other unsaved datasets: {others}. Start kdgui again to restore each in its own window.")
    return "\n".join(lines)
