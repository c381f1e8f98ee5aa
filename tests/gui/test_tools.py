"""Each tool, and its undo."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from kdgui import Dataset
from kdgui.gui.hover import hover_rows
from kdgui.gui.layers.rebalance import RebalanceLayer
from tests.oracle import structure

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def seven(user):
    user.open_sample("seven")
    return structure(user.session.data.tree)


def test_a_brush_stroke_stays_within_its_radius_and_is_one_undo_step(window, session, user):
    user.keys("B", "2")
    brush = window.canvas.tool
    user.drag((2, 5), (4, 5), (6, 5), (8, 5))
    x, y = session.data.points.T
    radius = brush.radius.value() * session.view.viewport.pixel[0]
    assert np.hypot(x - x.clip(2, 8), y - 5).max() <= radius + 0.02
    assert session.data.counts["Class 2"] == len(x) == pytest.approx(brush.density.value() * (1 + 6 / radius), abs=1)
    user.keys("Ctrl+Z")
    assert len(session.data) == 0

    brush.density.setValue(30)
    user.click((5, 5))
    assert len(session.data) == 30


def test_the_eraser_misses_nothing_between_two_mouse_events(session, user, seven):
    user.keys("E")
    user.press((11, 15))
    user.move((19, 15))
    assert session.data.ids.tolist() == [0, 3, 4, 5, 6]
    user.move((10, 19))
    user.release()
    assert len(session.data) == 4
    user.keys("Ctrl+Z")
    assert structure(session.data.tree) == seven


def test_in_a_crowd_the_eraser_works_in_the_background(window, session, user):
    points = np.random.default_rng(0).random((30_000, 2))
    user.show(Dataset(points, "a"))
    user.keys("E")
    user.drag((0.2, 0.5), (0.5, 0.5), (0.8, 0.5))
    assert session.locked
    user.settle()
    radius = window.canvas.tool.radius.value() * session.view.viewport.pixel[0]
    kept = np.hypot(points[:, 0] - points[:, 0].clip(0.2, 0.8), points[:, 1] - 0.5) > radius
    assert np.array_equal(session.data.ids, np.flatnonzero(kept))
    user.keys("Ctrl+Z")
    assert len(session.data) == 30_000


def test_a_drag_moves_a_point_under_its_id_in_one_undo_step(session, user, seven):
    user.keys("M")
    user.drag((9, 1), (12, 4), (15, 5))
    assert session.data.points_of([4]).tolist() == [[15, 5]]
    user.keys("Ctrl+Z")
    assert structure(session.data.tree) == seven
    assert session.dataset.undo_text is None


def test_escape_takes_back_the_stroke_in_progress(session, user, seven):
    user.keys("C")
    user.click((5, 5))
    user.keys("M")
    user.press((9, 1))
    user.move((12, 4))
    user.keys("Esc")
    user.move((13, 5))
    user.release()
    assert structure(session.data.tree) == seven
    assert session.probe is not None


def test_undo_in_the_middle_of_a_stroke_ends_it_first(session, user, seven):
    user.keys("P")
    user.click((1, 1))
    user.keys("B")
    user.press((9, 9))
    user.keys("Ctrl+Z")
    user.move((15, 9))
    user.release()
    assert len(session.data) == 8


def test_a_box_selection_can_be_extended_relabelled_moved_and_deleted(session, user, seven):
    user.keys("S")
    user.drag((0, 4), (7, 13))
    assert session.selection.tolist() == [0, 3, 5]
    user.click((9, 1), modifiers=SHIFT)
    user.keys("2", "L")
    assert session.data.counts == {"Class 1": 0, "Class 2": 7}
    user.keys("M")
    user.drag((9, 1), (10, 3))
    assert session.data.points_of([0, 1, 4]).tolist() == [[4, 8], [17, 15], [10, 3]]
    user.keys("Del")
    assert (session.data.ids.tolist(), len(session.selection)) == ([1, 2, 6], 0)
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert structure(session.data.tree) == seven
    assert session.data.counts == {"Class 1": 4, "Class 2": 3}


def test_the_lasso_selects_only_what_it_encloses(session, user, seven):
    user.keys("O")
    user.drag((1, 4), (1, 20), (15, 20))
    assert session.selection.tolist() == [3, 5, 6]
    user.click((18, 3))
    assert len(session.selection) == 0


def test_the_range_tool_follows_the_metric_and_counts_by_class(window, session, user, seven):
    user.keys("R")
    tool = window.canvas.tool
    user.drag((10, 12), (15, 12))
    assert [text for _, text in tool.catch.rows] == ["2 points within 5", "Class 1: 1", "Class 2: 1"]
    session.configure(metric="manhattan")
    assert tool.catch.ids.tolist() == [3]
    user.pick(tool.shape, "Box")
    user.drag((13, 19), (2, 7))
    assert tool.catch.ids.tolist() == [2, 3, 5, 6]


def test_hovering_names_the_point(window, session, user, seven):
    user.move((13.1, 15))
    assert [text for _, text in hover_rows(session, window.canvas.hovered)] == ["C", "Class 2", "(13, 15)"]
    user.move((15, 5))
    assert window.canvas.hovered is None


def test_the_pointer_does_not_outlive_its_dataset(window, user, seven):
    user.move((13, 15))
    user.open_sample("penguins")
    assert (window.canvas.pointer, window.status.position.text()) == (None, "")


def test_the_wheel_zooms_about_the_pointer_and_drags_pan(session, user, seven):
    fitted, position = session.view.viewport, user.position((13, 15))
    user.scroll((13, 15), 3)
    assert session.view.viewport.pixel[0] < fitted.pixel[0] / 1.5
    assert user.position((13, 15)).toTuple() == pytest.approx(position.toTuple())
    for keys, button in [("P", Qt.MouseButton.RightButton), ("H", Qt.MouseButton.LeftButton)]:
        user.keys(keys)
        target = user.position((11, 14))
        user.drag((13, 15), (11, 14), button=button)
        assert user.position((13, 15)).toTuple() == pytest.approx(target.toTuple())
    user.keys("F")
    assert (session.view.viewport, len(session.data)) == (fitted, 7)


def test_a_rebalancing_lights_its_cell_and_says_why(window, session, user):
    layer = window.canvas.scene.layer(RebalanceLayer)
    for step in np.linspace(1, 9, 40):
        user.click((step, step))
        if session.dataset.tree.rebalanced:
            break
        assert layer.cell is None
    assert np.array_equal(layer.cell, session.dataset.tree.rebalanced.cell)
    assert "too deep" in window.status.currentMessage()
