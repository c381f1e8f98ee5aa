"""Kills a process that saves in a loop. KDGUI_TEST_KILLS sets how often."""

import os
import time

import numpy as np

from kdgui import Dataset
from tests.dataset.files.support import sql, start_python

KILLS = int(os.environ.get("KDGUI_TEST_KILLS", 8))
KEPT = 60

# Step n adds the point with id n and removes an old one, so the id counter tells what the whole file must hold.
SAVE_LOOP = f"""
import sys
from kdgui import Dataset
from kdgui.index.jit import keep_interpreting
from tests.dataset.files.test_kills import point

keep_interpreting(True)
data = Dataset.open(sys.argv[1])
while True:
    step = data.next_id
    data.insert([point(step)], str(step % 3), names=[f"step {{step}}"])
    data.remove(step - {KEPT})
    if step % 7 == 0:
        data.rebuild()
    data.save(overwrite=step % 3 == 0)
    print(step, flush=True)
"""


def point(step):
    return np.random.default_rng(step).random(12)


def test_a_kill_at_any_moment_loses_no_acknowledged_save(path):
    steps = range(KEPT)
    labels, names = [str(step % 3) for step in steps], [f"step {step}" for step in steps]
    Dataset([point(step) for step in steps], labels, names=names, leaf_size=4).save(path)
    rng = np.random.default_rng(0)
    in_transaction = 0

    for _ in range(KILLS):
        with start_python(SAVE_LOOP, path) as saver:
            first = saver.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
            saver.kill()
            acknowledged = int((first + saver.stdout.read()).split()[-1])
        leftovers = [file for file in path.parent.iterdir() if file != path]
        in_transaction += bool(leftovers)

        data = Dataset.open(path)
        assert data.next_id - 1 in (acknowledged, acknowledged + 1)
        steps = range(data.next_id - KEPT, data.next_id)
        assert data.ids.tolist() == list(steps)
        assert np.array_equal(data.points, [point(step) for step in steps])
        assert list(data.labels) == [str(step % 3) for step in steps]
        assert data.names == [f"step {step}" for step in steps]
        assert sql(path, "PRAGMA integrity_check") == [("ok",)]
        for draft in path.parent.glob("*.partial"):
            draft.unlink()
    print(f"{in_transaction} of {KILLS} kills left a journal or a draft")
