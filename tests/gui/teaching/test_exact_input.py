import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kdgui import Dataset
from kdgui.gui.panels.points import PointsPanel

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(window, user):
    user.open_tab("Points")
    return window.docks.panel(PointsPanel)


def click_cell(panel, row, column, modifiers=Qt.KeyboardModifier.NoModifier):
    center = panel.table.visualRect(panel.rows.index(row, column)).center()
    panel.table.setFocus()
    QTest.mouseClick(panel.table.viewport(), LEFT, modifiers, center)


def type_cell(user, panel, row, column, text):
    click_cell(panel, row, column)
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), character)
    user.keys("Return")
    user.settle()


def test_typed_points_are_added_as_one_step(session, user, panel):
    user.keys("Ctrl+T")
    user.type_into(QApplication.focusWidget(), "(2,3), (5,4), (90,6)")
    assert session.data.points.tolist() == [[2, 3], [5, 4], [90, 6]]
    assert panel.rows.index(2, 1).data() == "90"
    assert session.view.viewport.high[0] > 90
    user.choose("undo")
    assert panel.rows.rowCount() == 0


def test_bad_text_is_explained_and_kept(session, user, panel):
    user.type_into(panel.entry, "(2,3), (5,x)")
    assert "'x' is not a number" in panel.problem.text()
    assert (len(session.data), panel.entry.text()) == (0, "(2,3), (5,x)")


def test_cells_are_edited_by_typing(session, user, panel, script):
    user.open_sample("seven")
    type_cell(user, panel, 1, 1, "-1.23456789")
    type_cell(user, panel, 1, 0, "Peak")
    type_cell(user, panel, 1, 3, "new")
    data = session.data
    assert (data.points[1].tolist(), data.names[1], data.labels[1]) == ([-1.23456789, 15], "Peak", "new")
    click_cell(panel, 1, 1)
    user.keys("F2", "Return")  # The rounded text on show must not replace the value.
    user.settle()
    type_cell(user, panel, 0, 2, "nan")
    assert "finite" in script.read()
    assert session.data.state is data.state


def test_copied_rows_paste_back_the_same_and_run_no_formula(session, user, panel):
    user.show(Dataset([(0.1, 1 / 3), (1e-9, -5)], ["=1+1", 'a "b", c'], names=["7", "-x"]))
    user.canvas.setFocus()
    user.keys("Ctrl+C")
    assert "\t'=1+1" in QApplication.clipboard().text()
    user.keys("Ctrl+V")
    data = session.data
    for column in (data.points.tolist(), data.labels.tolist(), data.names):
        assert column[2:] == column[:2]


def test_a_long_paste_is_read_in_the_background(session, user, panel):
    QApplication.clipboard().setText(
        "x\ty\tkind\n" + "".join(f"{row}\t{row % 97}\tk{row % 2}\n" for row in range(2_500))
    )
    user.choose("paste_points")
    user.settle()
    assert (session.data.counts["k1"], panel.rows.rowCount()) == (1_250, 2_500)


def test_rows_and_points_are_selected_together(session, user, panel):
    user.open_sample("seven")
    click_cell(panel, 1, 0)
    click_cell(panel, 3, 0, Qt.KeyboardModifier.ShiftModifier)
    assert session.selection.tolist() == [1, 2, 3]
    user.keys("Del")
    assert [panel.rows.index(row, 0).data() for row in range(panel.rows.rowCount())] == list("AEFG")
    session.select([0, 5, 6])
    assert [index.row() for index in panel.table.selectionModel().selectedRows()] == [0, 2, 3]


def test_a_list_of_the_selected_points_survives_clicks_and_edits_in_it(session, user, panel):
    def names():
        return "".join(panel.rows.index(row, 0).data() for row in range(panel.rows.rowCount()))

    user.open_sample("seven")
    assert not panel.only_selected.isEnabled()
    session.select([1, 4, 6])
    user.push(panel.only_selected)
    type_cell(user, panel, 1, 1, "40")
    assert (names(), session.selection.tolist(), session.data.points[4, 0]) == ("BEG", [4], 40)
    user.choose("delete")
    assert names() == "BG"
    session.select([0, 1])
    assert names() == "AB"
    user.push(panel.only_selected)
    assert names() == "ABCDFG"


def test_placing_and_classifying_need_no_mouse(session, user):
    user.keys("P", "Right", "Return", "2", "Shift+Right", "Up", "Return", "[", "[", "[", "[", "C", "Left", "Return")
    step = session.view.grid_steps[0]
    assert session.data.points.tolist() == [[5, 5], [5 + 5 * step, 5 + step]]
    assert session.probe.tolist() == [5 + 4 * step, 5 + step]
    assert session.verdict.winner.name == "Class 2"


def test_the_view_follows_the_crosshairs(session, user):
    user.keys("P", *["Shift+Left"] * 20, "Return")
    viewport = session.view.viewport
    assert session.data.points[0, 0] == 5 - 95 * session.view.grid_steps[0]
    assert viewport.contains(viewport.to_pixels(session.data.points[0]))


def test_snapping_rounds_clicks_and_moves(session, user):
    user.click((2.13, 7.12))
    user.keys("Ctrl+G")
    user.click((3.1, 3.9))
    user.keys("M")
    user.drag((2.13, 7.12), (6.1, 6.9))
    assert session.data.points.tolist() == [[6, 7], [3, 4]]


def test_names_are_drawn_only_while_few_points_are_in_view(window, user):
    def names_show():
        with_names = window.canvas.grab().toImage()
        user.choose("layer_names")
        differs = window.canvas.grab().toImage() != with_names
        user.choose("layer_names")
        return differs

    user.choose("layer_regions")
    user.show(Dataset(np.random.default_rng(0).random((200, 2)), "a"))
    assert not names_show()
    user.scroll((0.5, 0.5), 7)
    assert names_show()
