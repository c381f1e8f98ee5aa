from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kdgui import Dataset
from kdgui.gui.evaluation.chart import percent
from kdgui.gui.evaluation.evaluator import JOB, Method
from kdgui.gui.layers.mistakes import HeldOutLayer, MistakesLayer
from kdgui.gui.panels.evaluate import EvaluatePanel

LEFT = Qt.MouseButton.LeftButton


def overlapping(classes, size=60):
    random, codes = np.random.default_rng(classes), np.arange(size) % classes
    return Dataset(random.normal(codes[:, None], 0.8, (size, 2)), [f"c{code}" for code in codes])


@pytest.fixture
def panel(window, user):
    user.choose("layer_regions")
    user.show(overlapping(3))
    user.open_tab("Evaluate")
    return window.docks.panel(EvaluatePanel)


@pytest.fixture
def finish(qtbot, user, panel):
    def wait():
        user.settle()
        qtbot.waitUntil(lambda: not panel.evaluator.busy, timeout=300_000)
        user.settle()

    wait()
    return wait


def click_cell(panel, row, column):
    QTest.mouseClick(panel.matrix, LEFT, pos=panel.matrix.box_of(row, column).center().toPoint())


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_it_shows_the_datasets_own_figures(window, session, user, panel, finish, classes):
    user.show(overlapping(classes))
    finish()
    report = session.data.evaluate()
    assert panel.score.text() == percent(report.accuracy[5])
    assert (panel.matrix.counts == report.confusion(5)).all()
    assert list(panel.curves.reports) == ["euclidean", "manhattan", "chebyshev"]
    assert panel.curves.reports["chebyshev"].accuracy == session.data.evaluate(metric="chebyshev").accuracy
    assert window.grab().size().toTuple() == (1280, 720)


def test_clicking_a_curve_adopts_its_k_and_metric_without_evaluating_again(session, user, panel, finish):
    reports = panel.evaluator.reports
    k = next(
        k
        for k in range(1, 26)
        if [each.correct[k] for each in reports.values()].count(reports["manhattan"].correct[k]) == 1
    )
    QTest.mouseClick(panel.curves, LEFT, pos=panel.curves.chart.position_of(("manhattan", k)).toPoint())
    assert (session.data.settings.metric, session.data.settings.k) == ("manhattan", k)
    QTest.keyClick(panel.curves, Qt.Key.Key_Down)
    assert session.data.settings.metric == "chebyshev"
    QTest.mouseClick(panel.best, LEFT)
    assert panel.score.text() == percent(max(max(each.accuracy.values()) for each in reports.values()))
    assert panel.evaluator.reports is reports


def test_clicking_a_cell_selects_its_points(session, panel, finish):
    click_cell(panel, 0, 1)
    assert len(session.selection)
    assert session.selection.tolist() == session.data.evaluate().ids_in(5, 0, 1).tolist()


def test_mistakes_are_ringed_even_with_the_panel_out_of_sight(window, session, user, panel, finish):
    plain = window.canvas.grab().toImage()
    QTest.keyClick(panel.rings, Qt.Key.Key_Space)
    finish()
    assert window.canvas.grab().toImage() != plain
    user.open_tab("Classify")
    user.click((0, 2))
    layer = window.canvas.scene.layer(MistakesLayer)
    assert layer.points is None
    finish()
    assert (layer.points == session.data.points_of(session.data.evaluate().misclassified(5))).all()


def test_old_figures_are_never_shown_as_current(session, user, panel, finish):
    user.click((0, 2))
    assert panel.score.text() == "Evaluating…"
    assert not panel.curves.isEnabled()
    assert not panel.matrix.isEnabled()
    finish()
    assert "of 61 right" in panel.detail.text()
    session.configure(weights="distance")
    assert panel.score.text() == "Evaluating…"


def test_a_cancelled_evaluation_can_be_resumed(qtbot, session, user, panel, finish):
    session.jobs.changed.connect(cancel := lambda: session.jobs.cancel(JOB))
    user.click((0, 2))
    finish()
    assert panel.score.text() == "Cancelled"
    session.jobs.changed.disconnect(cancel)
    QTest.mouseClick(panel.best, LEFT)
    finish()
    assert "of 61 right" in panel.detail.text()


def test_a_hidden_panel_evaluates_nothing(qtbot, user, panel, finish, monkeypatch):
    user.open_tab("Classify")
    evaluated = []
    monkeypatch.setattr(Method, "evaluate", lambda *arguments: evaluated.append(arguments))
    user.click((0, 2))
    finish()
    assert not evaluated


def test_folds(session, user, panel, finish):
    user.pick(panel.methods, "5 folds")
    user.type_into(panel.most_k, "200")
    finish()
    assert panel.evaluator.report.accuracy == session.data.evaluate(range(1, 49), folds=5).accuracy


def test_large_data_starts_with_a_sample_that_the_other_points_classify(session, user, panel, finish, monkeypatch):
    monkeypatch.setattr("kdgui.gui.evaluation.evaluator.SAMPLED_ABOVE", 299)
    user.show(overlapping(3, size=300))
    finish()
    assert panel.methods.currentText() == "Random sample"
    data, report = session.data, panel.evaluator.reports["manhattan"]
    sampled = np.concatenate([report.ids_in(1, *cell) for cell in np.ndindex(3, 3)])
    distances = np.abs(data.points[sampled, None] - data.points).sum(axis=2)
    distances[:, sampled] = np.inf
    wrong = sampled[data.labels[distances.argmin(axis=1)] != data.labels[sampled]]
    assert (len(sampled), report.misclassified(1).tolist()) == (30, sorted(wrong))
    user.pick(panel.methods, "Leave one out")
    finish()
    assert "of 300 right" in panel.detail.text()


def test_a_test_table_is_matched_by_column_name(window, user, panel, finish, script, tmp_path):
    (tmp_path / "test.csv").write_text("y,x,label\n-1,-2,c0\n3,4,c2\n3.5,3,other\n")
    script.will_answer(tmp_path / "test.csv")
    QTest.keyClick(panel.methods, Qt.Key.Key_End)
    finish()
    assert "'other'" in script.read()
    assert (panel.methods.currentText(), panel.score.text()) == ("Test: test.csv", "66.7%")
    click_cell(panel, 3, 2)
    assert window.canvas.scene.layer(HeldOutLayer).points.tolist() == [[3, 3.5]]
    assert not len(window.session.selection)
    user.show(overlapping(2))
    assert panel.methods.currentText() == "Leave one out"


def test_a_test_file_with_other_features_is_refused(panel, finish, script, tmp_path):
    Dataset([(1, 2)], "a", features=["x", "z"]).save(tmp_path / "other.kdtree")
    script.will_answer(tmp_path / "other.kdtree")
    QTest.keyClick(panel.methods, Qt.Key.Key_End)
    finish()
    assert "no feature 'y'" in script.read()
    assert panel.methods.currentText() == "Leave one out"


def test_too_few_points(user, panel, finish):
    user.show(overlapping(2, size=2))
    finish()
    assert (panel.score.text(), panel.setting.text()) == ("0.0%", "with k = 1, Euclidean")
    assert not panel.grab().isNull()
    user.pick(panel.methods, "5 folds")
    finish()
    assert "5 folds need" in panel.detail.text()
    user.choose("clear")
    assert panel.detail.text() == "Place some points first."


def test_the_chart_is_exported_with_every_metric_and_the_baseline(panel, finish, script, tmp_path):
    script.will_answer(tmp_path / "chart.svg")
    QTest.mouseClick(panel.export, LEFT)
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()}
    assert {"Euclidean", "Manhattan", "Chebyshev", "Always the largest class: 33.3%"} <= texts
