"""Keeps unsaved work in the user's data folder, so that a crash loses none of it.

A recovery file is an ordinary .kdtree file that also names the file it stands in for. Whoever uses one holds the lock
beside it, and the system frees that lock when the process dies. So a file whose lock is free was abandoned.
"""

import os
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

import kdgui_storage as storage
from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.dataset.files.errors import explained
from kdgui.dataset.files.link import Link
from kdgui.dataset.files.opening import open_dataset
from kdgui.dataset.files.saving import write_changes, write_whole
from kdgui.dataset.state import State
from kdgui.errors import CancelledError
from kdgui_storage import Origin, StorageError

# An edit is drawn before it is recorded, and a drag is recorded a few times a second rather than at every step.
DELAY_SECONDS = 0.15
# A lock with no file beside it may belong to a window that is just about to take it.
NEW_LOCK_SECONDS = 60


def default_folder() -> Path:
    return user_data_path("kdgui") / "recovery"


class RecoveryFile:
    """A recovery file, and its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = storage.Lock.take(path.with_suffix(".lock"))
        self._link: Link | None = None

    def write(self, state: State, next_id: int, origin: Origin) -> None:
        link, self._link = self._link, None  # After a failure, start afresh.
        if link is None:
            self._link = write_whole(self.path, state, next_id, origin)
        else:
            self._link = write_changes(link, state, next_id, origin)

    def restore(self) -> Dataset:
        """The work as an unsaved dataset, whose Save goes to its original file if nobody has changed that since."""
        recorded = open_dataset(self.path)
        self._link = recorded.file
        origin = recorded.file.contents.description.origin
        original = None
        if origin and origin.path and origin.revision:
            original = Link(Path(os.fsdecode(origin.path)), origin.revision)
        data = Dataset.from_state(recorded.state, recorded.next_id)
        data.mark_saved(None, original)
        return data

    def release(self) -> None:
        """Leave the work for a later launch."""
        self._lock.release(delete=False)

    def discard(self) -> None:
        with suppress(StorageError):  # At worst, the work is offered once more.
            try:
                for file in (self.path, *self.path.parent.glob(f"{self.path.name}.*.partial")):
                    storage.delete(file)
            finally:
                self._lock.release(delete=True)


class Abandoned(NamedTuple):
    """Work that a dead window left. It stays locked until its file is adopted, discarded or released."""

    file: RecoveryFile
    title: str
    original: Path | None
    points: int | None  # None if the file is damaged.
    edited: datetime


def abandoned_work(folder: Path | None = None) -> list[Abandoned]:
    """Claim whatever no living window holds, latest first."""
    folder = folder or default_folder()
    found = []
    try:
        names = {file.stem for file in folder.iterdir() if file.suffix in (".kdtree", ".lock")}
    except OSError:
        return []
    for path in (folder / f"{name}.kdtree" for name in names):
        with suppress(StorageError, OSError):
            if path.exists() or time.time() - path.with_suffix(".lock").stat().st_mtime > NEW_LOCK_SECONDS:
                file = RecoveryFile(path)
                if path.exists():
                    found.append(_describe(file))
                else:
                    file.discard()
    return sorted(found, key=lambda work: work.edited, reverse=True)


def _describe(file: RecoveryFile) -> Abandoned:
    edited = datetime.fromtimestamp(file.path.stat().st_mtime)
    with suppress(StorageError), storage.reading(file.path) as recorded:
        if origin := recorded.origin():
            original = Path(os.fsdecode(origin.path)) if origin.path else None
            return Abandoned(file, origin.title, original, recorded.summary().points, edited)
    return Abandoned(file, file.path.name, None, None, edited)


class _Work(NamedTuple):
    state: State
    next_id: int
    origin: Origin


class Recorder:
    """Follows one window's dataset from a thread of its own. `on_error` is called there, once for a run of failures."""

    def __init__(self, on_error: Callable[[Exception], None], folder: Path | None = None) -> None:
        self._on_error = on_error
        self._folder = folder or default_folder()
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="kdgui-recovery")
        self._hurry = threading.Event()
        self._latest: _Work | None = None
        self._dropped = False
        self._queued: Future[None] | None = None
        # These belong to the recorder's thread.
        self._file: RecoveryFile | None = None
        self._written: _Work | None = None
        self._failing = False

    def record(self, data: Dataset, title: str) -> None:
        """Note what `data` is now, after an edit, a save or a change of dataset. It returns at once."""
        self._note(data, title)
        if self._queued is None or self._queued.running() or self._queued.done():
            self._queued = self._executor.submit(self._catch_up)

    def adopt(self, file: RecoveryFile, data: Dataset, title: str) -> None:
        """Go on in the file that `data` was restored from, so that the work is never only in memory."""
        self._note(data, title)
        self._executor.submit(self._switch_to, file)
        self._queued = self._executor.submit(self._catch_up)

    def flush(self) -> None:
        """Wait until everything noted so far is on the disk."""
        self._hurry.set()
        self._executor.submit(self._hurry.clear).result()

    def close(self, keep: bool = False) -> None:
        """Stop recording. The work is deleted, unless it is to be kept for the next launch."""
        if not keep:
            self._latest, self._dropped = None, True
        self._hurry.set()
        self._executor.shutdown()
        if self._file and keep:
            self._file.release()
        elif self._file:
            self._file.discard()
        self._file = None

    def _note(self, data: Dataset, title: str) -> None:
        self._latest = _Work(data.state, data.next_id, _origin_of(data, title)) if data.modified else None

    def _switch_to(self, file: RecoveryFile | None) -> None:
        if self._file:
            self._file.discard()
        self._file, self._written = file, None

    def _catch_up(self) -> None:
        if self._latest is not None:
            self._hurry.wait(DELAY_SECONDS)
        work = self._latest
        try:
            if work is None:
                self._switch_to(None)
            elif self._written is None or work.state is not self._written.state or work[1:] != self._written[1:]:
                self._write(work)
            self._written, self._failing = work, False
        except CancelledError:
            pass
        except Exception as error:
            if not self._failing:
                self._on_error(error)
            self._failing = True

    def _stop_if_dropped(self, fraction: float) -> None:
        if self._dropped:
            raise CancelledError

    def _write(self, work: _Work) -> None:
        with explained("keep a recovery copy in", self._folder), progress.watch(self._stop_if_dropped):
            self._file = self._file or RecoveryFile(self._folder / f"{secrets.token_hex(8)}.kdtree")
            self._file.write(*work)


def _origin_of(data: Dataset, title: str) -> Origin:
    title = title.encode(errors="replace").decode()  # It may come from a file name that is not Unicode.
    link = data.file
    return Origin(title, os.fsencode(link.path), link.token) if link else Origin(title, None, None)
