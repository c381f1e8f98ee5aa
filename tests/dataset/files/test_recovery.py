import os

import pytest

from kdgui.dataset.files import FileChangedError, FileError
from kdgui.dataset.files.recovery import Recorder, abandoned_work
from tests.dataset.files.support import assert_holds, everything_in, sample, start_python


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "recovery"


@pytest.fixture
def errors():
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def recorder(folder, errors):
    recorder = Recorder(errors.append, folder)
    yield recorder
    recorder.close()


def abandon(data, folder, title="Trees"):
    recorder = Recorder(pytest.fail, folder)
    recorder.record(data, title)
    recorder.close(keep=True)


def recover(folder):
    (work,) = abandoned_work(folder)
    data = work.file.restore()
    work.file.discard()
    return data


def edited(data):
    data.remove(data.ids[0])
    return data


def test_untitled_work_comes_back_unsaved(folder):
    data = edited(sample())
    abandon(data, folder)
    recovered = recover(folder)
    assert everything_in(recovered) == everything_in(data)
    assert (recovered.path, recovered.modified) == (None, True)
    assert os.listdir(folder) == []


def test_recovered_work_saves_to_its_own_file(saved, path, folder):
    abandon(edited(saved), folder)
    recovered = recover(folder)
    assert (recovered.path, recovered.modified) == (path, True)
    recovered.save()
    assert_holds(path, saved)


def test_recovered_work_does_not_overwrite_another_writer(saved, path, folder):
    abandon(edited(saved), folder)
    edited(saved).save()
    with pytest.raises(FileChangedError):
        recover(folder).save()
    assert_holds(path, saved)


def test_the_record_follows_edits_and_saves(saved, path, folder, recorder):
    for _ in range(3):
        recorder.record(edited(saved), "Trees")
        recorder.flush()
    saved.save()
    recorder.record(edited(saved), "Trees")
    recorder.close(keep=True)
    recover(folder).save()
    assert_holds(path, saved)


def test_nothing_is_kept_once_the_work_is_saved_or_dropped(saved, folder, recorder):
    for finish in (saved.save, saved.undo, recorder.close):
        recorder.record(edited(saved), "Trees")
        recorder.flush()
        assert os.listdir(folder)
        finish()
        if not saved.modified:
            recorder.record(saved, "Trees")
            recorder.flush()
        assert os.listdir(folder) == []


def test_a_living_recorder_keeps_its_work_and_a_dead_ones_is_claimed_once(folder, recorder):
    recorder.record(edited(sample()), "Living")
    recorder.flush()
    abandon(edited(sample()), folder, "Dead")
    (work,) = abandoned_work(folder)
    assert (work.title, work.points, work.original) == ("Dead", 59, None)
    assert abandoned_work(folder) == []
    work.file.release()
    assert len(recover(folder)) == 59


def test_adopted_work_survives_a_second_crash(folder, recorder):
    abandon(edited(sample()), folder)
    (work,) = abandoned_work(folder)
    data = work.file.restore()
    recorder.adopt(work.file, data, work.title)
    recorder.record(edited(data), work.title)
    recorder.close(keep=True)
    assert everything_in(recover(folder)) == everything_in(data)


def test_a_killed_process_frees_its_work(folder):
    code = """
import pathlib, sys
from kdgui import Dataset
from kdgui.dataset.files.recovery import Recorder
data = Dataset(features=["x"])
data.insert([(7,)], "one")
recorder = Recorder(print, pathlib.Path(sys.argv[1]))
recorder.record(data, "Untitled")
recorder.flush()
print("recorded", flush=True)
input()
"""
    with start_python(code, folder) as window:
        assert window.stdout.readline() == "recorded\n"
        assert abandoned_work(folder) == []
        window.kill()
    assert recover(folder).points.tolist() == [[7]]


def test_a_damaged_record_is_offered_and_explained(folder):
    abandon(edited(sample()), folder)
    (file,) = folder.glob("*.kdtree")
    file.write_bytes(file.read_bytes()[:5000])
    (work,) = abandoned_work(folder)
    assert work.points is None
    with pytest.raises(FileError, match="damaged"):
        work.file.restore()
    work.file.discard()
    assert os.listdir(folder) == []


def test_the_remains_of_a_first_write_are_cleared(folder):
    folder.mkdir()
    for name in ("old.lock", "old.kdtree.0a1b.partial", "new.lock"):
        (folder / name).touch()
    os.utime(folder / "old.lock", (0, 0))
    assert abandoned_work(folder) == []
    assert os.listdir(folder) == ["new.lock"]


def test_a_failure_is_reported_once_and_recording_resumes(folder, recorder, errors):
    folder.write_text("in the way")
    data = sample()
    for _ in range(2):
        recorder.record(edited(data), "Trees")
        recorder.flush()
    assert "Cannot keep a recovery copy" in str(errors.pop())
    folder.unlink()
    recorder.record(data, "Trees")
    recorder.close(keep=True)
    assert everything_in(recover(folder)) == everything_in(data)
