import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from kdgui import Dataset, progress
from kdgui.dataset.files import FileChangedError, FileError, rows
from kdgui.errors import CancelledError
from kdgui_storage import connections, transactions
from tests.dataset.files.support import assert_holds, everything_in, sample, sql, start_python, unprivileged


@pytest.fixture
def path():
    """In a folder that any user may reach."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder).resolve() / "trees.kdtree"


@pytest.fixture(params=["Save", "Save As"])
def work(request, saved):
    """Unsaved work that is about to be saved over `path`."""
    data = saved if request.param == "Save" else sample(seed=1)
    data.insert(np.random.default_rng(0).random((2000, 2)), "new")
    return data


@contextmanager
def nothing_lost(work, path):
    content, link = path.read_bytes(), work.file
    yield
    assert os.listdir(path.parent) == [path.name]
    assert path.read_bytes() == content
    assert work.modified
    assert work.file is link
    work.save(path)
    assert_holds(path, work)


def test_a_full_disk(work, path, monkeypatch):
    def begin_in_little_space(connection, *statements, begin=transactions.begin):
        begin(connection, *statements, "PRAGMA max_page_count = 14")

    with nothing_lost(work, path), monkeypatch.context() as patch:
        patch.setattr(transactions, "begin", begin_in_little_space)
        with pytest.raises(FileError, match="the disk is full"):
            work.save(path)


def test_a_write_that_fails_half_way(work, path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with nothing_lost(work, path):
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 8192, usual[1]))
        try:
            with pytest.raises(FileError, match="may be full"):
                work.save(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_file_or_folder_opens_but_is_not_saved(work, path, file_mode, folder_mode):
    work.snapshot().save(path.with_name("warm-up"))  # Another user may not be able to load modules or kernels.
    Dataset.open(path.with_name("warm-up")).path.unlink()
    with nothing_lost(work, path):
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        with unprivileged():
            assert len(Dataset.open(path)) == 60
            with pytest.raises(FileError, match="read-only"):
                work.save(path)
        path.chmod(0o666)
        path.parent.chmod(0o777)


@pytest.mark.parametrize("lock", ["BEGIN", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_a_locked_file(work, path, lock):
    with nothing_lost(work, path), closing(sqlite3.connect(path)) as other:
        other.execute(lock)
        other.execute("SELECT * FROM labels").fetchall()
        with pytest.raises(FileError, match="locked"):
            work.save(path)


@pytest.mark.parametrize("interruption", [CancelledError, KeyboardInterrupt])
@pytest.mark.parametrize("moment", [0.5, 0.94])
def test_cancelling_a_save(work, path, monkeypatch, interruption, moment):
    def watcher(fraction):
        if fraction > moment:
            raise interruption

    monkeypatch.setattr(rows, "BATCH_BYTES", 5000)
    with nothing_lost(work, path), progress.watch(watcher), pytest.raises(interruption):
        work.save(path)


def test_opening_reports_progress_and_can_be_cancelled(saved, path, monkeypatch):
    def cancel(fraction):
        raise CancelledError

    monkeypatch.setattr(rows, "BATCH_BYTES", 100)
    fractions = []
    with progress.watch(fractions.append):
        Dataset.open(path)
    assert len(set(fractions)) > 2
    assert fractions == pytest.approx(sorted(fractions))
    assert fractions[-1] == 1
    with progress.watch(cancel), pytest.raises(CancelledError):
        Dataset.open(path)
    saved.remove(0)
    saved.save()  # No lock was left behind.


def test_places_that_cannot_hold_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    places = {
        "": "is a folder",
        "nowhere/a": "folder does not exist",
        "pipe": "not an ordinary file",
        "n" * 300: "long",
    }
    for name, cause in places.items():
        with pytest.raises(FileError, match=cause):
            sample().save(tmp_path / name)
    assert os.listdir(tmp_path) == ["pipe"]


def change_in_kdgui(path):
    other = Dataset.open(path)
    other.remove(5)
    other.save()


@pytest.mark.parametrize(
    "change",
    [
        change_in_kdgui,
        lambda path: sample().save(path),
        lambda path: sql(path, "UPDATE labels SET color = '#000000'"),
        lambda path: path.write_text("a letter"),
    ],
    ids=["saved", "replaced", "edited by hand", "overwritten"],
)
def test_another_writer_is_not_overwritten_unless_asked(saved, path, change):
    change(path)
    theirs = path.read_bytes()
    saved.remove(0)
    for target in (None, path, path.parent / "." / path.name):
        with pytest.raises(FileChangedError, match="changed it since"):
            saved.save(target)
    assert path.read_bytes() == theirs
    assert saved.modified
    saved.save(overwrite=True)
    assert_holds(path, saved)


def test_racing_writers_lose_no_acknowledged_save(saved, path, monkeypatch):
    def write(name):
        acknowledged = []
        while len(acknowledged) < 6:
            data = Dataset.open(path)
            data.insert([(0, 0)], "ash", names=[f"{name}{len(acknowledged)}"])
            with suppress(FileChangedError):
                data.save()
                acknowledged.append(data.names[-1])
        return acknowledged

    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(rows, "BATCH_BYTES", 500)  # So that each reads through several connections.
    with ThreadPoolExecutor(3) as writers:
        acknowledged = [name for names in writers.map(write, "abc") for name in names]
    assert sorted(filter(None, Dataset.open(path).names)) == acknowledged


def test_a_file_that_is_moved_during_a_save(saved, path):
    moved = path.with_name("moved")
    path.touch()  # It is then read again, which reports progress before anything is written.
    saved.remove(0)
    with progress.watch(lambda fraction: moved.exists() or path.rename(moved)), pytest.raises(FileError):
        saved.save()
    assert len(Dataset.open(moved)) == 60
    saved.save()
    assert_holds(path, saved)


def test_a_copy_that_was_saved_as_often_is_another_revision(saved, path):
    copy = Path(shutil.copy(path, path.with_name("copy")))
    change_in_kdgui(copy)
    saved.remove(0)
    saved.save()
    copy.replace(path)
    with pytest.raises(FileChangedError):
        saved.save()


@pytest.mark.parametrize(
    "disturb",
    [
        Path.touch,
        Path.unlink,
        lambda path: path.rename(path.with_name("moved")),
        lambda path: Dataset.open(path).save(),
        lambda path: sql(path, "VACUUM"),
        lambda path: sql(path, "PRAGMA journal_mode = WAL"),
        lambda path: sql(path, "CREATE VIEW leaves AS SELECT * FROM nodes WHERE split IS NULL"),
    ],
    ids=["touched", "deleted", "moved", "saved unchanged", "vacuumed", "logged", "given a view"],
)
def test_a_file_that_nobody_changed_is_saved(saved, path, disturb):
    disturb(path)
    saved.remove(0)
    saved.save()
    assert_holds(path, saved)
    assert sql(path, "PRAGMA journal_mode") == [("delete",)]


@pytest.fixture
def interrupted(saved, path):
    """A file whose writer died with half of its pages written."""
    code = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE nodes SET points = zeroblob(9000)")
os._exit(0)
"""
    before = path.read_bytes()
    start_python(code, path).communicate()
    assert path.read_bytes() != before
    assert path.with_name(f"{path.name}-journal").exists()
    return everything_in(saved)


def test_an_interrupted_save_is_rolled_back(interrupted, path):
    assert everything_in(Dataset.open(path)) == interrupted


@pytest.mark.parametrize("deleted", [False, True])
def test_an_old_journal_is_not_replayed_into_a_new_file(interrupted, path, deleted):
    if deleted:
        path.unlink()
    other = sample(seed=1)
    other.save(path)
    assert_holds(path, other)


def test_a_table_is_not_overwritten_unless_asked(saved, tmp_path):
    table = tmp_path / "source.csv"
    table.write_text("x,y\n1,2\n")
    with pytest.raises(FileError, match=r"not a \.kdtree file"):
        saved.save(table)
    assert table.read_text() == "x,y\n1,2\n"
    saved.save(table, overwrite=True)
    saved.remove(0)
    saved.save(table)
    assert_holds(table, saved)


def test_a_save_at_exit_is_written(tmp_path):
    script = (
        "import atexit, sys, kdgui, kdgui.dataset.files.rows as rows; rows.BATCH_BYTES = 100;"
        "atexit.register(kdgui.Dataset([(x, 0) for x in range(20)], 'a', leaf_size=1).save, sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "late.kdtree"], check=True)
    assert len(Dataset.open(tmp_path / "late.kdtree")) == 20
