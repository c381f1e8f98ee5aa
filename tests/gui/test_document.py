"""Files, prompts and what is remembered."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from kdgui import Dataset
from kdgui.dataset.samples import SAMPLES


@pytest.fixture
def lesson(tmp_path):
    path = tmp_path / "Q&A [*].kdtree"
    Dataset([(1, 1), (9, 9)], ["a", "b"], leaf_size=1).save(path)
    return path


@pytest.fixture
def edited(window, user, lesson):
    """The lesson, open and with one unsaved point."""
    window.document.open(lesson)
    user.settle()
    user.keys("P")
    user.click((5, 5))
    return lesson


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+Q"])
@pytest.mark.parametrize(("answer", "goes_on", "stored"), [(None, False, 2), ("Discard", True, 2), ("Save", True, 3)])
def test_unsaved_work_is_dropped_only_on_request(window, session, user, script, edited, keys, answer, goes_on, stored):
    script.will_answer(answer)
    user.keys(keys)
    user.settle()
    assert (not window.isVisible() or len(session.data) == 0) == goes_on
    assert len(Dataset.open(edited)) == stored


def test_saving_clears_the_modified_mark(window, user, edited):
    assert window.windowHandle().title() == "Q&A [*].kdtree* — kdgui"
    user.keys("Ctrl+S")
    user.settle()
    assert window.windowHandle().title() == "Q&A [*].kdtree — kdgui"


def test_a_failed_save_keeps_the_window_and_the_work(window, session, user, script, tmp_path):
    user.click((5, 5))
    script.will_answer("Save", tmp_path / "missing" / "a.kdtree")
    user.keys("Ctrl+Q")
    user.settle()
    assert "missing" in script.read()
    assert (window.isVisible(), window.isWindowModified(), len(session.data)) == (True, True, 1)


@pytest.mark.parametrize("answer", ["Reload", "Save As…"])
def test_another_writers_changes_are_never_overwritten(session, user, script, edited, tmp_path, answer):
    other = Dataset.open(edited)
    other.remove([0])
    other.save()
    script.will_answer(*[answer] if answer == "Reload" else [answer, tmp_path / "mine.kdtree"])
    user.keys("Ctrl+S")
    user.settle()
    assert len(Dataset.open(edited)) == 1
    assert len(session.data) == len(Dataset.open(session.dataset.path)) == (1 if answer == "Reload" else 3)


def test_a_file_that_cannot_be_opened_changes_nothing(window, session, user, script, tmp_path):
    user.open_sample("seven")
    (tmp_path / "bad.kdtree").write_text("not a database")
    window.document.open(tmp_path / "bad.kdtree")
    user.settle()
    assert "bad.kdtree" in script.read()
    assert len(session.data) == 7


def test_edits_made_while_a_file_loads_are_not_dropped_silently(window, session, user, script):
    loaded = threading.Event()
    window.document.load("Loading", lambda: loaded.wait() and Dataset([(0, 0), (1, 1)], "a"))
    user.click((5, 5))
    script.will_answer(None)
    loaded.set()
    user.settle()
    assert session.data.points.tolist() == [[5, 5]]


def test_a_dropped_file_opens_and_is_listed_as_recent(window, session, user, lesson):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(lesson)])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *none))
    user.settle()
    assert session.dataset.path == lesson
    user.keys("Ctrl+N")
    menu = window.commands.menus["Open Recent"]
    menu.aboutToShow.emit()
    (entry,) = menu.actions()
    assert entry.text().startswith("Q&&A")
    entry.trigger()
    user.settle()
    assert len(session.data) == 2


def test_samples_open_one_after_another_and_trying_settings_is_no_unsaved_work(window, session, user):
    for sample in (sample for group in SAMPLES for sample in group if sample.name != "million"):
        user.choose(f"sample_{sample.name}")
        user.settle()
        assert (window.document.name, window.isWindowModified()) == (sample.title, False)
        assert (session.verdict is None) == (sample.probe is None)
        user.keys("]")


def test_the_layout_and_the_theme_are_remembered(make_window, user_of):
    first = user_of(make_window())
    first.choose("theme_dark")
    first.choose("panel_view")
    first.window.close()
    second = make_window()
    assert (second.session.theme.dark, second.docks.is_shown("view"), second.docks.is_shown("probe")) == (
        True,
        False,
        True,
    )
    user_of(second).choose("reset_layout")
    assert second.docks.is_shown("view")


def test_the_window_fits_a_small_screen(window, user):
    user.show(Dataset([range(40)], "a long label " * 20, features=[f"{'long ' * 30}{axis}" for axis in range(40)]))
    window.session.set_probe(range(40))
    user.settle()
    assert window.size().toTuple() == (1280, 720)
    assert window.canvas.width() > 600


def test_every_action_has_a_tooltip_and_no_shortcut_is_used_twice(window):
    assert all(action.tip for action in window.commands.declared.values())
    keys = [key.toString() for action in window.commands.actions.values() for key in action.shortcuts()]
    assert "" not in keys
    assert len(set(keys)) == len(keys)
