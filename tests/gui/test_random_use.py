"""A long, seeded run of whatever a user can do, without waiting for jobs or finishing strokes."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kdgui import Dataset
from kdgui.choices import METRICS, SCALES
from kdgui.gui import dialogs
from tests.oracle import check_invariants

STEPS = int(os.environ.get("KDGUI_RANDOM_STEPS", 300))
# These open a window of their own, or are slow.
SKIPPED = {"quit", "about", "shortcuts", "sample_million", "rename_class", "theme_system", "theme_light"}


def wander(user, chance):
    return user.session.view.viewport.to_data([chance.uniform(-20, 700), chance.uniform(-20, 580)])


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_raises_nothing_and_keeps_the_data_sound(window, session, user, script, monkeypatch, tmp_path, seed):
    chance, numbers, file = random.Random(seed), np.random.default_rng(seed), tmp_path / "work.kdtree"
    Dataset([(1, 2), (3, 4)], "a").save(file)
    monkeypatch.setattr(dialogs, "ask", lambda parent, text, answers: chance.choice([*answers, None]))
    monkeypatch.setattr(dialogs, "choose_color", lambda parent, color: "#336699")
    monkeypatch.setattr(dialogs, "choose_file_to_open", lambda parent, title, kinds: file if title == "Open" else None)
    monkeypatch.setattr(
        dialogs, "choose_file_to_save", lambda parent, title, name, kinds: file if "kdtree" in kinds else None
    )
    actions = [action for name, action in window.commands.actions.items() if name not in SKIPPED]

    def adopt_a_cloud():
        count, dim = chance.choice([(0, 3), (1, 1), (50, 1), (200, 3), (30_000, 2)])
        window.document.adopt(Dataset(numbers.normal(size=(count, dim)), numbers.integers(0, 4, count)))

    steps = [
        (12, lambda: chance.choice(actions).trigger()),
        (6, lambda: user.choose(chance.choice(list(window.canvas.tools)))),
        (3, window.commands.actions["undo"].trigger),
        (8, lambda: user.drag(*(wander(user, chance) for _ in range(chance.randint(1, 4))))),
        (
            2,
            lambda: user.press(
                wander(user, chance), chance.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton])
            ),
        ),
        (4, lambda: user.move(wander(user, chance))),
        (2, lambda: user.scroll(wander(user, chance), chance.randint(-4, 4))),
        (2, lambda: session.configure(metric=chance.choice(METRICS), scale=chance.choice(SCALES), p=3)),
        (1, lambda: [session.jobs.cancel(job.name) for job in session.jobs.running]),
        (0.5, adopt_a_cloud),
    ]
    for _ in range(STEPS):
        chance.choices(steps, [weight for weight, _ in steps])[0][1]()
        QApplication.processEvents()

    window.canvas.finish_stroke()
    user.settle()
    assert session.data.state is session.dataset.state
    check_invariants(session.data.tree)
    assert not [message for message in script.messages if "unexpected" in message]
    script.messages.clear()
