"""Work that runs off the window's thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from kdgui import progress
from kdgui.errors import CancelledError

# Cancelled work stops at its next progress report. Only the compiler makes none, and it is not worth waiting for.
PATIENCE_SECONDS = 3.0


@dataclass(eq=False)
class Job:
    request: int
    name: str
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object] | None
    ended: Callable[[], object] | None
    title: str | None
    essential: bool
    fraction: float = 0.0
    cancelled: bool = False
    started: float = 0.0
    result: Any = None
    error: Exception | None = None
    thread: threading.Thread | None = None

    def report(self, fraction: float) -> None:
        self.fraction = fraction
        if self.cancelled:
            raise CancelledError("Cancelled.")


class Jobs(QObject):
    """Runs one job of each name at a time. A newer request supersedes the older, so results arrive in order."""

    changed = Signal()
    failed = Signal(object)  # An error of a job that has no handler of its own.
    abandoned = Signal(str)  # The name of a job that was cancelled or failed, with none to take its place.
    _finished = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._requests = count(1)
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        name: str,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        *,
        title: str | None = None,
        failed: Callable[[Exception], object] | None = None,
        ended: Callable[[], object] | None = None,
        let_finish: bool = False,
        essential: bool = False,
    ) -> int:
        """Call `work` on a thread, then `done` with its result, or `failed` with its error, on the window's thread.

        A job with a `title` shows its progress and a Cancel button. A cancelled or superseded job calls neither
        `done` nor `failed`; `ended` is called first, however a job that began has ended. With `let_finish`, a running
        job of this name still delivers, which keeps results flowing during a drag. Closing awaits an `essential` job.
        """
        job = Job(next(self._requests), name, work, done, failed, ended, title, essential)
        if not self._closed:
            if not let_finish:
                self.cancel(name)
            self._waiting[name] = job
            self._advance(name)
        return job.request

    def cancel(self, name: str) -> None:
        self._waiting.pop(name, None)
        if name in self._running:
            self._running[name].cancelled = True

    def is_running(self, name: str) -> bool:
        return name in self._running

    @property
    def running(self) -> list[Job]:
        return list(self._running.values())

    @property
    def idle(self) -> bool:
        return not self._running

    def close(self) -> None:
        """Stop every job and join its thread. Nothing is delivered afterwards."""
        self._closed = True
        self._waiting.clear()
        for job in self.running:
            job.cancelled = job.cancelled or not job.essential
        deadline = time.monotonic() + PATIENCE_SECONDS
        for job in self.running:
            assert job.thread is not None
            job.thread.join(None if job.essential else max(deadline - time.monotonic(), 0))
            if not job.thread.is_alive():
                del self._running[job.name]

    def _advance(self, name: str) -> None:
        if name in self._waiting and name not in self._running:
            job = self._running[name] = self._waiting.pop(name)
            job.started = time.monotonic()
            job.thread = threading.Thread(target=self._run, args=(job,), name=f"kdgui-job {name}", daemon=True)
            job.thread.start()
        self.changed.emit()

    def _run(self, job: Job) -> None:
        try:
            with progress.watch(job.report):
                job.result = job.work()
        except Exception as error:
            job.error = error
        if not self._closed:
            self._finished.emit(job.name)

    def _deliver(self, name: str) -> None:
        if self._closed:
            return
        job = self._running.pop(name)
        assert job.thread is not None
        job.thread.join()
        self._advance(name)
        if job.ended:
            job.ended()
        if (job.cancelled or job.error is not None) and not self.is_running(name):
            self.abandoned.emit(name)
        if job.cancelled:
            return
        if job.error is not None:
            (job.failed or self.failed.emit)(job.error)
        elif job.done:
            job.done(job.result)
