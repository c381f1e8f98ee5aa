"""Inputs of the kinds that have broken other kd-trees."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

from kdgui import KdguiError, KDTree, limits
from kdgui.index.metric import Metric
from kdgui.index.trace import _record
from tests import oracle

POINTS = np.array([[0, 255], [255, 0], [7, 9], [200, 100]], np.uint8)


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        np.copy,
        np.ndarray.tolist,
        lambda points: points.astype(">f8"),
        lambda points: np.asfortranarray(points, float),
        lambda points: points.astype(float).repeat(2, axis=1)[:, ::2],
        lambda points: read_only(points.astype(float)),
        lambda points: points.astype(object),
        pd.DataFrame,
        pl.DataFrame,
    ],
)
def test_any_array_like_gives_the_answer_of_a_float64_copy(convert):
    expected = KDTree(POINTS.astype(float)).query(POINTS.astype(float), 4)
    assert np.array_equal(KDTree(convert(POINTS)).query(convert(POINTS), 4), expected)
    assert np.array_equal(KDTree(POINTS).query(np.asarray(convert(POINTS))[1], 4)[0], expected[0][1])


def test_writing_to_a_given_or_returned_array_changes_nothing():
    points, extra = POINTS.astype(float), np.array([[1.0, 1.0]])
    tree = KDTree(points)
    tree.points_of(0)
    ids = tree.insert(extra)
    before = oracle.structure(tree)
    for array in (points, extra, ids, tree.root.points, tree.root.ids, tree.points_of(4), *tree.bounds):
        array[...] = 77
    assert oracle.structure(tree) == before
    tree.remove(4)
    assert len(tree) == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: tree.insert([(1, 1), (2, math.nan)]), "Row 1"),
        (lambda tree: tree.insert((math.inf, 0.0)), "Row 0"),
        (lambda tree: tree.insert([(1, 1), (1e151, 0)]), r"1e\+150"),
        (lambda tree: tree.insert((10**400, 0)), "numbers"),
        (lambda tree: tree.insert(np.ma.array([(1, 1)], mask=[(0, 1)])), "Row 0"),
        (lambda tree: tree.insert([(1, 1), (2,)]), "differ in length"),
        (lambda tree: tree.insert([("1", "2")]), "real numbers"),
        (lambda tree: tree.insert([(1j, 2)]), "real numbers"),
        (lambda tree: tree.insert([(1, 2, 3)]), "3 coordinates.*2 features"),
        (lambda tree: tree.query([(0, 0), (0, 0), (None, 0)]), "Row 2"),
        (lambda tree: tree.query(np.array([math.nan, 0])), "Row 0"),
        (lambda tree: tree.query((0, 0), k=5), "k is 5.*4 points"),
        (lambda tree: tree.query((0, 0), k=0), "k must"),
        (lambda tree: tree.query((0, 0), k=1.5), "k must"),
        (lambda tree: tree.query((0, 0), metric="cosine"), "euclidean"),
        (lambda tree: tree.query((0, 0), metric="minkowski", p=0.5), "p must"),
        (lambda tree: tree.query((0, 0), metric="minkowski", p=math.nan), "p must"),
        (lambda tree: tree.query((0, 0), axis_weights=(1, 0)), "positive"),
        (lambda tree: tree.query((0, 0), workers=0), "workers"),
        (lambda tree: tree.query_radius((0, 0), -1), "r must"),
        (lambda tree: tree.query_radius((0, 0), math.nan), "r must"),
        (lambda tree: tree.query_box((1, 1), (0, 2)), "low is above high"),
        (lambda tree: tree.remove([0, 9]), "id 9"),
        (lambda tree: tree.remove([0, -1]), "id -1"),
        (lambda tree: tree.remove([1 << 48]), "no point"),
        (lambda tree: tree.remove([1, 1]), "more than once"),
        (lambda tree: tree.remove([True, False]), "whole number"),
        (lambda tree: tree.move([0, 1], [(1, 1)]), "2 ids but 1"),
        (lambda tree: tree.move([0, 1], [(1, 1), (math.nan, 1)]), "Row 1"),
        (lambda tree: tree.rebuild(split="best"), "widest"),
        (lambda tree: KDTree([1, 2, 3]), "table"),
        (lambda tree: KDTree(POINTS, leaf_size=0), "leaf_size"),
        (lambda tree: KDTree(np.broadcast_to(0, (50_000_001, 1))), "50,000,000"),
        (lambda tree: KDTree(np.zeros((1, 1025))), "1,024"),
        (lambda tree: KDTree(np.broadcast_to(0, (1_000_000, 501))), "500,000,000"),
        (lambda tree: KDTree(np.zeros((1000, 1))).query(np.zeros((600_000, 1)), 1000), "one result"),
    ],
)
def test_bad_input_is_refused_by_name_and_changes_nothing(call, message):
    tree = KDTree(POINTS)
    before = oracle.structure(tree)
    with pytest.raises(KdguiError, match=message) as caught:
        call(tree)
    assert isinstance(caught.value, ValueError)
    assert (oracle.structure(tree), tree.next_id) == (before, 4)


@pytest.mark.parametrize("queries", [10, 200])
def test_a_radius_result_that_is_too_large_is_refused(monkeypatch, queries):
    monkeypatch.setattr(limits, "MAX_RESULT_CELLS", 5000)
    with pytest.raises(KdguiError, match="one result"):
        KDTree(np.zeros((1000, 2))).query_radius(np.zeros((queries, 2)), 1)


@pytest.mark.parametrize(("count", "distinct"), [(200_000, 2), (1_000_000, 14)])
def test_a_search_among_copies_takes_the_lowest_ids_and_visits_few(count, distinct):
    random = np.random.default_rng(0)
    values = random.random((distinct, 3))
    points = values[random.integers(0, distinct, count)]
    tree = KDTree(points)
    assert tree.depth <= math.log2(count)
    for query in (values[0], values[1] + 0.01, values[1] - 0.01):
        assert np.array_equal(tree.query(query, 10), oracle.nearest(points, np.arange(count), query, 10))
        log = _record.sized(0)(
            tree.version.arena.arrays, tree.version.root, Metric.named("euclidean", dim=3), query, 10
        )[0]
        assert len(log) < 1000


@pytest.mark.parametrize("kind", ["ascending", "descending", "constant column", "grid"])
def test_regular_data_builds_a_balanced_tree(kind):
    line = np.arange(250_000.0)
    columns = {"ascending": (line, line), "descending": (-line, -line), "constant column": (0 * line, line)}
    points = np.column_stack(columns.get(kind, divmod(line, 500)))
    tree = KDTree(points)
    assert tree.depth == KDTree(np.random.default_rng(0).random(points.shape)).depth
    for query in (points[777], points[-1] + 3, (1e6, 40)):
        assert np.array_equal(tree.query(query, 9), oracle.nearest(points, np.arange(len(points)), query, 9))


@pytest.mark.parametrize("shape", [(1, 2), (50, 1), (50, 100)])
def test_extreme_shapes(shape):
    points = np.random.default_rng(0).random(shape)
    assert np.array_equal(KDTree(points).query(points)[1][:, 0], np.arange(len(points)))


def test_a_build_on_threads_keeps_every_invariant(monkeypatch):
    points = np.random.default_rng(0).integers(0, 50, (3000, 3))
    alone = oracle.structure(KDTree(points, leaf_size=2, split="variance-first"))
    monkeypatch.setattr("kdgui.index.build.CELLS_PER_TASK", 2)
    tree = KDTree(points, leaf_size=2, split="variance-first")
    oracle.check_invariants(tree)
    assert oracle.structure(tree) == alone
