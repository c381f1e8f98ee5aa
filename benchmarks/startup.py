"""Start-up as a whole process: the first launch and later ones, beside only importing scikit-learn and pyplot.

Each launch places three points and classifies a probe with mouse events as soon as the canvas has been painted.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

from benchmarks.timing import best_of, duration, print_table

REPEATS = 3
PEER = "import sklearn.neighbors, matplotlib.pyplot"
# The real command, with a hook on the canvas that notes the times and stands in for the user.
LAUNCH = """
import json, sys, time
from PySide6.QtCore import QPoint, Qt, QTimer
from kdgui.cli import main
from kdgui.gui.canvas import Canvas

times, paint = {}, Canvas.paintEvent

def painted(canvas, event):
    paint(canvas, event)
    if not times:
        times["shown"] = time.time()
        assert not {"numba", "sqlalchemy", "polars"} & set(sys.modules)
        QTimer.singleShot(1, lambda: use(canvas))  # After the compiler and the loading have been set going.
    elif canvas.session.verdict and "used" not in times:
        times["used"] = time.time()
    if canvas.scene.layers["regions"].picture and "regions" not in times:
        times["regions"] = time.time()
    if sys.argv[1] in times:
        QTimer.singleShot(0, lambda: finish(canvas))

def use(canvas):
    from PySide6.QtTest import QTest
    for tool, x in [("place", 200), ("place", 300), ("place", 400), ("classify", 250)]:
        canvas.set_tool(tool)
        QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=QPoint(x, x))

def finish(canvas):
    if canvas.session.kernels_ready or sys.argv[1] == "used":
        print(json.dumps(times), flush=True)
        canvas.window().close_now()
    else:
        QTimer.singleShot(100, lambda: finish(canvas))

Canvas.paintEvent = painted
main([])
"""


def launch(home: str, until: str) -> dict[str, float]:
    """Seconds from starting the process to each milestone, with caches and preferences under `home`."""
    folders = {f"XDG_{kind}_HOME": os.path.join(home, kind) for kind in ("CACHE", "CONFIG", "DATA")}
    platform = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
    start = time.time()
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH, until], env=os.environ | folders | platform, stdout=subprocess.PIPE, check=True
    )
    return {name: moment - start for name, moment in json.loads(done.stdout.splitlines()[0]).items()}


def best(runs: list[dict[str, float]]) -> dict[str, float]:
    return {name: min(run[name] for run in runs if name in run) for name in runs[-1]}


def main() -> None:
    peer, _ = best_of(lambda: subprocess.run([sys.executable, "-c", PEER], check=True), REPEATS)
    firsts = []
    for _ in range(REPEATS - 1):
        with tempfile.TemporaryDirectory() as home:
            firsts.append(launch(home, until="used"))
    with tempfile.TemporaryDirectory() as home:
        firsts.append(launch(home, until="regions"))
        laters = [launch(home, until="regions") for _ in range(REPEATS)]
    rows = [
        [name, *(duration(times[milestone]) for milestone in ("shown", "used", "regions")), duration(peer)]
        for name, times in (("First launch", best(firsts)), ("Later launch", best(laters)))
    ]
    print_table(["Start-up", "Window painted", "Placed and classified", "Regions drawn", f"`{PEER}`"], rows)


if __name__ == "__main__":
    main()
