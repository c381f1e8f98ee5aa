"""The tree beside its peers: `python -m benchmarks.index [SECTION ...]`.

Every peer first answers a tenth of the queries at each of its leaf sizes. The two fastest then run in full, and the
better is reported. All answers are checked against ours.
"""

import math
import os
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import flannrust
import numpy as np

from benchmarks.inputs import Points, points_and_queries
from benchmarks.peers import BRUTE_FORCE, TREES, Peer, true_distances
from benchmarks.timing import best_of, duration, print_table
from kdgui import KDTree
from kdgui.dataset.warmup import compile_kernels

MILLION = 1_000_000
HEADER = ("Work", "kdgui", "Fastest peer", "Its time", "Ratio")
Row = tuple[str, ...]


def compared(work: str, ours: float, theirs: tuple[float, str]) -> Row:
    return work, duration(ours), theirs[1], duration(theirs[0]), f"{theirs[0] / ours:.1f}x"


class Contest:
    """One set of points, with every tree that supports the metric built on it."""

    def __init__(self, name: str, points: Points, queries: Points, p: float = 2, peers: list[Peer] = TREES) -> None:
        metric = {1: ", Manhattan", 2: "", math.inf: ", Chebyshev"}.get(p, f", p={p}")
        self.name = f"{name} {len(points):,} × {points.shape[1]}, {len(queries):,} queries{metric}"
        self.queries, self.p, self.ours = queries, p, KDTree(points)
        self.theirs = [
            (peer, peer.build(points, p, leaf)) for peer in peers if p in peer.exponents for leaf in peer.leaf_sizes
        ]

    def nearest(self, k: int) -> Row:
        seconds, (expected, _) = best_of(lambda: self.ours.query(self.queries, k, "minkowski", self.p))

        def agrees(peer: Peer, answer: Any, count: int) -> bool:
            return np.allclose(true_distances(peer, answer, self.p, (count, k)), expected[:count], rtol=1e-9, atol=1e-9)

        runs = [(peer, partial(peer.nearest, tree, k=k, p=self.p)) for peer, tree in self.theirs]
        return compared(f"{self.name}, k={k}", seconds, self._fastest(runs, agrees))

    def within(self, about: int) -> Row:
        radius = float(np.median(self.ours.query(self.queries[:1001], about)[0][:, -1])) * 1.000001
        seconds, expected = best_of(lambda: self.ours.query_radius(self.queries, radius))

        def agrees(peer: Peer, answer: Any, count: int) -> bool:
            return all(sorted(answer[row]) == expected[row].tolist() for row in range(0, count, 50))

        runs = [(peer, partial(peer.within, tree, radius=radius)) for peer, tree in self.theirs if peer.within]
        return compared(f"{self.name}, radius with about {about} hits", seconds, self._fastest(runs, agrees))

    def _fastest(self, runs: list[tuple[Peer, Any]], agrees: Callable[[Peer, Any, int], bool]) -> tuple[float, str]:
        def timed(peer: Peer, run: Any, count: int, repeats: int) -> float:
            seconds, answer = best_of(lambda: run(self.queries[:count]), repeats)
            if not agrees(peer, answer, count):
                raise AssertionError(f"{peer.name} disagrees on {self.name}")
            return seconds

        finalists = sorted(runs, key=lambda entry: timed(*entry, len(self.queries) // 10, 1))[:2]
        return min((timed(peer, run, len(self.queries), 3), peer.name) for peer, run in finalists)


def contest(kind: str, count: int, dim: int, queries: int, p: float = 2, peers: list[Peer] = TREES) -> Contest:
    return Contest(kind, *points_and_queries(kind, count, dim, queries), p, peers)


def build() -> Iterator[Row]:
    for kind, dim in (("uniform", 2), ("uniform", 3), ("clustered", 3), ("duplicates", 2), ("sorted", 2), ("photo", 3)):
        points, _ = points_and_queries(kind, MILLION // (1 + (kind == "photo")), dim, 0)
        builds = [(peer.name, partial(peer.build, points, 2, 32)) for peer in TREES]
        finalists = sorted(builds, key=lambda entry: best_of(entry[1], 1)[0])[:2]
        theirs = min((best_of(run, 5)[0], name) for name, run in finalists)
        yield compared(f"Build, {kind} {len(points):,} × {dim}", best_of(partial(KDTree, points), 5)[0], theirs)


def nearest() -> Iterator[Row]:
    for case in (
        ("uniform", MILLION, 2, 300_000),
        ("uniform", MILLION, 3, 300_000),
        ("clustered", MILLION, 3, 300_000),
        ("duplicates", MILLION, 2, 300_000),
        ("sorted", MILLION, 2, 300_000),
        ("photo", 400_000, 3, 100_000),
        ("uniform", 200_000, 8, 20_000),
    ):
        yield from map(contest(*case).nearest, (1, 10))


def variants() -> Iterator[Row]:
    for count, dim, queries in ((MILLION, 2, 200_000), (MILLION, 3, 200_000), (200_000, 8, 5000)):
        for p in (1, math.inf, 3):
            yield from map(contest("uniform", count, dim, queries, p).nearest, (1, 10))
        euclidean = contest("uniform", count, dim, queries // 2)
        yield euclidean.nearest(100)
        yield euclidean.within(20)


def small() -> Iterator[Row]:
    for count, dim in ((1000, 2), (1000, 3), (10_000, 2), (10_000, 3)):
        yield from map(contest("uniform", count, dim, 200_000).nearest, (1, 10))


def wide() -> Iterator[Row]:
    peers = [*TREES, BRUTE_FORCE]
    yield contest("uniform", 50_000, 16, 2000, peers=peers).nearest(5)
    yield contest("clustered", 50_000, 16, 2000, peers=peers).nearest(5)
    yield contest("uniform", 20_000, 512, 1000, peers=[BRUTE_FORCE]).nearest(5)
    if folder := os.environ.get("KDGUI_TEST_DATA"):
        digits = (
            np.loadtxt(Path(folder, f"optdigits.{part}"), delimiter=",")[:, :64].copy() for part in ("tra", "tes")
        )
        yield Contest("optdigits", *digits, peers=peers).nearest(5)


def loop() -> Iterator[Row]:
    points, others = points_and_queries("uniform", MILLION, 2, 200_000)

    def timed(insert: Any, query: Any) -> tuple[float, Any]:
        def run() -> Any:
            for point, asked in zip(others[:100_000], others[100_000:], strict=True):
                insert(point)
                answer = query(asked, 10)
            return answer[1]

        seconds, ids = best_of(run, 1)
        return seconds / 100_000, np.ravel(ids).tolist()

    ours, theirs = [], []
    for leaf_size in (10, 32, 10, 32):
        tree, peer = KDTree(points), flannrust.DynamicKDTree(2, "float64", leaf_size)
        peer.add_points(points)
        ours.append(timed(tree.insert, tree.query))
        theirs.append(timed(peer.add_points, peer.query))
        if ours[-1][1] != theirs[-1][1]:
            raise AssertionError("flannrust disagrees after the inserts")
    yield compared("One insert, then one k=10 query, on 1,000,000 × 2", min(ours)[0], (min(theirs)[0], "flannrust"))


def churn() -> Iterator[Row]:
    points, queries = points_and_queries("uniform", 2 * MILLION, 2, 300_000)
    for start in (0, MILLION):
        tree = KDTree(points[:start])
        inserting, _ = best_of(partial(tree.insert, points[start : start + MILLION]), 1)
        removed, kept = np.split(np.random.default_rng(0).permutation(len(tree)), [MILLION // 2])
        removing, _ = best_of(partial(tree.remove, removed), 1)
        edited, fresh = (best_of(partial(each.query, queries, 10), 5) for each in (tree, KDTree(points[kept])))
        if not np.array_equal(edited[1][0], fresh[1][0]):
            raise AssertionError("The edited tree disagrees with a fresh one")
        yield f"{start:,}", *map(duration, (inserting, removing, edited[0], fresh[0])), f"{edited[0] / fresh[0]:.2f}"


def growth() -> Iterator[Row]:
    for count in (MILLION // 10, MILLION, 10 * MILLION):
        points, queries = points_and_queries("uniform", count, 2, 300_000)
        building, _ = best_of(partial(KDTree, points))
        tracemalloc.start()
        tree = KDTree(points)
        held, peak = tracemalloc.get_traced_memory()
        querying = best_of(partial(tree.query, queries, 10))[0]
        tree.insert(queries[: count // 50])
        edited = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        per_step = f"{building / (count * math.log2(count)) * 1e9:.2f} ns"
        sizes = (f"{size / count:.0f}" for size in (held, peak, edited))
        yield f"{count:,}", duration(building), per_step, duration(querying), *sizes


SECTIONS = {
    **dict.fromkeys((build, nearest, variants, small, wide, loop), HEADER),
    churn: ("Points at first", "1M inserts", "500k removals", "300k queries, k=10", "On a fresh build", "Time ratio"),
    growth: ("Points × 2", "Build", "Over n log₂ n", "300k queries, k=10", "Bytes a point", "Peak", "After inserts"),
}


def main(wanted: list[str] | None = None) -> None:
    compile_kernels()
    for section, header in SECTIONS.items():
        if not wanted or section.__name__ in wanted:
            print_table(header, section())


if __name__ == "__main__":
    main(sys.argv[1:])
