"""A teacher, a student and an analyst each do a whole job, with mouse and key events."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kdgui import Dataset
from kdgui.gui.panels.classify import ClassifyPanel
from kdgui.gui.panels.evaluate import EvaluatePanel
from kdgui.gui.panels.steps import StepsPanel
from kdgui.gui.panels.tree import TreePanel
from kdgui.gui.teaching.median_offer import MedianOffer

LEFT = Qt.MouseButton.LeftButton
FEATURES = ["heat", "pressure", "flow", "drift", "load", "speed"]
UNITS = np.array([1, 10, 100, 0.1, 1000, 5])
CLASSES = np.array(["leak", "ok", "worn"])


def nearest(points, query, k, p):
    """Row numbers, by brute force."""
    return np.argsort(np.linalg.norm(points - query, p, axis=1), kind="stable")[:k]


def outline(node):
    """The tree as nested (point, left, right)."""
    return node and (tuple(node.points[0]), outline(node.left), outline(node.right))


def leaf(*point):
    return point, None, None


def readings(count, seed):
    """Points of three overlapping classes in very different units, and their labels."""
    codes = np.arange(count) % len(CLASSES)
    return (np.random.default_rng(seed).normal(codes[:, None], 1.2, (count, 6)) * UNITS).round(4), CLASSES[codes]


def write_table(path, points, labels=None):
    columns = {"id": range(1, len(points) + 1), **dict(zip(FEATURES, points.T, strict=True))}
    if labels is not None:
        columns["status"] = labels
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def test_a_teacher_gives_a_lesson_and_leaves_its_file_as_it_was(window, session, user, script, tmp_path):
    lesson, picture = tmp_path / "lesson.kdtree", tmp_path / "board.svg"
    Dataset([(0, 0), (10, 10)], ["Class 1", "Class 2"], leaf_size=1, split="cycle").save(lesson)
    stored = lesson.read_bytes()
    script.will_answer(lesson)
    user.keys("Ctrl+O")
    user.settle()

    user.keys("B")
    for key, (x, y) in {"1": (2, 3), "2": (7, 7), "N": (7, 2)}.items():
        user.keys(key)
        user.drag((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1))
    painted = session.data
    assert painted.classes == ["Class 1", "Class 2", "Class 3"]
    assert min(painted.counts.values()) > 5

    user.keys("C")
    user.click((5, 4))
    user.open_tab("Steps")
    steps = window.docks.panel(StepsPanel)
    for step in range(1, steps.stepper.walkthrough.last + 1):
        user.keys(".")
        assert steps.stepper.step == step
    assert steps.sentence.text().endswith(f"of {len(painted)} points.")

    user.open_tab("Classify")
    form = window.docks.panel(ClassifyPanel).form
    QTest.keyClick(form.k_slider, Qt.Key.Key_Home)
    for k in range(1, 16):
        assert session.verdict.result.ids.tolist() == painted.ids[nearest(painted.points, session.probe, k, 2)].tolist()
        if k < 15:
            QTest.keyClick(form.k_slider, Qt.Key.Key_Right)
    user.pick(form.choices["metric"], "Manhattan")
    distances = np.sort(np.abs(painted.points - session.probe).sum(axis=1))[:15]
    assert session.verdict.result.distances == pytest.approx(distances)

    user.canvas.setFocus()
    user.keys("P", "2")
    user.click((5, 4.2))
    assert session.verdict.result.distances[0] < distances[0]
    user.keys("Ctrl+Z")
    assert outline(session.data.tree.root) == outline(painted.tree.root)
    assert session.verdict.result.distances == pytest.approx(distances)

    script.will_answer(picture)
    user.keys("Ctrl+E")
    user.settle()
    assert {*painted.classes, "k = 15"} <= {text.text for text in ElementTree.parse(picture).findall(".//{*}text")}

    script.will_answer("Discard")
    user.keys("Ctrl+Q")
    assert not window.isVisible()
    assert lesson.read_bytes() == stored


def test_a_student_compares_two_trees_and_copies_a_visit_order(window, session, user):
    QApplication.clipboard().setText("(2,3), (5,4), (9,6), (4,7), (8,1), (7,2)")
    user.keys("Ctrl+V")
    by_insertion = ((2, 3), None, ((5, 4), ((8, 1), leaf(7, 2), None), ((9, 6), leaf(4, 7), None)))
    by_medians = ((7, 2), ((5, 4), leaf(2, 3), leaf(4, 7)), ((9, 6), leaf(8, 1), None))
    assert outline(session.data.tree.root) == by_insertion
    offer = window.findChild(MedianOffer)
    user.push(offer.button)
    assert outline(session.data.tree.root) == by_medians
    assert not offer.isVisible()

    user.open_tab("Tree")
    tree = window.docks.panel(TreePanel)
    for button, expected in [(tree.by_insertion, by_insertion), (tree.by_medians, by_medians)]:
        user.push(button)
        assert outline(session.data.tree.root) == expected
    assert window.docks.panels["diagram"].isVisible()

    user.keys(*"[[[[", "Ctrl+L")
    user.type_into(QApplication.focusWidget(), "3")
    user.keys("Tab")
    user.type_into(QApplication.focusWidget(), "4.5")
    assert session.probe.tolist() == [3, 4.5]
    assert session.data.points_of(session.verdict.result.ids).tolist() == [[2, 3]]

    user.open_tab("Steps")
    user.push(window.docks.panel(StepsPanel).copy_order)
    assert QApplication.clipboard().text() == "F, B, D, A"


def test_an_analyst_tunes_a_classifier_uses_it_and_keeps_it(user, make_window, user_of, script, tmp_path):
    session, (points, labels) = user.session, readings(600, seed=0)
    cells = points.astype(object)
    cells[10, 1], cells[400, 4] = "", "broken"
    points, kept_labels = np.delete(points, [10, 400], axis=0), np.delete(labels, [10, 400])
    script.will_answer(write_table(tmp_path / "plant.csv", cells, labels))
    user.keys("Ctrl+I")
    dialog = user.table_dialog()
    QTest.mouseClick(dialog.tabs.tabBar(), LEFT, pos=dialog.tabs.tabBar().tabRect(1).center())
    assert dialog.skipped_view.isVisible()
    skipped = [[dialog.skipped.index(row, column).data() for column in (0, 1)] for row in range(2)]
    assert (skipped, dialog.skipped.rowCount()) == ([["12", "pressure"], ["402", "load"]], 2)
    user.pick(dialog.scale, "Range")
    user.push(dialog.go)
    assert (session.data.features, session.data.settings.scale) == (FEATURES, "range")
    assert session.data.tree.options.split == "cycle"  # By widest spread, it would hardly split "drift" or "heat".
    assert session.data.points.tolist() == points.tolist()

    def predicted(query, k, skip=0):
        """Manhattan neighbours' majority. A tie goes to the class with the nearest member."""
        spans = np.ptp(points, axis=0)
        votes = kept_labels[nearest(points / spans, query / spans, k + skip, 1)[skip:]].tolist()
        return max(votes, key=votes.count)

    user.open_tab("Evaluate")
    panel = user.window.docks.panel(EvaluatePanel)
    user.qtbot.waitUntil(lambda: not panel.evaluator.busy, timeout=300_000)
    user.settle()
    reports = panel.evaluator.reports
    k = max(range(5, 26), key=lambda k: abs(reports["manhattan"].correct[k] - reports["euclidean"].correct[k]))
    QTest.mouseClick(panel.curves, LEFT, pos=panel.curves.chart.position_of(("manhattan", k)).toPoint())
    assert (session.data.settings.metric, session.data.settings.k) == ("manhattan", k)
    QTest.mouseClick(panel.matrix, LEFT, pos=panel.matrix.box_of(0, 1).center().toPoint())
    missed = [row for row in np.flatnonzero(kept_labels == "leak") if predicted(points[row], k, skip=1) == "ok"]
    assert missed
    assert session.selection.tolist() == missed

    unknown, result = readings(40, seed=1)[0], tmp_path / "result.csv"
    script.will_answer(write_table(tmp_path / "unknown.csv", unknown), result)
    user.choose("classify_table")
    user.push(user.table_dialog().go)
    assert "Wrote result.csv" in script.read()
    _, *rows = csv.reader(result.read_text().splitlines())
    assert [row[7] for row in rows] == [predicted(query, k) for query in unknown]

    more, more_labels = readings(50, seed=2)
    script.will_answer(write_table(tmp_path / "more.csv", more, more_labels))
    user.choose("import_table")
    dialog = user.table_dialog()
    user.push(dialog.append)
    user.push(dialog.go)
    script.will_answer(tmp_path / "plant.kdtree")
    user.choose("save")
    user.settle()
    assert user.window.close()

    later = user_of(make_window())
    script.will_answer(tmp_path / "plant.kdtree")
    later.keys("Ctrl+O")
    later.settle()
    assert later.session.data.points.tolist() == [*points.tolist(), *more.tolist()]
    assert later.session.data.labels.tolist() == [*kept_labels, *more_labels]
    assert later.session.data.settings == session.data.settings
