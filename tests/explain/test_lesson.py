import re
from pathlib import Path

import numpy as np

from kdgui.dataset.samples import SAMPLES
from kdgui.explain.build import BuildWalkthrough
from kdgui.explain.outline import outline
from kdgui.explain.search import SearchWalkthrough

DOCS = Path(__file__).parents[2] / "docs"
LESSON = (DOCS / "lesson.md").read_text("utf-8")


def seven():
    return next(sample for group in SAMPLES for sample in group if sample.name == "seven").make()


def test_the_lesson_quotes_what_the_window_says():
    search = SearchWalkthrough(seven(), np.array([0.0, 19]))
    said = {each.sentence(step) for each in (BuildWalkthrough(seven()), search) for step in range(each.last + 1)}
    quotes = re.findall(r"^> (.+)$", LESSON, re.MULTILINE)
    assert quotes
    assert set(quotes) <= said
    assert "\n".join(outline(seven())) in LESSON
    assert f"`{search.order_text()}`" in LESSON
    assert all((DOCS / image).is_file() for image in re.findall(r"\((images/.+)\)", LESSON))


def test_the_exercises_have_the_right_answers():
    exercises = re.findall(r"^\| \((\d+), (\d+)\) \| (\d+) \| (.+) \| (.+) \|$", LESSON, re.MULTILINE)
    assert exercises
    for x, y, k, visits, nearest in exercises:
        data = seven()
        data.configure(k=int(k))
        search = SearchWalkthrough(data, np.array([x, y], float))
        assert (search.order_text(), ", ".join(data.names_of(search.trace.ids))) == (visits, nearest)
