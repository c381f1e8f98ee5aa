from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kdgui import Dataset
from kdgui.gui.panels.diagram import DiagramPanel
from kdgui.gui.panels.tree import TreePanel

LEFT = Qt.MouseButton.LeftButton
SEVEN = """\
E (9, 1) splits x
  left: F (2, 7) splits y
    left: A (3, 6) splits x
    right: D (6, 12) splits x
  right: C (13, 15) splits y
    left: B (17, 15) splits x
    right: G (10, 19) splits x"""


@pytest.fixture
def panel(window, user):
    user.open_sample("seven")
    user.keys("D")
    user.settle()
    return window.docks.panel(DiagramPanel)


def name(session, node):
    return node and session.data.names_of(node.ids)[0]


def at(diagram, index):
    return diagram.position_of(diagram.places[index]).toPoint()


def test_a_node_lights_its_cell(session, user, panel):
    assert panel.summary.text() == "Tree of 7 points in 7 nodes, depth 3"
    inside, outside = user.color_at((1, 12.5)), user.color_at((1, 2.5))
    QTest.mouseMove(panel.diagram.viewport(), at(panel.diagram, 3))
    assert name(session, session.hovered_node) == "D"
    QTest.mouseClick(panel.diagram.viewport(), LEFT, pos=at(panel.diagram, 3))
    assert name(session, session.selected_node) == "D"
    assert (user.color_at((1, 12.5)) != inside).any()
    assert (user.color_at((1, 2.5)) == outside).all()
    user.keys("D")
    assert session.selected_node is session.hovered_node is None


def test_a_cell_or_a_point_lights_its_node(session, user, panel):
    for place, expected in [((15, 5), "B"), ((2, 7), "F"), ((9, 1), "E")]:
        user.move(place)
        user.settle()
        assert name(session, session.hovered_node) == expected
    user.keys("S")
    user.click((13, 15))
    user.settle()
    assert name(session, session.selected_node) == "C"


def test_arrow_keys_walk_the_tree_and_enter_folds(session, user, panel):
    panel.diagram.setFocus()
    user.keys("Down", "Right", "Left", "Up")
    assert name(session, session.selected_node) == "C"
    user.keys("Return")
    assert len(panel.diagram.places) == 5
    user.keys("Return")
    assert len(panel.diagram.places) == 7


def test_a_large_tree_is_folded_until_it_is_opened(user, panel):
    user.show(Dataset(np.random.default_rng(0).random((1_000, 2)), "a", leaf_size=1))
    diagram = panel.diagram
    assert len(diagram.places) == 15
    QTest.mouseDClick(diagram.viewport(), LEFT, pos=at(diagram, 3))
    assert len(diagram.places) == 17


def test_a_selected_point_deep_in_a_chain_is_brought_into_sight(session, user, panel):
    data = Dataset([(number, number) for number in range(300)], "a", leaf_size=1)
    data.rebuild("insertion")
    user.show(data)
    session.select([250])
    user.settle()
    diagram = panel.diagram
    assert diagram.viewport().rect().contains(diagram.position_of(diagram.place_of(session.selected_node)).toPoint())
    assert len(diagram.places) < 64


def test_the_tree_leaves_as_text_and_as_svg(user, panel, script, tmp_path):
    QTest.mouseClick(panel.copy, LEFT)
    assert QApplication.clipboard().text() == SEVEN
    script.will_answer(tmp_path / "tree.txt", tmp_path / "tree.svg")
    QTest.mouseClick(panel.export, LEFT)
    user.session.edit(lambda dataset: dataset.rename([0], ["<b>&"]))
    QTest.mouseClick(panel.export, LEFT)
    user.settle()
    assert (tmp_path / "tree.txt").read_text() == SEVEN + "\n"
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "tree.svg").getroot().itertext()}
    assert {"<b>&", "E", "(9, 1)", "by x"} <= texts


def test_tree_settings_rebuild_undo_and_are_saved(window, session, user, tmp_path):
    user.open_sample("seven")
    user.open_tab("Tree")
    panel = window.docks.panel(TreePanel)
    QTest.mouseClick(panel.by_insertion, LEFT)
    assert name(session, session.data.tree.root) == "A"
    QTest.mouseClick(panel.by_medians, LEFT)
    assert name(session, session.data.tree.root) == "E"
    user.pick(panel.split, "Variance, then in turn")
    assert name(session, session.data.tree.root) == "D"
    user.type_into(panel.leaf_size, "3")
    QTest.keyClick(panel.balance, Qt.Key.Key_Space)
    session.dataset.save(tmp_path / "seven.kdtree")
    assert Dataset.open(tmp_path / "seven.kdtree").tree.options == (3, "variance-first", False)
    for _ in range(3):
        user.choose("undo")
    assert (panel.leaf_size.value(), panel.split.currentData(), panel.balance.isChecked()) == (1, "cycle", True)
