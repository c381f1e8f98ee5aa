"""Place points, classify, save and reopen, with mouse and key events."""

import numpy as np
import pytest

from kdgui.gui.panels.classes import ClassesPanel
from kdgui.gui.panels.classify import ClassifyPanel
from kdgui.gui.panels.probe import ProbePanel

METRICS = {"Euclidean": 2, "Manhattan": 1, "Chebyshev": np.inf, "Minkowski": 3}


def shape_of(node):
    return node and (node.ids.tolist(), node.points.tolist(), node.axis, shape_of(node.left), shape_of(node.right))


def cells(model):
    return [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]


def test_each_click_adds_a_point_of_the_chosen_class_and_a_split(window, session, user):
    user.click((2, 3))
    user.keys("2")
    user.click((7, 6))
    assert session.data.points.tolist() == [[2, 3], [7, 6]]
    assert session.data.labels.tolist() == ["Class 1", "Class 2"]
    assert (session.data.tree.root.split, session.data.tree.root.right.split) == (2, 6)
    assert cells(window.docks.panel(ClassesPanel).model) == [["1", "Class 1", "1"], ["2", "Class 2", "1"]]
    assert window.isWindowModified()
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert len(session.data) == 0
    assert not window.isWindowModified()
    user.keys("Ctrl+Y")
    assert len(session.data) == 1


def test_the_panel_lists_the_neighbours_of_a_typed_probe(window, user):
    user.open_sample("li_hang")
    panel, fields = window.docks.panel(ClassifyPanel), window.docks.panel(ProbePanel).fields
    user.keys("]", "]")
    user.type_into(fields[0], "3")
    user.type_into(fields[1], "4.5")
    assert cells(panel.neighbors) == [
        ["A", "Class 1", "1.8028"],
        ["B", "Class 1", "2.0616"],
        ["D", "Class 1", "2.6926"],
    ]
    assert panel.prediction.text() == "Class 1"


def test_a_tie_is_announced_and_its_rule_acts_at_once(window, user):
    user.click((2, 5))
    user.keys("2")
    user.click((6, 5))
    user.keys("C")
    user.click((5, 5))
    panel = window.docks.panel(ClassifyPanel)
    assert "all points vote" in panel.form.note.text()
    assert (panel.prediction.text(), panel.reason.text()[:5]) == ("Class 2", "A tie")
    assert [share for _, share, _ in panel.votes.bars] == [0.5, 0.5]
    user.pick(panel.form.choices["ties"], "First class in the list")
    assert panel.prediction.text() == "Class 1"
    user.pick(panel.form.choices["weights"], "By 1 / distance")
    assert [share for _, share, _ in panel.votes.bars] == pytest.approx([0.25, 0.75])
    assert "tie" not in panel.reason.text()


def test_the_probe_follows_a_drag_and_can_become_a_point(session, user):
    user.open_sample("seven")
    user.keys("C")
    user.press((3, 5))
    assert session.verdict.winner.name == "Class 1"
    user.move((15, 14))
    user.release()
    user.keys("A")
    assert (session.data.points[-1].tolist(), session.data.labels[-1]) == ([15, 14], "Class 2")
    assert session.probe is None


def test_penguins_give_the_same_tree_and_answers_after_reopening(make_window, user_of, script, tmp_path):
    def answers(user):
        form, found = user.window.docks.panel(ClassifyPanel).form, []
        user.keys("C")
        user.click((44, 17))
        user.pick(form.choices["metric"], "Minkowski")
        user.type_into(form.p, "3")
        data = user.session.data
        for metric, p in METRICS.items():
            user.pick(form.choices["metric"], metric)
            distances = np.linalg.norm((data.points - (44, 17)) / data.points.std(axis=0), p, axis=1)
            assert user.session.verdict.result.distances == pytest.approx(np.sort(distances)[:5])
            found.append((user.session.verdict.winner.name, user.session.verdict.result.ids.tolist()))
        return found

    first = user_of(make_window())
    first.choose("sample_bills")
    first.settle()
    first.keys("P", "3")
    first.click((44.5, 17))
    first.click((43, 16.5))
    before, path = answers(first), tmp_path / "bills.kdtree"
    script.will_answer("Save", path)
    first.keys("Ctrl+Q")
    first.settle()
    assert not first.window.isVisible()

    second = user_of(make_window())
    script.will_answer(path)
    second.keys("Ctrl+O")
    second.settle()
    assert len(second.session.data) == 344
    assert shape_of(second.session.data.tree.root) == shape_of(first.session.data.tree.root)
    assert answers(second) == before
