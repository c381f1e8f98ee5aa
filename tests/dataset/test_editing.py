import pickle
import threading
from contextlib import suppress

import numpy as np
import pandas as pd
import polars as pl
import pytest

from kdgui import Dataset, KdguiError, limits
from tests import oracle


@pytest.fixture
def data():
    return Dataset([(0, 0), (1, 0), (5, 5)], ["a", "a", "b"], names=["first", None, "last"], leaf_size=1)


def content(data):
    return (
        oracle.structure(data.tree),
        data.labels.tolist(),
        data.names,
        data.label_classes,
        data.counts,
        data.tree.options,
    )


def test_labels_are_kept_as_typed_and_numbers_sort_by_value():
    labels = ["NA", "01", "1", "山鸢尾", "<b>x</b>", "=1+1", "10", "2", "-3.5"]
    data = Dataset(np.zeros((9, 1)), labels)
    assert data.labels.tolist() == labels
    assert data.classes == ["-3.5", "01", "1", "2", "10", "<b>x</b>", "=1+1", "NA", "山鸢尾"]
    assert Dataset(np.zeros((3, 1)), [1, 1.0, True]).classes == ["1", "1.0", "True"]


def test_a_data_frame_names_the_features():
    frame = pd.DataFrame({"mass": [1, 2], "length": [3, 4], "kind": ["p", "q"]})
    data = Dataset(frame[["mass", "length"]], frame["kind"])
    assert (data.features, data.classes) == (["mass", "length"], ["p", "q"])


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.insert([(2, 2), (3, 3)], ["new", "a"], names=["n", None]),
        lambda data: data.remove([0, 2]),
        lambda data: data.move(1, (9, 9)),
        lambda data: data.relabel([0, 1], ["b", "c"]),
        lambda data: data.rename([1], ["middle"]),
        lambda data: data.clear(),
        lambda data: data.add_class("c", "#102030"),
        lambda data: data.rename_class("a", "z"),
        lambda data: data.recolor_class("a", "#FFFFFF"),
        lambda data: data.remove_class("a"),
        lambda data: data.rebuild("insertion", split="cycle"),
        lambda data: data.set_balance(False),
    ],
)
def test_each_edit_is_one_step_that_undo_and_redo_restore(data, change):
    before, snapshot = content(data), data.snapshot()
    change(data)
    after = content(data)
    assert after != before
    assert data.modified
    assert content(snapshot) == before
    assert data.counts == {name: data.labels.tolist().count(name) for name in data.classes}
    assert (data.undo(), data.undo(), data.modified, content(data)) == (True, False, False, before)
    assert (data.redo(), data.redo(), content(data)) == (True, False, after)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.insert([(1, 1), (2, 2)], ["a"]), "2 points but 1 labels"),
        (lambda data: data.insert([(1, 1), (2, 2)], ["a", " "]), "Row 1's label"),
        (lambda data: data.insert([(1, 1), (2, 2)], ["a", None]), "Row 1's label"),
        (lambda data: data.insert([(1, 1), (2, 2)], np.array([1, np.nan])), "Row 1's label"),
        (lambda data: data.insert((1, 1), "\ud800"), "Unicode"),
        (lambda data: data.insert(np.zeros((65_534, 2)), np.arange(65_534)), "65,535"),
        (lambda data: data.relabel([0, 8], "new"), "id 8"),
        (lambda data: data.rename([8], ["x"]), "id 8"),
        (lambda data: data.rename_class("a", "b"), "already"),
        (lambda data: data.remove_class("c"), "no class"),
        (lambda data: data.add_class("c", "red"), "#0072b2"),
        (lambda data: data.tree.insert((1, 1)), "belongs to a dataset"),
        (lambda data: data.tree.rebuild(), "belongs to a dataset"),
        (lambda data: Dataset([(1, 1)], "a", features=["x", "x"]), "both called"),
    ],
)
def test_a_refused_edit_changes_nothing(data, change, message):
    before = content(data)
    with pytest.raises(KdguiError, match=message):
        change(data)
    assert (content(data), data.undo_text, data.modified, data.next_id) == (before, None, False, 3)


def test_a_group_of_edits_is_one_step_and_an_error_takes_it_back(data):
    def stroke(last_label):
        with data.edit("Stroke"):
            data.insert((7, 7), "a")
            data.insert((8, 8), last_label)

    with pytest.raises(KdguiError):
        stroke("")
    assert (len(data), data.undo_text) == (3, None)
    stroke("b")
    assert (len(data), data.undo_text) == (5, "Stroke")
    data.undo()
    assert len(data) == 3


def test_undo_rewinds_neither_the_ids_nor_the_settings(data):
    data.insert((7, 7), "a")
    data.configure(k=2)
    data.undo()
    assert (data.settings.k, data.modified) == (2, True)
    assert data.insert((7, 7), "a").tolist() == [4]
    assert data.redo_text is None


def test_points_without_names_go_by_letters(data):
    assert data.names_of([0, 1, 25, 26, 702]) == ["first", "B", "Z", "AA", "AAA"]


def test_history_keeps_to_its_memory_bound(monkeypatch):
    data = Dataset(np.random.default_rng(0).random((5000, 2)), "a")
    monkeypatch.setattr(limits, "MAX_UNDO_BYTES", 3.5 * data.tree.version.arena.nbytes)
    for _ in range(10):
        data.rebuild()
    assert sum(iter(data.undo, False)) == 3


def test_a_dataset_can_be_pickled(data):
    assert content(pickle.loads(pickle.dumps(data))) == content(data)


@pytest.mark.parametrize("frame_of", [pd.DataFrame, pl.DataFrame])
def test_data_frames_are_read_by_column_name(frame_of):
    frame = frame_of({"kind": ["tall", "wide"], "height": [9.0, 1.0], "width": [2.0, 8.0]})
    data = Dataset(frame, frame["kind"], features=["width", "height"])
    assert data.points.tolist() == [[2, 9], [8, 1]]

    swapped = frame[["height", "width"]]
    assert data.classify(swapped, k=1).labels.tolist() == ["tall", "wide"]
    assert data.trace(swapped[:1], k=1).ids.tolist() == [0]
    data.move(data.insert(swapped, "copy")[0], swapped[1:])
    assert data.points[2:].tolist() == [[8, 1], [8, 1]]
    assert data.classify(frame_of({"a": [2.0], "b": [9.0]}), k=1).labels.tolist() == ["tall"]


@pytest.mark.parametrize("dtype", [None, "string", object])
def test_a_gap_in_a_column_of_names_is_no_name(dtype):
    names = pd.Series(["nan", None, "<NA>"], dtype=dtype)
    assert Dataset(np.eye(3), "a", names=names).names == ["nan", None, "<NA>"]


@pytest.mark.parametrize("labels", [{"a", "b"}, {0: "a", 1: "b"}, b"ab", np.ma.array([1, 2], mask=[False, True])])
def test_labels_that_would_be_misread_are_refused(labels):
    with pytest.raises(KdguiError, match="label"):
        Dataset(np.eye(2), labels)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda data: data.names_of([-1]), "no point with id -1"),
        (lambda data: data.end_edit(), "No edit has begun"),
        (lambda data: data.cancel_edit(), "No edit has begun"),
        (lambda data: data.regions((0, 0), (1, 1), (2, 2), k=1, axes=5), "axes must be"),
        (lambda data: Dataset(settings={"k": 1}), "settings must be"),
        (lambda data: Dataset(features=2), "features must be"),
        (lambda data: Dataset.from_table(5), "not a file name"),
        (lambda data: Dataset.from_table("a\0b"), "not a file name"),
    ],
)
def test_misuse_names_its_cause(data, misuse, cause):
    with pytest.raises(KdguiError, match=cause):
        misuse(data)


def test_a_failed_block_does_not_take_back_another_threads_edit(data):
    other = threading.Thread(target=data.insert, args=((9, 9), "theirs"))
    with suppress(KdguiError), data.edit("Doomed"):
        other.start()
        other.join(0.1)
        data.remove(99)
    other.join()
    assert data.labels.tolist() == ["a", "a", "b", "theirs"]
