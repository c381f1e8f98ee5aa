"""The canvas at a million points: a whole frame beside a pyqtgraph scatter, and a click beside one at 1,000 points.

Both sides paint real, visible widgets with plots of the same size. Regions are computed in the background, so they are
left out of both measurements. A pan keeps the pixels that stay in view, while a zoom draws every point again. Without a
display, Qt's offscreen platform is used.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pyqtgraph
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import duration, print_table
from kdgui.dataset.classes import Coded
from kdgui.dataset.dataset import Dataset
from kdgui.gui.compiler import load_kernels
from kdgui.gui.document import made_ready
from kdgui.gui.window import MainWindow
from kdgui.render.culling import points_in_box

MILLION = 1_000_000

Step = Callable[[int], object]


class TimedPlot(pyqtgraph.PlotWidget):
    """pyqtgraph may paint twice for one move. Only a single painting is counted against it."""

    def __init__(self) -> None:
        self.times: list[float] = []
        super().__init__()

    def paintEvent(self, event: QPaintEvent) -> None:
        start = time.perf_counter()
        super().paintEvent(event)
        if event.rect().width() > self.width() / 2 and event.rect().height() > self.height() / 2:
            self.times.append(time.perf_counter() - start)


def pan_pixels(number: int) -> int:
    return 12 if number % 2 else -12


def zoom_factor(number: int) -> float:
    return 1 / 1.05 if number % 2 else 1.05


def make_data(count: int, shape: str) -> Dataset:
    random, codes = np.random.default_rng(0), np.arange(count) % 3
    if shape == "uniform":
        points = random.random((count, 2))
    else:
        points = random.normal(size=(count, 2)) + np.array([(0, 0), (4, 0), (2, 3)])[codes]
    return made_ready(Dataset(points, Coded(["a", "b", "c"], codes)))


def median_time(step: Step, count: int) -> float:
    """Of `step` and the painting that it causes, after one run that is not counted."""
    times = []
    for number in range(count + 1):
        start = time.perf_counter()
        step(number)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def frames(window: MainWindow) -> Iterator[list[str]]:
    view = window.session.view
    for shape in ("clustered", "uniform"):
        data = make_data(MILLION, shape)
        window.document.adopt(data)
        plot = TimedPlot()
        points, classes = data.points, data.class_indexes
        for index, entry in enumerate(data.label_classes):
            # pyqtgraph's quickest form: one item a class, with one brush, no outline and cached sprites.
            plot.addItem(pyqtgraph.ScatterPlotItem(pos=points[classes == index], size=2, pen=None, brush=entry.color))
        plot.resize(window.canvas.size())
        box = plot.getViewBox()
        moves: dict[str, tuple[Step, Step]] = {
            "Pan": (
                lambda number: view.pan(pan_pixels(number), pan_pixels(number)),
                lambda number, box=box: box.translateBy(np.multiply(view.viewport.pixel, pan_pixels(number))),
            ),
            "Zoom": (
                lambda number: view.zoom(zoom_factor(number)),
                lambda number, box=box: box.scaleBy([1 / zoom_factor(number)] * 2),
            ),
        }
        for name, (our_move, their_move) in moves.items():
            view.fit()
            low, high = view.viewport.low, view.viewport.high
            assert len(points_in_box(data.tree.version, view.plane, low, high).slots) == MILLION
            ours = median_time(our_move, 40)
            box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
            plot.show()
            QTest.qWaitForWindowExposed(plot)
            QApplication.processEvents()
            plot.times.clear()
            median_time(their_move, 4)
            theirs = statistics.median(plot.times)
            plot.hide()
            yield [f"{name}, 1M {shape} points", duration(ours), duration(theirs), f"{theirs / ours:.0f}x"]


def click_time(window: MainWindow, count: int, shape: str) -> float:
    window.document.adopt(make_data(count, shape))
    window.canvas.set_tool("place")
    QApplication.processEvents()
    clicks, middle = 60, window.canvas.rect().center()
    offsets = np.random.default_rng(1).integers(-150, 150, (clicks + 1, 2)).tolist()
    button = Qt.MouseButton.LeftButton
    seconds = median_time(lambda n: QTest.mouseClick(window.canvas, button, pos=middle + QPoint(*offsets[n])), clicks)
    assert len(window.session.data) == count + clicks + 1
    return seconds


def clicks(window: MainWindow) -> Iterator[list[str]]:
    for shape in ("clustered", "uniform"):
        small, large = (click_time(window, count, shape) for count in (1_000, MILLION))
        yield [
            f"Click to repainted point and splits, {shape}",
            duration(small),
            duration(large),
            f"{large / small:.1f}x",
        ]


@contextmanager
def shown_window() -> Iterator[MainWindow]:
    """A window with its kernels loaded and the default layout."""
    application = QApplication.instance() or QApplication([])
    load_kernels()
    with tempfile.TemporaryDirectory() as preferences:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        window = MainWindow()
        window.show()
        QTest.qWaitForWindowExposed(window)
        viewport = window.session.view.viewport
        print(f"A plot of {viewport.width} x {viewport.height} pixels, on Qt's {application.platformName()} platform.")
        yield window
        window.close_now()


def main() -> None:
    with shown_window() as window:
        window.session.show_layer("regions", False)
        print_table(["Work", "1,000 points", "1M points", "Ratio"], clicks(window))
        print_table(["Frame", "kdgui, with splits", "pyqtgraph", "Speed-up"], frames(window))


if __name__ == "__main__":
    main()
