"""The process around the window: settings, stray errors, garbage collection and leaving."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from kdgui.gui import dialogs
from kdgui.gui.compiler import Compiler
from kdgui.gui.icons import RESOURCES
from kdgui.gui.recovery import Recovery
from kdgui.gui.window import MainWindow

COLLECT_MILLISECONDS = 500


def collect_garbage() -> None:
    """What the automatic collector would do, but on the window's thread: Qt objects must not die on a job's."""
    due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)


class Application(QApplication):
    def __init__(self) -> None:
        gc.disable()
        super().__init__(["kdgui"])
        self.setOrganizationName("kdgui")
        self.setApplicationName("kdgui")
        self.setStyle("Fusion")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self.window = MainWindow()
        self.recovery = Recovery(self.window)
        self.compiler = Compiler(self.window.session)
        self.compiler.noticed.connect(self.window.status.notice.setText)
        self.window.closed.connect(self.compiler.stop)
        self.window.closed.connect(lambda: self.exit(0))
        self._collector = QTimer(self, interval=COLLECT_MILLISECONDS)
        self._collector.timeout.connect(collect_garbage)

    def run(self, path: Path | None) -> int:
        sys.excepthook = self._show_stray_error
        signal.signal(signal.SIGINT, lambda number, frame: QTimer.singleShot(0, self.window.close))
        self.window.session.kernels_loaded.connect(gc.freeze)  # numba's many objects need never be scanned again.
        self.compiler.hold()
        self.window.show()
        self._collector.start()
        self.window.canvas.painted.connect(
            lambda: QTimer.singleShot(0, self, lambda: self._get_going(path)), Qt.ConnectionType.SingleShotConnection
        )
        status = self.exec()
        if not self.window.session.jobs.idle:
            # A job is inside the compiler, which cannot be stopped and may crash if Python is taken down around it.
            QSettings().sync()
            os._exit(status)
        return status

    def _get_going(self, path: Path | None) -> None:
        """All that can wait until the window has been seen."""
        if not self.window.isVisible():
            return
        self.compiler.start()
        self.recovery.start(path)

    def _show_stray_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An exception in a slot would otherwise reach only the terminal."""
        sys.__excepthook__(kind, error, trace)
        QTimer.singleShot(0, self.window, lambda: dialogs.show_error(self.window, error))
