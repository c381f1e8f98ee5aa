"""Saving and opening a million points, beside the usual ways to keep a spatial index on disk."""

import os
import pickle
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from rtree import index
from scipy.spatial import cKDTree

from benchmarks.timing import best_of, duration, print_table
from kdgui import Dataset
from kdgui.dataset.classes import Coded
from kdgui.dataset.warmup import compile_kernels

POINTS = 1_000_000
QUERY = np.array([0.3, 0.6])
K = 5


def scipy_tree(points: np.ndarray) -> cKDTree:
    """With the settings that build fastest."""
    return cKDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)


def bulk_load(points: np.ndarray, path: Path) -> None:
    """Rtree's fastest way in, from arrays into large nodes. Unlike a save, it does not wait for the disk."""
    settings = index.Property(overwrite=True, leaf_capacity=1000, index_capacity=1000, fill_factor=0.99, pagesize=65536)
    index.Index(str(path), (np.arange(len(points)), points, points), properties=settings).close()


def pickle_durably(tree: cKDTree, path: Path) -> None:
    with path.open("wb") as file:
        pickle.dump(tree, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        os.fsync(file.fileno())


def unpickle(path: Path) -> cKDTree:
    with path.open("rb") as file:
        return pickle.load(file)


def median_of(work: Callable[[], object], repeats: int) -> float:
    """Waits for the disk vary too much for the best to be typical."""
    if hasattr(os, "sync"):
        os.sync()  # Earlier writes would be waited for too.
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def row(work: str, ours: float, peer: str, theirs: float) -> list[str]:
    return [work, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x"]


def measure(folder: Path) -> list[list[str]]:
    rng = np.random.default_rng(0)
    points = rng.random((POINTS, 2))
    labels = Coded(["a", "b", "c"], rng.integers(3, size=POINTS))
    path, arrays, pickled, rtree = (folder / name for name in ("points.kdtree", "points.npy", "tree.pickle", "rtree"))
    np.save(arrays, points)
    built = scipy_tree(points)

    saving, _ = best_of(lambda: Dataset(points, labels).save(path), 5)
    loading, _ = best_of(lambda: bulk_load(points, rtree), 2)
    pickle_durably(built, pickled)

    opening, ours = best_of(lambda: Dataset.open(path).classify(QUERY, k=K).ids, 9)
    building, rebuilt = best_of(lambda: scipy_tree(np.load(arrays)).query(QUERY, K)[1], 5)
    unpickling, unpickled = best_of(lambda: unpickle(pickled).query(QUERY, K)[1], 9)
    assert list(ours) == list(rebuilt) == list(unpickled) == list(index.Index(str(rtree)).nearest(QUERY, K))

    data = Dataset.open(path)
    pickling = median_of(lambda: pickle_durably(built, pickled), 21)
    inserting = median_of(lambda: (data.insert(rng.random((1, 2)), "a"), data.save()), 101)
    assert np.array_equal(Dataset.open(path).points, data.points)

    return [
        row("Build and first save", saving, "Rtree: bulk load to disk", loading),
        row("Open and first answer", opening, "scipy: load arrays and build", building),
        row("Open and first answer", opening, "scipy: unpickle, with no checks", unpickling),
        row("Insert one point and save durably (median)", inserting, "scipy: pickle a built tree, fsync", pickling),
    ]


def main() -> None:
    compile_kernels()
    # The system's temporary folder may be in memory, where waiting for the disk costs nothing.
    with tempfile.TemporaryDirectory(dir=Path.cwd(), prefix="benchmark-") as folder:
        print_table(["1M points × 2", "kdgui", "Peer", "Peer's time", "Speed-up"], measure(Path(folder)))


if __name__ == "__main__":
    main()
