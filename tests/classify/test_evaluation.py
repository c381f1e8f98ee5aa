import numpy as np
import pytest
from sklearn import metrics

from kdgui import Dataset, KdguiError
from kdgui.choices import TIES, WEIGHTS
from kdgui.classify.evaluation import stratified_folds
from tests import oracle

OPTDIGITS_CORRECT = [1761, 1750, 1758, 1754, 1759, 1757, 1755, 1755, 1756, 1753, 1759]


def predictions(report, k):
    classes = range(len(report.classes))
    cells = {id_: predicted for true in classes for predicted in classes for id_ in report.ids_in(k, true, predicted)}
    return [report.classes[cells[id_]] for id_ in sorted(cells)]


def test_the_published_optdigits_table(shared_data):
    train, test = (np.loadtxt(shared_data / f"optdigits.{part}", int, delimiter=",") for part in ("tra", "tes"))
    data = Dataset(train[:, :-1], train[:, -1])
    report = data.evaluate(range(1, 12), test=Dataset(test[:, :-1], test[:, -1]), ties="label")
    assert list(report.correct.values()) == OPTDIGITS_CORRECT
    for k, correct in enumerate(OPTDIGITS_CORRECT, 1):
        assert np.sum(data.classify(test[:, :-1], k=k, ties="label").labels == test[:, -1].astype(str)) == correct


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out_equals_removing_each_point_and_classifying_it(seed, monkeypatch):
    monkeypatch.setattr("kdgui.classify.evaluation.NEIGHBORS_AT_ONCE", 100)
    random = np.random.default_rng(seed)
    data = Dataset(random.integers(0, 2 + seed // 4 * 3, (60, 2)), random.integers(0, 3, 60), leaf_size=4)
    data.remove([3, 11])
    data.configure(weights=WEIGHTS[seed % 2], ties=TIES[seed // 2 % 2])
    expected = {k: [] for k in (1, 2, 5, 8)}
    report = data.evaluate(expected)
    for id_, point in zip(data.ids, data.points, strict=True):
        data.remove(id_)
        for k, labels in expected.items():
            labels.append(data.classify(point, k=k).labels)
        data.undo()
    assert {k: predictions(report, k) for k in expected} == expected


@pytest.mark.usefixtures("both_tiers")
def test_folds_are_stratified_and_scaled_by_their_training_part():
    random = np.random.default_rng(0)
    points, labels = random.standard_cauchy((60, 2)), random.permutation(["a"] * 45 + ["b"] * 15)
    data = Dataset(points, labels)
    folds = stratified_folds(data.class_indexes, 3, seed=7)
    assert np.bincount(folds[labels == "b"]).tolist() == [5, 5, 5]
    expected = []
    for point, fold in zip(points, folds, strict=True):
        training = folds != fold
        weights = oracle.axis_weights(points[training], "standard")
        expected.append(
            oracle.classify(points[training], labels[training], ["a", "b"], point, 1, axis_weights=weights)[0]
        )
    assert predictions(data.evaluate([1], folds=3, seed=7, scale="standard"), 1) == expected


def test_the_figures_agree_with_scikit_learn():
    random = np.random.default_rng(1)
    data = Dataset(random.random((90, 2)), random.choice(["a", "b", "c"], 90, p=[0.6, 0.3, 0.1]))
    report = data.evaluate([1, 9])
    true, predicted = data.labels.tolist(), predictions(report, 9)
    assert np.array_equal(report.confusion(9), metrics.confusion_matrix(true, predicted))
    assert np.allclose(report.precision(9), metrics.precision_score(true, predicted, average=None, zero_division=0))
    assert np.allclose(report.recall(9), metrics.recall_score(true, predicted, average=None))
    assert report.balanced_accuracy[9] == pytest.approx(metrics.balanced_accuracy_score(true, predicted))
    assert report.accuracy[9] == metrics.accuracy_score(true, predicted)
    assert report.accuracy[report.best_k] == max(report.accuracy.values())
    assert report.baseline == data.counts["a"] / 90
    assert np.array_equal(report.misclassified(9), data.ids[data.labels != predicted])


def test_a_test_set_is_matched_by_name_and_may_have_other_classes():
    data = Dataset([(0, 9), (9, 0)], ["b", "c"], features=["u", "v"])
    report = data.evaluate(test=Dataset([(9, 0), (0, 9)], ["b", "a"], features=["v", "u"]))
    assert (report.ks, report.classes) == ([1, 2], ["a", "b", "c"])
    assert report.confusion(1).tolist() == [[0, 0, 1], [0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": [3]}, "k is 3.*only 2"),
        ({"ks": range(1, 10**12)}, "k is 3"),
        ({"ks": []}, "at least one"),
        ({"folds": 4}, "4 folds"),
        ({"test": Dataset([(0, 0)], "a", features=["p", "q"])}, "no feature 'x'"),
    ],
)
def test_impossible_evaluations_are_refused(options, message):
    with pytest.raises(KdguiError, match=message):
        Dataset([(0, 0), (1, 1), (2, 2)], "a").evaluate(**options)
