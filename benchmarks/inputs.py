"""Seeded inputs of the kinds that users bring."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


def points_and_queries(kind: str, count: int, dim: int, queries: int, seed: int = 0) -> tuple[Points, Points]:
    """Points, and further queries from the same distribution."""
    random = np.random.default_rng(seed)
    total = count + queries
    if kind == "clustered":
        cluster = random.integers(0, 30, total)
        centres, widths = random.random((30, dim)), 10 ** random.uniform(-3, -1.3, (30, 1))
        rows = centres[cluster] + widths[cluster] * random.standard_normal((total, dim))
    elif kind == "duplicates":
        rows = random.random((count // 50, dim))[random.integers(0, count // 50, total)]
    elif kind == "photo":
        from sklearn.datasets import load_sample_images

        pixels = np.concatenate([image.reshape(-1, 3) for image in load_sample_images().images])
        rows = random.permutation(pixels)[:total].astype(np.float64)
    else:
        rows = random.random((total, dim))
    points = rows[:count]
    return (points[np.argsort(points[:, 0])] if kind == "sorted" else points.copy()), rows[count:].copy()


def labels_for(points: Points, classes: int, noise: float, seed: int = 0) -> NDArray[np.int64]:
    """Classes that form wavy bands, with a share `noise` of the labels drawn at random."""
    random = np.random.default_rng(seed)
    bands = np.floor(4 * points[:, 0] + np.sin(9 * points[:, 1]) / 2 + 2 * points[:, -1]).astype(np.int64) % classes
    return np.where(random.random(len(points)) < noise, random.integers(0, classes, len(points)), bands)
