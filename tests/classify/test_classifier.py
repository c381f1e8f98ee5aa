import itertools

import numpy as np
import pytest

from kdgui import Dataset, KdguiError
from kdgui.choices import METRICS, SCALES, TIES, WEIGHTS
from tests import oracle

pytestmark = pytest.mark.usefixtures("both_tiers")


@pytest.mark.parametrize(("weights", "ties", "scale"), list(itertools.product(WEIGHTS, TIES, SCALES)))
def test_classify_against_brute_force(weights, ties, scale):
    random = np.random.default_rng(0)
    points, queries = np.split(random.integers(0, 6, (70, 3)) * [1, 32, 0], [60])
    points = points + (scale == "standard") * random.random((60, 3)) * [1, 1, 0]
    labels = random.choice(["b", "10", "2", "a"], 60).tolist()
    data = Dataset(points, labels, leaf_size=4)
    assert np.allclose(data.axis_weights(scale), oracle.axis_weights(points, scale), rtol=1e-14)
    for k, metric in zip((1, 4, 6), METRICS, strict=False):
        rules = {"weights": weights, "ties": ties, "metric": metric}
        result = data.classify(queries, k=k, scale=scale, **rules)
        for row, query in enumerate(queries):
            label, shares = oracle.classify(
                points, labels, data.classes, query, k, axis_weights=data.axis_weights(scale), **rules
            )
            assert result.labels[row] == label
            assert np.allclose(result.probabilities[row], shares)
            assert result.shares[row] == pytest.approx(shares.max())
            assert result.tied[row] == (np.count_nonzero(shares == shares.max()) > 1)


def test_the_two_tie_rules():
    data = Dataset([(1,), (-2,)], ["z", "a"])
    assert data.classify((0,), k=2).labels == "z"
    assert data.classify((0,), k=2, ties="label").labels == "a"
    assert data.classify((0,), k=2).tied


def test_exact_matches_take_all_the_weight():
    result = Dataset([(0, 0), (0, 1e-9), (1e-9, 0)], ["hit", "near", "near"]).classify((0, 0), k=3, weights="distance")
    assert (result.labels, result.probabilities.tolist()) == ("hit", [1, 0])


def test_distance_weights_survive_the_tiniest_distances():
    data = Dataset([(2.0**-1070,), (3 * 2.0**-1070,)], ["a", "b"])
    assert data.classify((0,), k=2, weights="distance", metric="manhattan").probabilities == pytest.approx([0.75, 0.25])


def test_the_scale_does_not_depend_on_the_shape_of_the_tree():
    points = np.random.default_rng(1).normal(1e6, 3, (200, 2))
    assert np.array_equal(*(Dataset(points, "a", leaf_size=size).axis_weights("standard") for size in (3, 200)))


def test_keywords_override_the_settings_for_one_call():
    data = Dataset([(0,), (1,), (2,)], ["a", "b", "b"])
    data.configure(k=3)
    assert [data.classify((0,), k=1).labels, data.classify((0,)).labels] == ["a", "b"]
    with pytest.raises(KdguiError, match="k is 4, but there are only 3"):
        data.classify((0,), k=4)
    with pytest.raises(KdguiError, match="no setting called wieghts"):
        data.classify((0,), wieghts="distance")
