"""The application as a process of its own."""

import os
import subprocess
import sys

import pytest

FIRST_LAUNCH = """
import sys
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from kdgui.gui.application import Application

application = Application()
window = application.window
assert "sqlalchemy" not in sys.modules

def use(notice):
    for tool, x in [("place", 200), ("place", 400), ("classify", 250)]:
        window.canvas.set_tool(tool)
        QTest.mouseClick(window.canvas, Qt.MouseButton.LeftButton, pos=QPoint(x, x))
    window.canvas.repaint()
    print(notice, window.session.verdict.winner.name, {"numba", "polars"} & set(sys.modules), sep="|")
    window.close_now()

application.compiler.noticed.connect(use, Qt.ConnectionType.QueuedConnection)
sys.exit(application.run(None))
"""


def python(code, home, **variables):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CACHE", "CONFIG", "DATA")}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=kept | folders | variables, capture_output=True, text=True, timeout=60)


@pytest.mark.skipif(sys.platform != "linux", reason="Only on Linux do variables choose the folders and the display")
class TestLaunch:
    def test_the_first_launch_works_before_anything_is_compiled_and_closes_at_once(self, tmp_path):
        done = python(FIRST_LAUNCH, tmp_path, QT_QPA_PLATFORM="offscreen")
        notice, prediction, heavy_imports = done.stdout.strip().split("|")
        assert "compiling" in notice
        assert (prediction, heavy_imports, done.returncode) == ("Class 1", "set()", 0)

    def test_without_a_display_the_cause_is_named(self, tmp_path):
        done = python("from kdgui.gui.app import run; run()", tmp_path)
        assert "KdguiError: There is no display" in done.stderr

    def test_a_missing_library_is_named(self, tmp_path):
        (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
        done = python("from kdgui.gui.app import run; run()", tmp_path, PYTHONPATH=str(tmp_path))
        assert "KdguiError: A system library that Qt needs is missing (libEGL.so.1" in done.stderr
