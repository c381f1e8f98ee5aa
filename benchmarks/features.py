"""Every feature through the Python API and the commands, on three sizes of data that nothing was tuned to."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.inputs import Points, labels_for, points_and_queries
from benchmarks.timing import best_of, duration, print_table
from kdgui import Dataset
from kdgui.gui.compiler import load_kernels

# (title, kind of cloud, points, features, classes)
CASES = [
    ("10 × 2", "uniform", 10, 2, 2),
    ("10k × 20, 50 classes", "clustered", 10_000, 20, 50),
    ("1M × 2, duplicates", "duplicates", 1_000_000, 2, 3),
    ("1M × 4, 50 classes", "clustered", 1_000_000, 4, 50),
    ("1M × 20", "clustered", 1_000_000, 20, 3),
]
SLOW_SEARCH_FROM = 10_000_000  # Cells. Searching once for every point would take minutes here.


def sample(kind: str, count: int, dim: int, classes: int) -> tuple[Points, np.ndarray, Points]:
    points, queries = points_and_queries(kind, count, dim, 1000, seed=77)
    return points, labels_for(points, classes, 0.2), queries


def print_cases(columns: list[dict[str, str]]) -> None:
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    print_table(["Work", *(case[0] for case in CASES)], rows)


def measure(folder: Path, kind: str, count: int, dim: int, classes: int) -> dict[str, str]:
    points, labels, queries = sample(kind, count, dim, classes)
    data, path, table = Dataset(points, labels), folder / "points.kdtree", folder / "points.csv"
    np.savetxt(folder / "new.csv", queries, delimiter=",", header=",".join(data.features), comments="")
    small = count * dim < SLOW_SEARCH_FROM

    def command(*arguments: object) -> Callable[[], object]:
        line = [sys.executable, "-m", "kdgui", *map(str, arguments)]
        return lambda: subprocess.run(line, check=True, capture_output=True)

    work: dict[str, Callable[[], object] | None] = {
        "Build": lambda: Dataset(points, labels),
        "Classify one point": lambda: data.classify(queries[0]),
        "Classify 1,000 points": lambda: data.classify(queries),
        "Insert one and undo": lambda: (data.insert(queries[1], "0"), data.undo()),
        "Move one": lambda: data.move(3, queries[2]),
        "Trace": lambda: data.trace(queries[0]),
        "Regions, 256 × 256": lambda: data.regions((0, 0), (1, 1), (256, 256), through=queries[0]),
        "Evaluate k=1..25": data.evaluate if small else None,
        "Save whole": lambda: data.save(path, overwrite=True),
        "Open": lambda: Dataset.open(path),
        "`kdgui info`": command("info", path),
        "`kdgui classify`, 1,000 rows": command("classify", path, folder / "new.csv"),
        "`kdgui export`": command("export", path, "-o", table, "--force"),
        "`kdgui import`": command("import", table, "-o", folder / "imported.kdtree", "--force"),
        "`kdgui render`": command("render", path, "-o", folder / "map.png", "--force"),
    }
    return {
        name: duration(best_of(run, 1 if name.startswith(("`", "Evaluate", "Regions")) else 2)[0]) if run else "not run"
        for name, run in work.items()
    }


def main() -> None:
    load_kernels()
    with tempfile.TemporaryDirectory() as folder:
        print_cases([measure(Path(folder), *case[1:]) for case in CASES])


if __name__ == "__main__":
    main()
