import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kdgui import Dataset
from kdgui.explain.walkthrough import Standing
from kdgui.gui.panels.diagram import DiagramPanel
from kdgui.gui.panels.steps import StepsPanel
from kdgui.gui.teaching import stepper

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(window, user):
    user.open_sample("seven")
    window.session.set_probe((0, 19))
    user.open_tab("Steps")
    return window.docks.panel(StepsPanel)


def press(panel, button):
    QTest.mouseClick(panel.transport.buttons[button], LEFT)


def names_standing(window, standing):
    diagram = window.docks.panel(DiagramPanel).diagram
    standings = diagram.drawing.standings().items()
    return "".join(diagram.data.names_of(place.node.ids)[0] for place, each in standings if each is standing)


def test_stepping_back_shows_exactly_what_stepping_forward_did(window, panel):
    def sight():
        diagram = window.docks.panel(DiagramPanel).diagram
        return panel.sentence.text(), panel.tally.text(), window.canvas.grab().toImage(), diagram.grab().toImage()

    sights = [sight()]
    for _ in range(17):
        press(panel, "forward")
        sights.append(sight())
    assert sights[7][0] == "Skip the left of F: its cell is 12 away, and the best is 9.22."
    assert sights[17][0].endswith("Measured 5 of 7 points.")
    assert all(sights[step][2] != sights[step + 1][2] for step in range(10))
    press(panel, "forward")
    for expected in reversed(sights):
        assert sight() == expected
        press(panel, "back")
    assert panel.stepper.step == 0


def test_canvas_and_diagram_both_show_a_pruned_cell(window, user, panel):
    user.keys(*"......")
    before = user.color_at((-3, 3))
    assert names_standing(window, Standing.SKIPPED) == ""
    user.keys(".")
    assert names_standing(window, Standing.SKIPPED) == "A"
    press(panel, "last")
    assert (user.color_at((-3, 3)) != before).any()
    assert names_standing(window, Standing.SKIPPED) == "AB"
    assert names_standing(window, Standing.REACHED) == "EFDCG"


def test_playing_pauses_and_stops_at_the_end(qtbot, user, panel):
    user.keys("G")
    assert (panel.stepper.playing, panel.stepper.step) == (True, 1)
    press(panel, "play")
    assert not panel.stepper.playing
    user.pick(panel.transport.speed, "Fastest")
    press(panel, "play")
    qtbot.waitUntil(lambda: not panel.stepper.playing, timeout=20_000)
    assert panel.counter.text() == "Step 17 of 17"


def test_the_keys_step_on_after_a_typed_probe_and_a_click(user, panel):
    user.keys("Ctrl+L")
    user.type_into(QApplication.focusWidget(), "1")
    press(panel, "forward")
    user.keys(".", ".", ",")
    assert panel.stepper.step == 2


def test_the_slider_and_the_log_scrub(panel):
    slider = panel.transport.slider
    QTest.mousePress(slider, LEFT, pos=QPoint(7, slider.height() // 2))
    QTest.mouseMove(slider, slider.rect().center())
    QTest.mouseRelease(slider, LEFT, pos=slider.rect().center())
    assert panel.stepper.step in (8, 9)
    QTest.mouseClick(panel.log.viewport(), LEFT, pos=panel.log.visualRect(panel.rows.index(4, 1)).center())
    assert panel.sentence.text() == "Measure D (6, 12): 9.22 away, the best so far."


def test_the_visit_order_and_the_log_can_be_copied(panel):
    QTest.mouseClick(panel.copy_order, LEFT)
    assert QApplication.clipboard().text() == "E, F, D, C, G"
    QTest.mouseClick(panel.copy_log, LEFT)
    assert QApplication.clipboard().text().splitlines()[3] == "3. Enter D: it has no children."


def test_moving_the_probe_starts_again_unless_the_search_had_ended(user, panel):
    user.keys(".", "C")
    user.click((1, 18))
    assert panel.stepper.step == 0
    press(panel, "last")
    user.click((7, 2))
    assert panel.tally.text().startswith("Visited: E, F, A, D, C, B\n")


def test_another_tab_restores_the_canvas_and_keeps_the_place(session, user, panel):
    user.keys(*"...")
    user.open_tab("Tree")
    assert panel.stepper.walkthrough is None
    assert not session.display.covered
    user.open_tab("Steps")
    assert panel.stepper.step == 3


def test_a_hidden_panel_records_nothing(user, monkeypatch):
    monkeypatch.setattr(stepper, "SearchWalkthrough", lambda *arguments: pytest.fail("It traced a search."))
    user.open_sample("seven")
    user.keys("C")
    user.click((5, 5))
    assert user.session.verdict


def test_the_build_draws_a_split_a_step(window, user, panel):
    def has_line(place):
        return (
            np.ptp([user.color_at((place[0] + shift, place[1])) for shift in (-0.06, 0, 0.06, 0.5)], axis=0).max() > 60
        )

    QTest.mouseClick(panel.modes["build"], LEFT)
    lines = {1: (9, 4), 3: (3, 2), 4: (6, 17), 6: (17, 4)}
    for step in range(1, 9):
        assert [has_line(place) for place in lines.values()] == [made < step for made in lines]
        user.keys(".")
    assert names_standing(window, Standing.REACHED) == "EFADCBG"
    assert not window.session.dataset.modified


def test_an_insert_shows_its_path(window, user, panel):
    user.choose("step_insert")
    press(panel, "last")
    assert "left child of D" in panel.sentence.text()
    assert names_standing(window, Standing.REACHED) == "EFD"


def test_it_says_what_is_missing(session, user, panel):
    user.keys("Esc")
    assert "probe" in panel.sentence.text()
    user.choose("clear")
    assert "Place some points" in panel.sentence.text()
    user.keys(".", "G")
    assert not panel.stepper.playing


def test_a_large_search_is_recorded_in_the_background_and_can_be_cancelled(session, user, panel):
    user.show(Dataset(np.random.default_rng(0).random((2_000, 2)), "a"))
    session.set_probe((0.5, 0.5))
    session.jobs.cancel(stepper.JOB)
    user.settle()
    assert panel.sentence.text().startswith("Cancelled")
    QTest.mouseClick(panel.modes["search"], LEFT)
    user.settle()
    press(panel, "last")
    assert panel.sentence.text().endswith("of 2,000 points.")
    press(panel, "zoom")
    viewport = session.view.viewport
    assert 2 * session.verdict.radius < np.min(viewport.high - viewport.low) < 0.3
