"""Any mix of edits, undo, saving, opening and queries agrees with a plain dictionary of points."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from kdgui import Dataset
from kdgui.choices import METRICS, SPLITS, TIES, WEIGHTS
from tests import oracle

coordinates = st.integers(-3, 3).map(float) | st.floats(-50, 50)
points = st.tuples(coordinates, coordinates)
labels = st.sampled_from(["a", "b", "2", "10"])
rows = st.lists(st.tuples(points, labels), min_size=1, max_size=12)
has_points = precondition(lambda machine: machine.stored)


class DatasetMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.stored, self.past, self.future, self.next_id = {}, [], [], 0

    def teardown(self):
        self.folder.cleanup()

    @initialize(leaf_size=st.sampled_from([1, 3, 32]), split=st.sampled_from(SPLITS), balance=st.booleans())
    def start(self, leaf_size, split, balance):
        self.data = Dataset(features=["x", "y"], leaf_size=leaf_size, split=split, balance=balance)

    def moment(self):
        return dict(self.stored), oracle.structure(self.data.tree)

    def begin_edit(self):
        self.past.append(self.moment())
        self.future.clear()

    def some_ids(self, draw):
        return draw.draw(st.lists(st.sampled_from(sorted(self.stored)), min_size=1, max_size=4, unique=True))

    @rule(added=rows)
    def insert(self, added):
        self.begin_edit()
        ids = self.data.insert(*zip(*added, strict=True)).tolist()
        assert ids == list(range(self.next_id, self.next_id + len(added)))
        self.next_id += len(added)
        self.stored.update(zip(ids, added, strict=True))

    @has_points
    @rule(draw=st.data())
    def remove(self, draw):
        self.begin_edit()
        ids = self.some_ids(draw)
        self.data.remove(ids)
        self.stored = {id_: row for id_, row in self.stored.items() if id_ not in ids}

    @has_points
    @rule(draw=st.data(), target_point=points, label=labels)
    def move_and_relabel(self, draw, target_point, label):
        self.begin_edit()
        ids = self.some_ids(draw)
        with self.data.edit("Move and relabel"):
            self.data.move(ids, [target_point] * len(ids))
            self.data.relabel(ids, label)
        self.stored.update(dict.fromkeys(ids, (target_point, label)))

    @rule(backwards=st.booleans())
    def undo_or_redo(self, backwards):
        source, other = (self.past, self.future) if backwards else (self.future, self.past)
        now = self.moment()
        assert (self.data.undo() if backwards else self.data.redo()) == bool(source)
        if source:
            other.append(now)
            self.stored, shape = source.pop()
            assert oracle.structure(self.data.tree) == shape

    @rule(continue_from_file=st.booleans())
    def save_and_open(self, continue_from_file):
        self.data.save(None if self.data.path else Path(self.folder.name, "points.kdtree"))
        opened = Dataset.open(self.data.path)
        assert oracle.structure(opened.tree) == oracle.structure(self.data.tree)
        assert (opened.labels.tolist(), opened.counts) == (self.data.labels.tolist(), self.data.counts)
        if continue_from_file:
            self.data, self.past, self.future = opened, [], []

    @has_points
    @rule(
        query=points,
        k=st.integers(1, 9),
        metric=st.sampled_from(METRICS[:3]),
        weights=st.sampled_from(WEIGHTS),
        ties=st.sampled_from(TIES),
    )
    def classify(self, query, k, metric, weights, ties):
        ids, k = sorted(self.stored), min(k, len(self.stored))
        distances, nearest = oracle.nearest([self.stored[id_][0] for id_ in ids], ids, query, k, metric=metric)
        result = self.data.classify(query, k=k, metric=metric, weights=weights, ties=ties)
        assert np.array_equal((result.distances, result.ids), (distances, nearest))
        if not 0 < distances[0] < 1e-300:  # The oracle's 1/d would overflow.
            assert (
                result.labels
                == oracle.vote([self.stored[id_][1] for id_ in nearest], distances, self.data.classes, weights, ties)[0]
            )

    @invariant()
    def holds_what_was_stored(self):
        oracle.check_invariants(self.data.tree)
        held = zip(map(tuple, self.data.points.tolist()), self.data.labels, strict=True)
        assert dict(zip(self.data.ids.tolist(), held, strict=True)) == self.stored


@pytest.mark.usefixtures("compiled")
def test_any_sequence_of_operations_agrees_with_brute_force():
    run_state_machine_as_test(DatasetMachine, settings=settings(max_examples=40, stateful_step_count=30))
