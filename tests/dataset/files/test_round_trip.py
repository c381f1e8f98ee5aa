import math
import os
import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from kdgui import Dataset, KdguiError, progress
from kdgui.choices import SPLITS
from kdgui.dataset.files import rows
from kdgui.index.walk import compacted
from kdgui_storage import TreeFile, connections
from tests.dataset.files.support import assert_holds, everything_in, sample, sql, tree_of


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(("count", "dim", "leaf_size"), [(0, 2, 1), (1, 1, 1), (90, 2, 1), (300, 3, 8), (70, 40, 32)])
def test_reopening_gives_the_same_tree_and_inserts_go_on_from_it(path, split, count, dim, leaf_size):
    data = sample(count, dim, leaf_size=leaf_size, split=split)
    data.save(path)
    reopened = Dataset.open(path)
    assert everything_in(reopened) == everything_in(data)
    assert (reopened.path, reopened.modified, data.modified) == (path, False, False)

    for each in (data, reopened):
        each.insert(np.random.default_rng(1).normal(size=(25, dim)), "new")
    assert tree_of(reopened) == tree_of(data)


def test_text_settings_and_extreme_numbers_survive(path):
    points = [(1e150, -0.0), (-1e150, 5e-324), (0.1, 1 / 3)]
    labels, names = ["'; DROP TABLE nodes; --", "007", "企鹅 🐧"], ['"Ann"\n', None, "1.50"]
    data = Dataset(points, labels, features=["10", "größe"], names=names, label_name="2e3", balance=False)
    data.add_class("unused", "#123456")
    data.configure(k=2, metric="minkowski", p=math.inf, weights="distance", ties="label", scale="range")
    data.save(path)
    assert_holds(path, data)


def test_an_id_is_never_given_twice(saved, path):
    (undone,) = saved.insert([(0, 0)], "ash")
    saved.undo()
    saved.save()
    assert Dataset.open(path).insert([(1, 1)], "ash")[0] == undone + 1


def test_ids_may_be_sparse(path):
    data = Dataset.from_state(sample().state, next_id=2**45)
    data.insert([(0, 0), (1, 1)], "ash")
    data.save(path)
    assert_holds(path, data)


def test_a_tree_20000_deep(path):
    data = Dataset(features=["x"], leaf_size=1, balance=False)
    data.insert(np.arange(20_000.0)[:, None], "chain")
    data.save(path)
    data.insert([(1e6,)], "chain")
    data.save()
    reopened = Dataset.open(path)
    assert reopened.tree.depth == 20_001
    assert reopened.tree.query((2e6,), k=2)[1].tolist() == [20_000, 19_999]


@pytest.mark.parametrize("name", ["a b", "what?mode=ro", "#1", "100%25", "企鹅", ":memory:", "file:x", "n" * 240])
def test_awkward_file_names(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    data = sample()
    data.save(name)
    data.remove(0)
    data.save()
    assert os.listdir(tmp_path) == [name]
    assert_holds(name, data)


def test_saving_follows_a_symbolic_link_and_keeps_permissions(saved, path):
    path.chmod(0o600)
    shortcut = path.with_name("shortcut")
    shortcut.symlink_to(path)
    other = sample(seed=1)
    other.save(shortcut)
    assert shortcut.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert_holds(path, other)


@pytest.mark.parametrize("name", [None, 3, "nul\0"])
def test_saving_needs_a_file_name(name):
    with pytest.raises(ValueError, match="file") as raised:
        sample().save(name)
    assert isinstance(raised.value, KdguiError)


@pytest.fixture
def written(monkeypatch):
    """The ids of the node rows that saves insert."""
    ids, insert_nodes = [], TreeFile.insert_nodes
    monkeypatch.setattr(TreeFile, "insert_nodes", lambda *call: (ids.extend(call[1].headers.ids), insert_nodes(*call)))
    return ids


def edit_at_random(data, rng):
    ids = rng.permutation(data.ids)[: rng.integers(1, 4)]
    points = rng.integers(-20, 20, (max(len(ids), 1), 2)) / 4
    edits = [
        lambda: data.insert(points, "ash", names=[f"n{rng.integers(99)}"] * len(points)),
        lambda: data.remove(ids),
        lambda: data.move(ids, points[: len(ids)]),
        lambda: data.relabel(ids, f"class {rng.integers(4)}"),
        data.undo,
        data.redo,
    ]
    rare_edits = [data.rebuild, lambda: data.rebuild(leaf_size=3), lambda: data.configure(k=int(rng.integers(1, 9)))]
    rng.choice(edits if rng.random() < 0.9 else rare_edits)()


@pytest.mark.parametrize("leaf_size", [1, 4])
def test_a_save_writes_exactly_the_rows_that_changed(path, written, monkeypatch, leaf_size, both_tiers):
    monkeypatch.setattr(rows, "BATCH_BYTES", 600)
    rng = np.random.default_rng(leaf_size)
    data = sample(40, leaf_size=leaf_size)
    data.save(path)
    for _ in range(30):
        before = set(sql(path, "SELECT * FROM nodes"))
        for _ in range(rng.integers(1, 4)):
            edit_at_random(data, rng)
        written.clear()
        data.save()
        assert sorted(written) == sorted(row[0] for row in set(sql(path, "SELECT * FROM nodes")) - before)
        assert_holds(path, data)


def test_moving_to_a_new_arena_changes_no_row(saved, path, written):
    moved = Dataset.from_state(replace(saved.state, version=compacted(saved.state.version)), saved.next_id)
    moved.mark_saved(saved.state, saved.file)
    before = path.read_bytes()
    moved.save()
    assert (written, path.read_bytes()) == ([], before)


def test_a_move_from_zero_to_minus_zero_is_saved(path):
    data = Dataset([(0.0,)], "one")
    data.save(path)
    data.move(0, (-0.0,))
    data.save()
    assert_holds(path, data)


def test_emptying_and_refilling(saved, path):
    saved.clear()
    saved.save()
    assert_holds(path, saved)
    saved.undo()
    saved.save()
    assert_holds(path, saved)


def test_an_edit_during_a_save_stays_unsaved(saved, path):
    saved.remove(0)
    expected = everything_in(saved)
    with progress.watch(lambda fraction: 1 in saved.tree and saved.remove(1)):
        saved.save()
    assert saved.modified
    assert everything_in(Dataset.open(path)) == expected
    saved.save()
    assert_holds(path, saved)


@pytest.mark.parametrize("leaf_size", [1, 8])
def test_removed_points_leave_no_trace(path, leaf_size):
    rng = np.random.default_rng(0)
    points = rng.random((3000, 2))
    names = [f"patient-{number:04}" for number in range(len(points))]
    data = Dataset(points, "one", names=names, leaf_size=leaf_size)
    data.save(path)
    full_size = path.stat().st_size
    for doomed in np.split(rng.permutation(len(points))[:2400], 24):
        data.remove(doomed)
        data.save()
        content = path.read_bytes()
        assert not [id for id in doomed if points[id].tobytes() in content or names[id].encode() in content]
    assert path.stat().st_size < 0.7 * full_size


def test_opening_with_an_sqlite_that_cannot_join_blobs(saved, path, monkeypatch):
    class JoinUpToZero(list):
        def step(self, value, separator=","):
            self.append(value if isinstance(value, bytes) else f"{',' * bool(self)}{value}".encode())

        def finalize(self):
            return b"".join(self).partition(b"\0")[0].decode(errors="ignore")

    def connect(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.create_aggregate("group_concat", 2, JoinUpToZero)
        return connection

    monkeypatch.setattr(connections.sqlite3, "connect", connect)
    assert_holds(path, saved)
