import numpy as np
import pytest
from sklearn import neighbors
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from kdgui.sklearn import KNeighborsClassifier

RANDOM = np.random.default_rng(0)
X, QUERIES = RANDOM.normal(size=(2, 300, 3))
Y = np.array(["b", "c", "a"])[np.digitize(X[:, 0] + RANDOM.normal(size=300), [-0.5, 0.5])]


@parametrize_with_checks([KNeighborsClassifier()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", [{}, {"p": 1}, {"p": 3}, {"metric": "chebyshev"}, {"metric": "cityblock"}])
def test_it_agrees_with_scikit_learn(weights, metric):
    ours, theirs = (
        kind(4, weights=weights, **metric).fit(X, Y) for kind in (KNeighborsClassifier, neighbors.KNeighborsClassifier)
    )
    assert np.array_equal(ours.predict(QUERIES), theirs.predict(QUERIES))
    assert np.allclose(ours.predict_proba(QUERIES), theirs.predict_proba(QUERIES))
    assert np.allclose(ours.kneighbors(QUERIES, 7), theirs.kneighbors(QUERIES, 7))
    if metric.get("metric") != "chebyshev":  # Its distances between stored points can tie.
        assert np.allclose(ours.kneighbors(), theirs.kneighbors())


def test_partial_fit_equals_fit_even_when_new_classes_arrive():
    order = np.argsort(Y)[::-1]
    whole, gradual = KNeighborsClassifier(4).fit(X[order], Y[order]), KNeighborsClassifier(4)
    for rows in np.array_split(order, 7):
        gradual.partial_fit(X[rows], Y[rows])
    assert np.array_equal(gradual.predict(QUERIES), whole.predict(QUERIES))
    assert np.array_equal(gradual.predict_proba(QUERIES), whole.predict_proba(QUERIES))


def test_a_point_among_copies_is_not_its_own_neighbour():
    rows = KNeighborsClassifier(1).fit(np.zeros((4, 1)), [0, 0, 1, 1]).kneighbors(return_distance=False)
    assert rows.tolist() == [[1], [0], [0], [0]]


def test_a_grid_search_over_a_pipeline_scores_as_scikit_learns_does():
    grid = {"kneighborsclassifier__n_neighbors": [1, 4, 15]}
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), kind()), grid).fit(X, Y).cv_results_["mean_test_score"]
        for kind in (KNeighborsClassifier, neighbors.KNeighborsClassifier)
    )
    assert np.array_equal(ours, theirs)
