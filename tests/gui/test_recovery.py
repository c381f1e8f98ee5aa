import subprocess
import sys

import pytest

from kdgui import Dataset
from kdgui.dataset.files.recovery import abandoned_work, default_folder
from kdgui.gui.recovery import Recovery
from tests.dataset.files.support import everything_in, sample
from tests.dataset.files.test_recovery import abandon, edited

# The real application, whose user clicks three times and then leaves it open.
CLICKING_WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from kdgui.gui.application import Application
from kdgui.gui.compiler import Compiler

Compiler.start = lambda compiler: None  # Its child process would outlive the kill.
application = Application()
window, path = application.window, Path(sys.argv[1]) if sys.argv[1:] else None

def click_when_ready():
    if not application.recovery.recorder or not window.session.jobs.idle or window.session.dataset.path != path:
        return QTimer.singleShot(20, click_when_ready)
    window.canvas.set_tool("place")
    for step in range(3):
        QTest.mouseClick(window.canvas, Qt.MouseButton.LeftButton, pos=QPoint(200 + 50 * step, 150 + 40 * step))
    application.recovery.recorder.flush()
    print(window.session.data.points.tolist(), flush=True)

QTimer.singleShot(0, click_when_ready)
application.run(path)
"""


@pytest.fixture
def launch(make_window, user_of):
    def launch(path=None):
        user = user_of(make_window())
        user.recovery = Recovery(user.window)
        user.recovery.start(path)
        user.settle()
        return user

    return launch


def recorded(user):
    user.settle()
    user.recovery.recorder.flush()
    return list(default_folder().glob("*.kdtree"))


def titles_on_offer():
    found = abandoned_work()
    for work in found:
        work.file.release()
    return sorted(work.title for work in found)


@pytest.mark.parametrize("titled", [False, True])
def test_a_killed_window_gives_its_edits_back(launch, script, tmp_path, titled):
    path = tmp_path / "lesson.kdtree"
    sample().save(path)
    command = [sys.executable, "-c", CLICKING_WINDOW, *[str(path)] * titled]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
        try:
            points = victim.stdout.readline().strip()
            launch().window.close()  # It is offered nothing while the other lives.
        finally:
            victim.kill()

    script.will_answer("Restore")
    user = launch()
    assert str(user.session.data.points.tolist()) == points
    assert len(user.session.data) == 3 + 60 * titled
    assert user.window.isWindowModified()
    assert user.window.document.name == (path.name if titled else "Untitled")
    assert len(recorded(user)) == 1

    script.will_answer(*[path] * (not titled))
    user.keys("Ctrl+S")
    assert recorded(user) == []
    assert str(Dataset.open(path).points.tolist()) == points


def test_each_edit_is_recorded_until_it_is_undone(launch):
    user = launch()
    assert recorded(user) == []
    for place in [(1, 2), (3, 4)]:
        user.click(place)
        (file,) = recorded(user)
        assert everything_in(Dataset.open(file)) == everything_in(user.session.data)
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert recorded(user) == []


@pytest.mark.parametrize("leave", [lambda user: user.window.close(), lambda user: user.keys("Ctrl+N")])
def test_discarded_work_is_not_kept(launch, script, qtbot, leave):
    user = launch()
    user.click((1, 2))
    assert recorded(user)
    script.will_answer("Discard")
    leave(user)
    qtbot.waitUntil(lambda: not any(default_folder().iterdir()))


def test_two_windows_keep_to_their_own(launch):
    first = launch()
    first.click((1, 2))
    (own,) = recorded(first)
    second = launch()
    second.click((3, 4))
    assert len(recorded(second)) == 2
    second.window.close_now()
    assert recorded(first) == [own]


@pytest.mark.parametrize(("answer", "left"), [("Discard", []), (None, ["Trees"])])
def test_declining_goes_on_with_the_launch(launch, script, tmp_path, answer, left):
    sample().save(tmp_path / "asked.kdtree")
    abandon(edited(sample()), default_folder())
    script.will_answer(answer)
    user = launch(tmp_path / "asked.kdtree")
    assert "“Trees”" in script.questions[0]
    assert "59 points" in script.questions[0]
    assert (user.window.document.name, titles_on_offer()) == ("asked.kdtree", left)


def test_restoring_one_leaves_the_others_and_says_that_it_displaces_the_file(launch, script, tmp_path):
    for title in ("First", "Second"):
        abandon(edited(sample()), default_folder(), title)
    script.will_answer("Restore Instead")
    user = launch(tmp_path / "asked.kdtree")
    assert "“asked.kdtree” unopened" in script.questions[0]
    assert sorted([user.window.document.name, *titles_on_offer()]) == ["First", "Second"]


def test_restored_work_meets_the_two_writer_check(launch, script, tmp_path):
    path = tmp_path / "lesson.kdtree"
    data = sample()
    data.save(path)
    abandon(edited(data), default_folder())
    edited(data).save()

    script.will_answer("Restore", "Reload")
    user = launch(path)
    assert "unopened" not in script.questions[0]
    user.keys("Ctrl+S")
    assert recorded(user) == []
    assert "changed it" in script.questions[1]
    assert len(user.session.data) == len(Dataset.open(path)) == 58


def test_damaged_work_is_explained_and_kept(launch, script):
    abandon(edited(sample()), default_folder())
    (file,) = default_folder().glob("*.kdtree")
    file.write_bytes(file.read_bytes()[:5000])
    script.will_answer("Restore")
    launch().window.close()
    assert "damaged" in script.read()
    assert titles_on_offer() == [file.name]


def test_the_user_hears_once_that_work_cannot_be_recorded(launch, script):
    default_folder().parent.mkdir(parents=True)
    default_folder().write_text("in the way")
    user = launch()
    for place in [(1, 2), (3, 4)]:
        user.click(place)
        recorded(user)
    user.settle()
    assert "Cannot keep a recovery copy" in script.read()
    assert len(user.session.data) == 2
