"""Regions, evaluation and the estimator beside scikit-learn: `python -m benchmarks.classifier [SECTION ...]`."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import neighbors
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from benchmarks.inputs import labels_for, points_and_queries
from benchmarks.timing import best_of, duration, print_table
from kdgui import Dataset
from kdgui.classify.evaluation import stratified_folds
from kdgui.dataset.warmup import compile_kernels
from kdgui.sklearn import KNeighborsClassifier

SIDE = 1024
NOISE = 0.1
Row = tuple[str, ...]


def compared(work: str, ours: float, theirs: float, agree: Any) -> Row:
    if not agree:
        raise AssertionError(f"scikit-learn disagrees on: {work}")
    return work, duration(ours), duration(theirs), f"{theirs / ours:.0f}x"


def peer(k: int = 5, **options: Any) -> Any:
    return neighbors.KNeighborsClassifier(k, algorithm="kd_tree", **{"n_jobs": -1, **options})


def region_row(
    kind: str, count: int, k: int, weights: str = "uniform", shaded: bool = False, noise: float = NOISE
) -> Row:
    points, _ = points_and_queries(kind, count, 2, 0)
    labels = labels_for(points, 3, noise)
    steps = (np.arange(SIDE) + 0.5) / SIDE
    cells = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    data, model = Dataset(points, labels), peer(k, weights=weights).fit(points, labels)
    paint = data.shaded_regions if shaded else data.regions
    ours, grid = best_of(partial(paint, (0, 0), (1, 1), (SIDE, SIDE), k=k, weights=weights, ties="label"), 5)
    theirs, expected = best_of(partial(model.predict_proba if shaded else model.predict, cells), 1)
    agree = np.allclose(grid[1].ravel(), expected.max(axis=1)) if shaded else np.array_equal(grid.ravel(), expected)
    notes = ", distance weights" * (weights == "distance") + ", shaded" * shaded + ", random labels" * (noise == 1)
    return compared(f"Regions, {kind} {count:,}, k={k}{notes}", ours, theirs, agree)


def regions() -> Iterator[Row]:
    for count in (100, 10_000, 200_000, 1_000_000):
        for k in (1, 15):
            yield region_row("uniform", count, k)
    for k in (1, 15):
        yield region_row("uniform", 10_000, k, noise=1)
    for count in (10_000, 1_000_000):
        yield region_row("clustered", count, 15)
        yield region_row("uniform", count, 15, weights="distance")
        yield region_row("uniform", count, 15, shaded=True)


def evaluation() -> Iterator[Row]:
    points, _ = points_and_queries("uniform", 50_000, 3, 0)
    labels, ks = labels_for(points, 3, NOISE), range(1, 26)
    search = GridSearchCV(
        peer(n_jobs=1), {"n_neighbors": ks}, cv=PredefinedSplit(stratified_folds(labels, 5, 0)), n_jobs=-1, refit=False
    )
    theirs, _ = best_of(lambda: search.fit(points, labels), 2)
    ours, report = best_of(lambda: Dataset(points, labels).evaluate(ks, folds=5, ties="label"))
    agree = np.allclose(list(report.accuracy.values()), search.cv_results_["mean_test_score"])
    yield compared("Accuracy for k=1..25, 50,000 × 3, the same 5 folds as GridSearchCV", ours, theirs, agree)

    points, queries = points_and_queries("uniform", 1_000_000, 3, 1_000_000)
    labels = labels_for(points, 3, NOISE)
    ours, predicted = best_of(lambda: KNeighborsClassifier().fit(points, labels).predict(queries))
    theirs, expected = best_of(lambda: peer().fit(points, labels).predict(queries), 2)
    yield compared("Fit 1,000,000 × 3 and predict as many, k=5", ours, theirs, np.array_equal(predicted, expected))


def main(wanted: list[str] | None = None) -> None:
    compile_kernels()
    for section in (regions, evaluation):
        if not wanted or section.__name__ in wanted:
            print_table(("Work", "kdgui", "scikit-learn", "Ratio"), section())


if __name__ == "__main__":
    main(sys.argv[1:])
