"""The window's actions: the time until all that follows is painted, regions included, and the longest pause in it."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.canvas import shown_window
from benchmarks.features import CASES, print_cases, sample
from benchmarks.timing import duration
from kdgui import Dataset
from kdgui.gui.document import made_ready
from kdgui.gui.window import MainWindow

CALM_SECONDS = 0.3  # Longer than the window waits before it starts a job.


def timed(window: MainWindow, action: Callable[[], object]) -> str:
    start = last = busy = time.perf_counter()
    longest = 0.0
    action()
    while True:
        QApplication.processEvents()
        now = time.perf_counter()
        longest = max(longest, now - last)
        busy = now if now - last > 0.002 or not window.session.jobs.idle else busy
        if now - busy > CALM_SECONDS:
            return f"{duration(max(busy - start, longest))} ({longest * 1000:.0f})"
        time.sleep(0.002)
        last = time.perf_counter()


def measure(window: MainWindow, kind: str, count: int, dim: int, classes: int) -> dict[str, str]:
    points, labels, _ = sample(kind, count, dim, classes)
    data, actions = made_ready(Dataset(points, labels)), window.commands.actions
    window.session.show_layer("regions", False)

    def click(tool: str) -> None:
        window.canvas.set_tool(tool)
        QTest.mouseClick(window.canvas, Qt.MouseButton.LeftButton)

    def show() -> None:
        window.document.adopt(data)
        window.docks.reveal("classify")
        window.session.show_layer("regions", True)

    work: dict[str, Callable[[], object]] = {
        "Show": show,
        "Classify": lambda: click("classify"),
        "Raise k": actions["more_k"].trigger,
        "Place a point": lambda: click("place"),
        "Undo": actions["undo"].trigger,
        "Zoom in": actions["zoom_in"].trigger,
        "Select all": actions["select_all"].trigger,
        "Rebuild": actions["rebuild"].trigger,
        "Open the search steps": actions["step_search"].trigger,
        "Open the points table": lambda: window.docks.reveal("points"),
        "Open Evaluate": lambda: window.docks.reveal("evaluate"),
    }
    return {name: timed(window, action) for name, action in work.items()}


def main() -> None:
    with shown_window() as window:
        print_cases([measure(window, *case[1:]) for case in CASES])


if __name__ == "__main__":
    main()
