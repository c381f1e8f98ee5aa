"""Every kind of query equals brute force."""

import math
from fractions import Fraction

import numpy as np
import pytest

from kdgui import Dataset, KDTree
from kdgui.choices import SPLITS
from kdgui.index import nearest
from tests import oracle

METRICS = [{"metric": name} for name in ("euclidean", "manhattan", "chebyshev")]
METRICS += [{"metric": "minkowski", "p": p} for p in (1.1, 1.5, 3, 6.5)]


def cloud(random, count, dim):
    """Continuous points, or ones full of ties: whole numbers, tenths, or copies of a few."""
    return [
        random.normal(size=(count, dim)),
        random.integers(0, 4, (count, dim)).astype(float),
        random.integers(0, 30, (count, dim)) / 10,
        random.integers(0, 3, (5, dim))[random.integers(0, 5, count)].astype(float),
    ][random.integers(4)]


def assert_neighbours(tree, points, queries, k, **metric):
    distances, ids = tree.query(queries, k, **metric)
    for query, found_distances, found_ids in zip(queries, distances, ids, strict=True):
        expected_distances, expected_ids = oracle.nearest(points, np.arange(len(points)), query, k, **metric)
        if metric.get("metric") == "minkowski":  # Powers differ in the last bit between libraries, and so may ties.
            assert np.allclose(found_distances, expected_distances, rtol=1e-13, atol=0)
            assert np.allclose(
                oracle.distances(points[found_ids], query, **metric), found_distances, rtol=1e-13, atol=0
            )
            assert np.array_equal(np.lexsort((found_ids, found_distances)), np.arange(k))
        else:
            assert (found_ids.tolist(), found_distances.tolist()) == (
                expected_ids.tolist(),
                expected_distances.tolist(),
            )
    return distances, ids


def check_random_trees(seeds, most_points, queries):
    for seed in seeds:
        random = np.random.default_rng(seed)
        count, dim = int(random.integers(1, most_points)), int(random.choice([1, 2, 2, 3, 5, 9]))
        points, asked = np.split(cloud(random, count + queries, dim), [count])
        tree = KDTree(points, leaf_size=int(random.choice([1, 2, 7, 32, 100])), split=SPLITS[seed % 3])
        oracle.check_invariants(tree)
        metric = {**METRICS[seed % len(METRICS)]}
        if seed % 4 == 0:
            metric["axis_weights"] = random.uniform(0.1, 10, dim)
        k = min(count, int(random.choice([1, 2, 5, 10, 40, 255, 300, count])))
        distances, ids = assert_neighbours(tree, points, asked, k, **metric)

        reference = KDTree(points, leaf_size=count).query(asked, k, **metric)
        assert np.array_equal(ids, reference[1]), "the answer depends on the tree's shape"
        assert np.array_equal(tree.query(asked[0], k, **metric)[1], ids[0])
        in_radius = tree.query_radius(asked, distances[:, -1], **metric)
        boxes = np.sort([asked, asked[::-1]], axis=0)
        for row, in_box in enumerate(tree.query_box(*boxes)):
            assert set(ids[row]) <= set(in_radius[row])
            assert np.array_equal(in_box, oracle.inside(points, np.arange(count), *boxes[:, row]))
            if metric["metric"] != "minkowski":
                expected = oracle.within(points, np.arange(count), asked[row], distances[row, -1], **metric)
                assert np.array_equal(in_radius[row], expected)


@pytest.mark.usefixtures("both_tiers")
def test_small_trees_against_brute_force():
    check_random_trees(range(42), most_points=90, queries=3)


@pytest.mark.usefixtures("compiled")
def test_larger_trees_against_brute_force():
    check_random_trees(range(100, 240), most_points=1500, queries=12)


@pytest.mark.parametrize("metric", METRICS[:3])
def test_an_ordered_batch_on_all_cores_equals_one_on_one_core(metric):
    points, queries = np.random.default_rng(1).random((2, 150_000, 3)).round(2)
    tree = KDTree(points)
    distances, ids = tree.query(queries, 6, **metric)
    assert np.array_equal(ids, tree.query(queries, 6, workers=1, **metric)[1])
    assert np.array_equal(ids[::15_000], assert_neighbours(tree, points, queries[::15_000], 6, **metric)[1])
    balls = tree.query_radius(queries[:2000], distances[:2000, -1], **metric)
    assert all(np.isin(row, ball).all() for row, ball in zip(ids, balls, strict=False))


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("metric", METRICS[:2])
@pytest.mark.parametrize("kind", ["ties", "offset", "outlier", "far queries", "tiny", "huge", "weights", "edited"])
def test_the_scan_of_many_features_is_exact(metric, kind, monkeypatch):
    random = np.random.default_rng(2)
    points, queries = np.split(random.integers(0, 3, (770, 40)) + (kind != "ties") * random.random((770, 40)), [700])
    factor, offset = {"tiny": 1e-140, "huge": 1e140}.get(kind, 1), 1e9 * (kind == "offset")
    points, queries = points * factor + offset, queries * (1e40 if kind == "far queries" else factor) + offset
    points[5] *= 1e6 if kind == "outlier" else 1
    tree = KDTree(points[: 400 if kind == "edited" else 700])
    tree.insert(points[len(tree) :])
    scans, scan = [], nearest.scan
    monkeypatch.setattr(nearest, "scan", lambda *arguments: scans.append(scan(*arguments)))
    weights = 10 ** random.uniform(-0.3, 0.3, 40) if kind == "weights" else np.ones(40)
    for k in (1, 7, 50):
        assert_neighbours(tree, points, queries, k, axis_weights=weights, **metric)
    assert len(scans) == 3


@pytest.mark.usefixtures("both_tiers")
@pytest.mark.parametrize("p", [15, 200, 1.5, 5000])
@pytest.mark.parametrize("size", [1000, 0.001])
def test_minkowski_neither_overflows_nor_underflows(p, size):
    points, query = np.split(np.random.default_rng(3).uniform(0, 2 * size, (41, 3)), [40])
    gaps = np.abs(points - query)
    ratios = [[float(Fraction(gap) / Fraction(row.max())) for gap in row] for row in gaps]
    exact = gaps.max(axis=1) * [math.fsum(ratio**p for ratio in row) ** (1 / p) for row in ratios]
    distances, ids = KDTree(points, leaf_size=4).query(query[0], 5, metric="minkowski", p=p)
    assert np.array_equal(ids, np.argsort(exact)[:5])
    assert np.allclose(distances, np.sort(exact)[:5], rtol=1e-13, atol=0)


def test_whole_number_ties_survive_minkowski():
    points = [(3, 4, 5), (6, 0, 0), (5, 3, 4), (4, 5, 3)]
    assert KDTree(points).query_radius((0, 0, 0), 6, metric="minkowski", p=3).tolist() == [0, 1, 2, 3]


@pytest.mark.usefixtures("both_tiers")
def test_distances_that_round_to_the_same_value_tie():
    gap = 2.0**-26  # 1 + gap² differs from 1, but its square root does not.
    distances, ids = KDTree([(1, gap), (1, 0)]).query((0, 0), k=1)
    assert (distances.tolist(), ids.tolist()) == ([1.0], [0])


def test_float32_neighbours_are_exactly_one_apart():
    points = np.array([[10000], [10001]], np.float32)
    assert KDTree(points).query(points[0], 2)[0].tolist() == [0, 1]


def test_the_largest_coordinates_do_not_overflow():
    tree = KDTree([[1e150] * 1024, [-1e150] * 1024])
    assert tree.query([-1e150] * 1024, 2)[0] == pytest.approx([0, 64e150])


def test_an_empty_tree_has_empty_ranges_and_an_open_box_holds_everything():
    empty = KDTree(np.empty((0, 2)))
    assert empty.root is empty.bounds is None
    assert (empty.depth, len(empty.query_radius((0, 0), 1)), len(empty.query_box((0, 0), (1, 1)))) == (0, 0, 0)
    tree = KDTree(np.random.default_rng(4).random((2000, 2)))
    assert np.array_equal(tree.query_box([-np.inf] * 2, [np.inf] * 2), np.arange(2000))
    assert tree.query(np.empty((0, 2)), 3)[1].shape == (0, 3)
    assert tree.query_radius(np.empty((0, 2)), 1) == []


def test_p_alone_means_minkowski():
    points = [(3, 0), (2, 2)]
    assert KDTree(points).query((0, 0), p=1)[1].tolist() == [0]
    assert Dataset(points, ["axis", "diagonal"]).classify((0, 0), k=1, p=1).labels == "axis"


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("unit", [1, 1e-200])
def test_stored_points_among_many_copies_find_the_lowest_ids(unit):
    points = unit * np.random.default_rng(5).integers(0, 12, (6000, 2))
    for k in (1, 10, 60):
        assert_neighbours(KDTree(points), points, points[:60], k)


@pytest.mark.usefixtures("both_tiers")
def test_repeated_queries_get_their_own_answers():
    random = np.random.default_rng(0)
    points = random.normal(size=(60, 2))
    # Mirror images differ in single bits, which is where a hash is weakest.
    distinct = (random.normal(size=(20, 1, 2)) * [(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 1), (-0.0, 1)]).reshape(-1, 2)
    assert_neighbours(KDTree(points), points, distinct[random.integers(0, len(distinct), 600)], 3)
