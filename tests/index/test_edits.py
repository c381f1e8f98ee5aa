"""Inserts, removals and moves keep the tree whole, shallow and small."""

import copy
import math

import numpy as np
import pytest

from kdgui import KDTree
from kdgui.choices import SPLITS
from kdgui.index.build import nodes_for
from tests import oracle


def churn(seed, steps, batch):
    random = np.random.default_rng(seed)
    dim = int(random.integers(1, 4))

    def draw(count):
        return random.integers(0, [3, 1000][seed % 2], (count, dim)).astype(float)

    stored = dict(enumerate(draw(int(random.integers(0, 3 * batch)))))
    options = {"leaf_size": [1, 2, 5, 32][seed // 2 % 4], "split": SPLITS[seed % 3], "balance": seed % 5 > 0}
    tree = KDTree(np.reshape(list(stored.values()), (-1, dim)), **options)
    for _ in range(steps):
        earlier, shape = copy.copy(tree), oracle.structure(tree)
        count, action = int(random.integers(1, batch)), random.integers(3)
        chosen = random.permutation(list(stored))[:count].astype(int)
        if action == 0:
            points = np.sort(draw(count), axis=0)
            stored.update(zip(tree.insert(points).tolist(), points, strict=True))
        elif action == 1:
            tree.remove(chosen[::2])
            stored = {id_: point for id_, point in stored.items() if id_ not in chosen[::2]}
        else:
            points = draw(len(chosen))
            tree.move(chosen, points)
            stored.update(zip(chosen.tolist(), points, strict=True))
        oracle.check_invariants(tree)
        assert oracle.structure(earlier) == shape, "an edit changed an earlier version"
        assert len(tree) == len(stored)
        if stored:
            query, k = draw(1)[0], min(len(stored), 9)
            assert np.array_equal(tree.query(query, k), oracle.nearest(list(stored.values()), list(stored), query, k))
            assert np.array_equal(tree.points_of(list(stored)), list(stored.values()))


@pytest.mark.usefixtures("both_tiers")
@pytest.mark.parametrize("seed", range(8))
def test_small_edits_against_brute_force(seed):
    churn(seed, steps=14, batch=9)


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("seed", range(8, 24))
def test_batches_against_brute_force(seed):
    churn(seed, steps=12, batch=130)


@pytest.mark.parametrize("leaf_size", [1, 2, 3, 32])
def test_the_node_count_is_known_before_the_build(leaf_size):
    def counted(size):
        return min(size, 1) if size <= leaf_size else 1 + counted(size // 2) + counted(size - size // 2 - 1)

    assert [nodes_for(size, leaf_size) for size in range(300)] == [counted(size) for size in range(300)]


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("leaf_size", [1, 32])
def test_single_inserts_are_seen_at_once_and_grow_the_tree_that_a_batch_does(leaf_size):
    points = np.random.default_rng(0).integers(0, 40, (3000, 2)).astype(float)
    single, batch = KDTree(points[:300], leaf_size), KDTree(points[:300], leaf_size)
    for id_ in range(300, 3000):
        assert single.insert(points[id_]).tolist() == [id_]
        assert len(single) == id_ + 1
        if id_ % 7 == 0:
            expected = oracle.nearest(points[: id_ + 1], np.arange(id_ + 1), points[id_], 4)
            assert np.array_equal(single.query(points[id_], 4), expected)
        if id_ % 1001 == 0:
            assert np.array_equal(single.points_of(id_)[0], points[id_])
    batch.insert(points[300:])
    assert oracle.structure(single) == oracle.structure(batch)


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("step", [0, 1], ids=["identical", "collinear"])
def test_more_alike_points_than_a_leaf_holds_are_kept_and_removable(step):
    tree = KDTree(np.empty((0, 2)), leaf_size=4)
    for number in range(200):
        tree.insert((1, step * number))
    for id_ in np.random.default_rng(0).permutation(200):
        assert id_ in tree.query_box((1, 0), (1, 200))
        tree.remove(id_)
        assert id_ not in tree
    assert tree.root is None


@pytest.mark.parametrize("leaf_size", [1, 32])
def test_a_diagonal_inserted_one_by_one_stays_shallow(leaf_size):
    tree = KDTree(np.empty((0, 2)), leaf_size)
    for number in range(100_000):
        tree.insert((number, number))
    assert tree.depth <= 2 * math.log2(100_000)
    assert tree.query((500.2, 500.2), 2)[1].tolist() == [500, 501]
    tree.remove(np.arange(99_900))
    assert tree.depth <= 2 * math.log2(100)


def test_without_balancing_a_chain_of_20_000_still_works():
    tree = KDTree(np.empty((0, 2)), leaf_size=1, balance=False)
    tree.insert(np.arange(20_000).repeat(2).reshape(-1, 2))
    assert tree.depth == 20_000
    assert tree.query((30_000, 30_000), 2)[1].tolist() == [19_999, 19_998]
    assert tree.query_radius((19_000, 19_000), 1.5).tolist() == [18_999, 19_000, 19_001]
    assert tree.trace((19_999, 19_999)).visited == list(range(20_000))
    tree.remove(0)
    assert (tree.depth, tree.root.ids.tolist()) == (19_999, [1])


@pytest.mark.usefixtures("compiled")
def test_most_clicks_move_no_line_and_a_rebalancing_names_its_subtree():
    tree, rebalancings = KDTree(np.empty((0, 2)), leaf_size=1, split="cycle"), 0
    drift = np.linspace(0, 3, 120)[:, None]
    for point in np.random.default_rng(1).random((120, 2)) + drift:
        before = {id_: tree.node_of(id_) for id_ in range(len(tree))}
        tree.insert(point)
        moved = [old for id_, old in before.items() if not np.array_equal(old.cell, tree.node_of(id_).cell)]
        assert bool(moved) == (tree.rebalanced is not None)
        if moved:
            rebalancings += 1
            assert {old.ids[0] for old in moved} <= set(tree.query_box(*tree.rebalanced.cell))
            assert all(tree.node_of(old.ids[0]).axis == tree.node_of(old.ids[0]).depth % 2 for old in moved)
    assert 0 < rebalancings < 30


def test_memory_follows_the_live_count():
    random = np.random.default_rng(2)
    tree = KDTree(random.random((200_000, 2)))
    assert tree.version.arena.nbytes < 40 * 200_000
    tree.remove(np.arange(100, 200_000))
    for _ in range(100):
        tree.remove(tree.insert(random.random((1000, 2))))
    assert tree.query_box((0, 0), (1, 1)).tolist() == list(range(100))
    assert tree.version.arena.nbytes < 500_000
    assert len(tree._catalog.keys) < 5000


def test_ids_are_never_given_again():
    tree = KDTree([(0, 0)])
    tree.remove(tree.insert((1, 1)))
    tree.rebuild()
    assert tree.insert((2, 2)).tolist() == [2]
    assert tree.query((1, 1), 2)[1].tolist() == [0, 2]
