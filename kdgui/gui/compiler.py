"""Gets the kernels ready behind a window that is already usable.

On the first launch they are compiled into the cache by a child process, because the compiler would hold this one's
GIL. Then, and on every later launch, a thread loads them. Until it has, small jobs run in the interpreter.
"""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal

import kdgui
from kdgui.dataset import warmup as core_warmup
from kdgui.dataset.dataset import Dataset
from kdgui.gui.session import Session
from kdgui.index import jit
from kdgui.render import warmup as drawing_warmup

BEFORE_REGIONS = "First launch: compiling for speed. Regions follow shortly."
AFTER_REGIONS = "First launch: compiling the rest in the background."


def load_regions() -> None:
    """The one kernel that even a few points need compiled."""
    data = Dataset([(0, 0), (1, 1)], ["a", "b"])
    with jit.compiling():
        data.regions((0, 0), (1, 1), (2, 2), k=1)


def load_kernels() -> None:
    from kdgui.dataset.files import warmup as saving_warmup  # Brings in SQLAlchemy, which start-up does without.

    for warmup in (drawing_warmup, core_warmup, saving_warmup):
        warmup.compile_kernels()


def fill_cache() -> None:
    """The child's work. Its one line of output says that the regions can be loaded."""
    load_regions()
    print(flush=True)
    load_kernels()


def _marker() -> Path:
    """A file whose existence says that this source has been compiled by this Python and this numba."""
    from importlib.metadata import version

    root = Path(kdgui.__file__).parent
    folders = [jit.cache_folder(root / package).name for package in ("classify", "dataset/files", "render")]
    digest = hashlib.sha256(repr((folders, root, sys.version, version("numba"))).encode())
    return jit.cache_folder() / f"compiled-{digest.hexdigest()[:16]}"


class Compiler(QObject):
    noticed = Signal(str)  # What the status bar should say; empty when there is nothing.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._child = QProcess(self)
        self._child.readyReadStandardOutput.connect(self._load_regions)
        self._child.finished.connect(self._load_all)
        self._child.errorOccurred.connect(self._load_if_not_started)

    def hold(self) -> None:
        """From now until the kernels are loaded, let nothing small start the compiler."""
        self._session.kernels_ready = self._session.regions_ready = False
        jit.keep_interpreting(True)

    def start(self) -> None:
        if _marker().exists():
            self._load_regions()
            self._load_all()
        else:
            self.noticed.emit(BEFORE_REGIONS)
            # -P keeps a folder named kdgui in the working directory from standing in for the package.
            self._child.start(sys.executable, ["-P", "-c", f"from {__name__} import fill_cache; fill_cache()"])

    def stop(self) -> None:
        self._child.blockSignals(True)
        self._child.kill()
        self._child.waitForFinished()
        jit.keep_interpreting(False)

    def _load_if_not_started(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._load_all()

    def _load_regions(self) -> None:
        self._session.jobs.start("kernels", load_regions, ended=self._allow_regions)

    def _load_all(self) -> None:
        self._session.jobs.start("kernels", load_kernels, self._mark, ended=self._allow_all, let_finish=True)

    def _mark(self, _: None) -> None:
        with suppress(OSError):  # Without a cache, each launch is a first one, and no worse.
            _marker().touch()

    def _allow_regions(self) -> None:
        if self._child.state() == QProcess.ProcessState.Running:
            self.noticed.emit(AFTER_REGIONS)
        self._session.regions_ready = True
        self._session.regions_loaded.emit()

    def _allow_all(self) -> None:
        jit.keep_interpreting(False)
        self._allow_regions()
        self.noticed.emit("")
        self._session.kernels_ready = True
        self._session.kernels_loaded.emit()
