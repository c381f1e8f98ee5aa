"""The samples are what their descriptions say."""

import numpy as np
import pytest

from kdgui import Dataset
from kdgui.dataset.samples import SAMPLES

BY_NAME = {sample.name: sample for group in SAMPLES for sample in group}


@pytest.mark.parametrize(
    ("name", "settings", "nearest", "distance"),
    [
        ("seven", {}, "C", 50**0.5),
        ("li_hang", {}, "A", 1.8028),
        ("exponent", {}, "A", 4),
        ("exponent", {"p": 3}, "B", 3.7798),
    ],
)
def test_worked_examples_have_their_books_answers(name, settings, nearest, distance):
    data = BY_NAME[name].make()
    result = data.classify(BY_NAME[name].probe, **settings)
    assert (data.names_of(result.ids), result.distances[0]) == ([nearest], pytest.approx(distance, abs=1e-4))


def test_the_inserted_points_are_searched_in_the_courses_order():
    data = BY_NAME["inserted"].make()
    assert data.names_of(data.trace((0.62, 0.95)).visited) == ["A", "B", "D", "E"]
    assert (data.modified, data.undo_text) == (False, None)


def test_the_penguins_are_the_published_ones(shared_data):
    sample = BY_NAME["penguins"].make()
    published = Dataset.from_table(shared_data / "penguins.csv", features=sample.features)
    assert np.array_equal(sample.points, published.points)
    assert np.array_equal(sample.labels, published.labels)
