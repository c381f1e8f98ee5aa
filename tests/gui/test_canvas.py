"""What the canvas shows."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kdgui import Dataset
from kdgui.gui.layers import regions
from kdgui.gui.layers.notes import NotesLayer
from kdgui.gui.panels.classify import ClassifyPanel
from kdgui.gui.panels.probe import ProbePanel
from kdgui.gui.panels.view import ViewPanel
from kdgui.gui.theme import DARK
from kdgui.render.colors import channels

WHITE = [255, 255, 255]


def tint_at(user, place):
    """The class whose colour the regions have at a place."""
    shown = 255.0 - user.color_at(place)
    tints = 255.0 - channels([entry.color for entry in user.session.data.label_classes])
    return user.session.data.classes[np.argmax(tints @ shown / np.linalg.norm(tints, axis=1))]


def test_regions_follow_a_point_while_it_is_dragged(user):
    user.show(Dataset([(0, 0), (10, 0), (0, 10)], ["a", "b", "a"]))
    user.keys("[", "[", "[", "[", "M")
    user.settle()
    assert (tint_at(user, (7.3, 1.3)), tint_at(user, (7.3, 9.3))) == ("b", "a")
    user.press((10, 0))
    user.move((10, 10))
    user.settle()
    assert (tint_at(user, (7.3, 1.3)), tint_at(user, (7.3, 9.3))) == ("a", "b")


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev"])
def test_the_regions_on_screen_are_the_true_slice(window, session, user, metric):
    user.open_sample("penguins")
    for box, feature in zip(window.docks.panel(ViewPanel).axes, ["body_mass_g", "bill_depth_mm"], strict=True):
        user.pick(box, feature)
    session.configure(metric=metric, weights="distance")
    session.set_probe((47, 17, 205, 4000))
    user.settle()
    picture, viewport = window.canvas.scene.layer(regions.RegionsLayer).picture, session.view.viewport
    assert picture.pixels.shape == (viewport.height, viewport.width)
    columns, rows = np.random.default_rng(0).integers(0, (viewport.width, viewport.height), (300, 2)).T
    points = np.tile([47.0, 0, 205, 0], (300, 1))
    points[:, [3, 1]] = viewport.to_data(np.column_stack([columns, rows]) + 0.5)
    expected = channels([entry.color for entry in session.data.label_classes])[
        session.data.classify(points).class_indexes
    ]
    pixels = picture.pixels[rows, columns, None]
    assert len(np.unique(expected, axis=0)) > 1
    assert (pixels >> [16, 8, 0] & 255) / (pixels >> 24) * 255 == pytest.approx(expected, abs=10)


def test_slow_regions_never_replace_newer_ones(window, session, user, qtbot, monkeypatch):
    user.open_sample("moons")
    layer, compute, shown = window.canvas.scene.layer(regions.RegionsLayer), regions.compute, []
    begun, go_on = threading.Event(), threading.Event()

    def slow_for_k_6(request, cell):
        if request.data.settings.k == 6 and cell == 1:
            begun.set()
            go_on.wait(10)
        return compute(request, cell)

    monkeypatch.setattr(regions, "compute", slow_for_k_6)
    monkeypatch.setattr(regions, "DRAFT_SECONDS", 1e-9)
    user.keys("]", "]")
    user.settle()
    user.keys("[")
    qtbot.waitUntil(begun.is_set)
    layer.changed.connect(lambda: shown.append(layer.picture.request.data.settings.k))
    user.keys("[")
    qtbot.waitUntil(lambda: 5 in shown)
    go_on.set()
    user.settle()
    assert (set(shown), layer.picture.cell) == ({5}, 1)


def test_each_layer_switches_off(window, session, user):
    user.open_sample("seven")
    session.set_probe((12, 8))
    panel = window.docks.panel(ViewPanel)
    for name, place in [("regions", (1, 17)), ("splits", (9, 3)), ("points", (17, 15)), ("neighbors", (14, 4))]:
        before = user.color_at(place)
        switch = panel.switches[f"layer_{name}"]
        QTest.mouseClick(switch, Qt.MouseButton.LeftButton, pos=switch.rect().center() * 0.6)
        assert before.sum() < user.color_at(place).sum() > 700


def test_the_depth_slider_hides_deeper_splits(window, user):
    user.open_sample("seven")
    user.keys("Ctrl+1")
    assert user.color_at((4, 7)).tolist() != WHITE
    QTest.keyClick(window.docks.panel(ViewPanel).levels, Qt.Key.Key_Home)
    assert user.color_at((4, 7)).tolist() == WHITE != user.color_at((9, 3)).tolist()


def test_markers_give_way_to_a_raster_that_mixes_classes(session, user):
    user.show(Dataset([(0.3, 0.3)] * 6000 + [(-1, -1), (1, 1)], ["a", "b"] * 3001))
    user.keys("Ctrl+2", "Ctrl+1")
    colors = channels([entry.color for entry in session.data.label_classes])
    assert user.color_at((0.3, 0.3)) == pytest.approx(colors.mean(axis=0), abs=4)
    user.scroll((1, 1), 12)
    assert user.color_at((1, 1)).tolist() == colors[1].tolist()


def test_more_features_open_as_a_slice_at_the_medians(window, session, user):
    user.open_sample("penguins")
    notes, fields = window.canvas.scene.layer(NotesLayer), window.docks.panel(ProbePanel).fields
    assert "flipper_length_mm = 197, body_mass_g = 4050" in notes.slice_text(window.canvas.scene.frame(1))
    assert not session.view.equal_scale
    user.type_into(fields[3], "5000")
    user.click((45, 15))
    assert session.data.points[-1].tolist() == [45, 15, 197, 5000]

    user.keys("C")
    user.click((59.6, 17), modifiers=Qt.KeyboardModifier.ShiftModifier)
    assert [field.text() for field in fields] == ["59.6", "17", "230", "6050"]
    user.click((50, 16))
    distances = np.linalg.norm((session.data.points - (50, 16, 230, 6050)) / session.data.points.std(axis=0), axis=1)
    assert session.verdict.result.ids.tolist() == np.argsort(distances)[:5].tolist()
    user.choose("medians")
    assert session.probe.tolist() == [50, 16, 197, 4050]


def test_one_feature_works(window, session, user):
    user.show(Dataset([[1], [2], [8], [9]], ["a", "a", "b", "b"], leaf_size=1))
    user.keys("2")
    user.click((6, 1))
    user.keys("[", "[", "C")
    user.click((7, -1))
    user.settle()
    assert session.data.points[-1].tolist() == [6]
    assert window.docks.panel(ClassifyPanel).prediction.text() == "b"
    user.keys("Esc")
    assert (tint_at(user, (2.7, 2.2)), tint_at(user, (8.5, -2.2))) == ("a", "b")


@pytest.mark.parametrize(("text", "cause"), [("1,5", "with a point"), ("nan", "finite"), ("x", "not a number")])
def test_a_mistyped_coordinate_is_explained(window, session, user, text, cause):
    panel = window.docks.panel(ProbePanel)
    user.type_into(panel.fields[0], "2")
    user.type_into(panel.fields[1], text)
    assert cause in panel.problem.text()
    assert session.probe is None
    user.type_into(panel.fields[1], "300")
    assert session.probe.tolist() == [2, 300]
    assert session.view.viewport.high[1] > 300


@pytest.mark.parametrize("size", [1e-300, 1e150])
def test_extreme_coordinates_can_be_shown_and_probed(session, user, size):
    user.show(Dataset([(-size, -size), (size, size), (size / 2, 0)], ["a", "b", "b"], leaf_size=1))
    user.keys("C")
    user.click((size / 2, size / 2))
    user.settle()
    assert session.verdict.winner.name == "b"


def test_a_tree_that_is_one_long_chain_can_be_drawn(session, user):
    chain = Dataset(features=["x", "y"], leaf_size=1, split="cycle", balance=False)
    chain.insert(np.linspace((0, 0), (1, 1), 3_000), "a")
    user.keys("Ctrl+1")
    user.show(chain)
    assert session.data.tree.depth == 3_000
    assert user.color_at((0.35, 0.75)).tolist() != WHITE == user.color_at((-0.05, -0.05)).tolist()


def test_the_dark_theme_reaches_the_canvas(user):
    user.choose("theme_dark")
    assert user.color_at((1.3, 1.3)).tolist() == channels([DARK.canvas])[0].tolist()
