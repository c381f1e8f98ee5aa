"""Sharing a tree between threads and processes, and stopping long work."""

import _thread
import copy
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest

from kdgui import KDTree, progress
from kdgui.errors import CancelledError
from tests import oracle

pytestmark = pytest.mark.usefixtures("compiled")


def test_queries_see_an_edit_whole_or_not_at_all():
    random = np.random.default_rng(0)
    tree, finished = KDTree(random.random((5000, 2))), threading.Event()
    flock = tree.insert(np.full((50, 2), 10.0))
    tree.query([(0, 0)]), tree.query((0, 0))

    def read():
        places = set()
        while not finished.is_set():
            for distances, ids in (tree.query((1e4, 1e4), 50), tree.query([(1e4, 1e4)] * 20, 50)):
                assert np.all(ids == flock)
                assert np.all(distances == distances.flat[0])
                places.add(distances.flat[0])
        return places

    with ThreadPoolExecutor(3) as readers:
        seen = [readers.submit(read) for _ in range(3)]
        try:
            for step in range(300):
                tree.move(flock, np.full((50, 2), 11.0 + step))
                tree.insert(random.random(2))
        finally:
            finished.set()
    assert len(set().union(*(reader.result() for reader in seen))) > 1


def test_writers_on_two_copies_do_not_disturb_each_other():
    original = KDTree(np.random.default_rng(1).random((400, 2)))
    trees = [original, copy.copy(original)]

    def write(number):
        for step in range(600):
            trees[number % 2].insert((5.0 + number, step))

    with ThreadPoolExecutor(4) as writers:
        list(writers.map(write, range(4)))
    for number, tree in enumerate(trees):
        oracle.check_invariants(tree)
        assert sorted(tree.points_of(np.arange(400, 1600))[:, 0]) == [5 + number] * 600 + [7 + number] * 600


def test_a_pickled_tree_is_the_same_tree_and_goes_on():
    tree = KDTree(np.random.default_rng(2).random((500, 2)), leaf_size=3, split="cycle")
    tree.remove([7, 499])
    tree.insert((0.5, 0.5))
    restored = pickle.loads(pickle.dumps(tree))
    for each in (tree, restored):
        assert each.insert((0.1, 0.2)).tolist() == [501]
    assert oracle.structure(restored) == oracle.structure(tree)


def test_joblib_workers_can_query_a_tree():
    points = np.random.default_rng(3).random((100_000, 2))
    tree = KDTree(points)
    expected = tree.query(points[:4000], 3)[1]
    with joblib.parallel_config("multiprocessing"):
        answers = joblib.Parallel(2)(joblib.delayed(KDTree.query)(tree, part, 3) for part in np.split(points[:4000], 2))
    assert np.array_equal(np.concatenate([ids for _, ids in answers]), expected)


def test_ctrl_c_stops_a_batch():
    points, reports = np.random.default_rng(4).random((300_000, 5)), []
    tree = KDTree(points)

    def interrupt(fraction):
        reports.append(fraction)
        if fraction > 0.1:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt), progress.watch(interrupt):
        tree.query(points, 20)
    assert max(reports) < 0.5


def test_a_cancelled_edit_leaves_no_trace():
    random = np.random.default_rng(5)
    tree = KDTree(random.random((100, 2)))
    before = oracle.structure(tree)

    def cancel(fraction):
        if fraction > 0.2:
            raise CancelledError

    with pytest.raises(CancelledError), progress.watch(cancel):
        tree.insert(random.random((300_000, 2)))
    assert oracle.structure(tree) == before
    tree.insert((0.5, 0.5))
    oracle.check_invariants(tree)


def test_a_thread_that_outlives_the_main_one_can_still_use_the_pool():
    script = (
        "import threading; from kdgui.index import pool\n"
        "def work(): threading.main_thread().join(); pool.run(print, 'ab', workers=2)\n"
        "threading.Thread(target=work).start()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split() == ["a", "b"]
