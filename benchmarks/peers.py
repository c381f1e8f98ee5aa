"""The other kd-trees behind one interface, each on all cores."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import flannrust
import napf
import numpy as np
import pykdtree.kdtree
import scipy.spatial
from sklearn.neighbors import NearestNeighbors

from benchmarks.inputs import Points
from kdgui.index.pool import CORES

ANY_P = (1, 2, 3, math.inf)


@dataclass(frozen=True)
class Peer:
    name: str
    build: Callable[[Points, float, int], Any]  # (points, p, leaf size)
    nearest: Callable[[Any, Points, int, float], Any]  # Distances, which may be squared.
    within: Callable[[Any, Points, float], Any] | None = None  # A list of ids for each query, in any order.
    exponents: tuple[float, ...] = ANY_P
    squared: bool = False
    leaf_sizes: tuple[int, ...] = (10, 32)


def _scipy(name: str, balanced: bool) -> Peer:
    return Peer(
        name,
        lambda points, p, leaf: scipy.spatial.cKDTree(points, leaf, compact_nodes=balanced, balanced_tree=balanced),
        lambda tree, queries, k, p: tree.query(queries, k, p=p, workers=CORES)[0],
        lambda tree, queries, radius: tree.query_ball_point(queries, radius, workers=CORES, return_sorted=False),
    )


def _scikit_learn(name: str, algorithm: str, leaf_sizes: tuple[int, ...]) -> Peer:
    return Peer(
        name,
        lambda points, p, leaf: NearestNeighbors(algorithm=algorithm, leaf_size=leaf, p=p, n_jobs=CORES).fit(points),
        lambda tree, queries, k, p: tree.kneighbors(queries, k)[0],
        lambda tree, queries, radius: tree.radius_neighbors(queries, radius, return_distance=False),
        leaf_sizes=leaf_sizes,
    )


BRUTE_FORCE = _scikit_learn("scikit-learn (brute)", "brute", (30,))

TREES = [
    _scipy("scipy (balanced)", balanced=True),
    _scipy("scipy (sliding midpoint)", balanced=False),
    _scikit_learn("scikit-learn", "kd_tree", (10, 32)),
    Peer(
        "pykdtree",
        lambda points, p, leaf: pykdtree.kdtree.KDTree(points, leaf),
        lambda tree, queries, k, p: tree.query(queries, k, sqr_dists=True)[0],
        exponents=(2,),
        squared=True,
    ),
    Peer(
        "napf",
        lambda points, p, leaf: napf.KDT(points, int(p), leaf, CORES),
        lambda tree, queries, k, p: tree.knn_search(queries, k, CORES)[0],
        lambda tree, queries, radius: tree.radius_search(queries, radius**2, False, CORES)[0],
        exponents=(1, 2),
        squared=True,
    ),
    Peer(
        "flannrust",
        lambda points, p, leaf: flannrust.KDTree(points, leaf, "l1" if p == 1 else "l2", CORES),
        lambda tree, queries, k, p: tree.query(queries, k, workers=CORES)[0],
        lambda tree, queries, radius: tree.query_radius(queries, radius**2, sorted=False, workers=CORES)[0],
        exponents=(1, 2),
        squared=True,
    ),
]


def true_distances(peer: Peer, answer: Any, p: float, shape: tuple[int, ...]) -> Points:
    distances = np.asarray(answer).reshape(shape)
    return np.sqrt(distances) if peer.squared and p == 2 else distances
