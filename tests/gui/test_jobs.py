"""Background jobs, and what the user may do while they run."""

import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kdgui import Dataset, KdguiError, progress
from kdgui.gui import jobs, status
from kdgui.gui.layers.regions import RegionsLayer


def until_cancelled():
    while True:
        progress.report(0.5)
        time.sleep(0.001)


@pytest.mark.parametrize(("let_finish", "expected"), [(False, [3]), (True, [1, 3])])
def test_newer_requests_supersede_older_ones(session, user, let_finish, expected):
    results = []
    for number in (1, 2, 3):
        session.jobs.start("count", lambda number=number: number, results.append, let_finish=let_finish)
    user.settle()
    assert results == expected


def test_a_long_job_shows_its_progress_and_can_be_cancelled(window, session, user, qtbot, monkeypatch):
    monkeypatch.setattr(status, "NOTICEABLE_SECONDS", 0)
    session.jobs.start("long", until_cancelled, pytest.fail, title="Thinking")
    qtbot.waitUntil(lambda: window.status.progress.value() == 50)
    assert window.status.job_title.text() == "Thinking…"
    QTest.mouseClick(window.status.cancel, Qt.MouseButton.LeftButton)
    user.settle()
    assert not window.status.cancel.isVisible()


@pytest.mark.parametrize(("error", "text"), [(KdguiError("No luck."), "No luck."), (KeyError(7), "unexpected error")])
def test_a_jobs_error_becomes_a_message(session, user, script, error, text):
    def fail():
        raise error

    session.jobs.start("failing", fail)
    user.settle()
    assert text in script.read()


def test_no_edit_slips_into_a_long_one_and_cancelling_changes_nothing(window, session, user):
    def slow_clear(dataset):
        with dataset.edit("Clear slowly"):
            dataset.clear()
            until_cancelled()

    user.open_sample("seven")
    session.edit(slow_clear, "Clearing", size=10**6)
    for tool in "PBE":
        user.keys(tool)
        user.drag((9, 1), (10, 2))
    assert "still running" in window.status.currentMessage()
    session.jobs.cancel("edit")
    user.settle()
    assert (len(session.data), session.dataset.undo_text, session.locked) == (7, None, False)


def test_cancelled_work_leaves_no_stale_answer_on_show(window, session, user, qtbot, monkeypatch):
    user.show(Dataset(np.random.default_rng(0).random((30_000, 2)), "a"))
    session.set_probe((0.5, 0.5))
    user.settle()
    layer = window.canvas.scene.layer(RegionsLayer)
    assert None not in (layer.picture, session.verdict)
    for slow in ("classify", "regions"):
        monkeypatch.setattr(Dataset, slow, lambda *args, **options: until_cancelled())
    user.keys("]")
    qtbot.waitUntil(lambda: session.jobs.is_running("draft"))
    for job in session.jobs.running:
        session.jobs.cancel(job.name)
    user.settle()
    assert (layer.picture, session.verdict) == (None, None)


def test_closing_waits_for_a_save(window, user, script, tmp_path, monkeypatch):
    save, go_on = Dataset.save, threading.Event()
    monkeypatch.setattr(Dataset, "save", lambda *args, **options: go_on.wait() and save(*args, **options))
    user.click((5, 5))
    script.will_answer(tmp_path / "a.kdtree")
    user.keys("Ctrl+S", "Ctrl+Q")
    assert window.isVisible()
    go_on.set()
    user.settle()
    assert not window.isVisible()
    assert len(Dataset.open(tmp_path / "a.kdtree")) == 1


def test_closing_does_not_wait_for_a_job_that_cannot_be_stopped(window, session, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0.01)
    compiled = threading.Event()
    session.jobs.start("compiling", compiled.wait, pytest.fail)
    assert window.close()
    (job,) = session.jobs.running
    compiled.set()
    job.thread.join()


@pytest.mark.parametrize("interruption", ["close", "open", "edit"])
def test_real_jobs_can_be_interrupted(window, session, user, script, qtbot, interruption):
    random = np.random.default_rng(0)
    user.show(Dataset(random.random((40_000, 2)), random.integers(0, 3, 40_000)))
    session.select(np.arange(30_000))
    session.set_probe((0.5, 0.5))
    session.view.zoom(1.1)
    qtbot.waitSignal(session.jobs.changed).wait()
    user.keys("Del")
    assert session.locked
    if interruption == "edit":
        user.click((0.5, 0.5))
        user.settle()
        assert session.data.ids.tolist() == list(range(30_000, 40_000))
        assert session.verdict.result.ids.min() >= 30_000
        return
    script.will_answer("Discard")
    user.keys("Ctrl+Q" if interruption == "close" else "Ctrl+N")
    user.settle()
    assert not window.isVisible() or (len(session.data), session.verdict, session.locked) == (0, None, False)
