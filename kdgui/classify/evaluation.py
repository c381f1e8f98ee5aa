"""How good is each k? One search at the largest k answers for all the smaller ones."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdgui import limits, progress
from kdgui.classify.classifier import Classifier
from kdgui.classify.report import Report
from kdgui.classify.voting import Rules, clear, count_votes, new_ballot
from kdgui.errors import BadArgumentError
from kdgui.index import checks, pool
from kdgui.index.build import build
from kdgui.index.catalog import in_id_order
from kdgui.index.jit import kernel
from kdgui.index.layout import TAG_BITS, TAG_MASK, Floats, Ints, Options
from kdgui.index.nearest import nearest
from kdgui.index.walk import packed

DEFAULT_KS = range(1, 26)
NEIGHBORS_AT_ONCE = 1 << 21
NO_KEY = -1


def leave_one_out(classifier: Classifier, ks: Iterable[int] | None) -> Report:
    """Classify each point by all the others. The scale stays that of the whole dataset."""
    size = classifier.version.size
    chosen = _checked_ks(ks, size - 1, size)
    coordinates, keys = packed(classifier.version)  # In the tree's order, consecutive queries share their leaves.
    keys = keys[:size]
    predicted = _predict(classifier, coordinates[:, :size].T, keys, chosen)
    return Report(chosen, classifier.classes, keys >> TAG_BITS, _classes_of(classifier, keys), predicted)


def cross_validate(classifier: Classifier, ks: Iterable[int] | None, folds: int, seed: int) -> Report:
    """Stratified k-fold. The scale is fitted on each training part alone."""
    keys, points = in_id_order(classifier.version)
    folds, size = checks.as_count(folds, "folds", 2), len(keys)
    if folds > size:
        raise BadArgumentError(f"{folds} folds need at least as many points; there are {size}.")
    chosen = _checked_ks(ks, size - -(-size // folds), size)
    truth = _classes_of(classifier, keys)
    fold_of = stratified_folds(truth, folds, checks.as_count(seed, "seed", 0))
    predicted = np.empty((len(chosen), size), np.uint16)
    for fold in range(folds):
        tested = fold_of == fold
        with progress.part(fold / folds, (fold + 0.3) / folds):
            training = build(points[~tested], keys[~tested], Options(split=classifier.version.options.split))
        fitted = Classifier(training, classifier.classes, classifier.rules.class_of_tag, classifier.settings)
        with progress.part((fold + 0.3) / folds, (fold + 1) / folds):
            predicted[:, tested] = _predict(fitted, points[tested], None, chosen)
    return Report(chosen, classifier.classes, keys >> TAG_BITS, truth, predicted)


def hold_out(classifier: Classifier, ks: Iterable[int] | None, ids: Ints, points: Floats, truth: Ints) -> Report:
    """Classify a separate test set, whose true classes are indexes into the classifier's."""
    if len(points) == 0:
        raise BadArgumentError("The test set has no points.")
    chosen = _checked_ks(ks, classifier.version.size, len(points))
    return Report(chosen, classifier.classes, ids, truth.astype(np.uint16), _predict(classifier, points, None, chosen))


def stratified_folds(classes: NDArray[Any], folds: int, seed: int) -> Ints:
    """Each point's fold. The points are shuffled, grouped by class, and dealt round like cards."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    fold_of = np.empty(len(classes), np.int64)
    fold_of[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % folds
    return fold_of


def _checked_ks(ks: Any, available: int, tested: int) -> list[int]:
    if available < 1:
        raise BadArgumentError("There are too few points to evaluate.")
    chosen = set()
    for k in DEFAULT_KS[:available] if ks is None else ks if np.iterable(ks) else [ks]:
        chosen.add(checks.as_count(k, "k"))
        if k > available:
            raise BadArgumentError(f"k is {k}, but each tested point has only {available} points to be classified by.")
    if not chosen:
        raise BadArgumentError("ks must hold at least one k.")
    limits.check_result(len(chosen) * tested)
    return sorted(chosen)


def _classes_of(classifier: Classifier, keys: Ints) -> NDArray[np.uint16]:
    return classifier.rules.class_of_tag.astype(np.uint16)[keys & TAG_MASK]


def _predict(classifier: Classifier, queries: Floats, own_keys: Ints | None, ks: Sequence[int]) -> NDArray[np.uint16]:
    """The class of each query (a column) for each k (a row), leaving out the point with its own key."""
    count, wanted = len(queries), ks[-1] + (own_keys is not None)
    left_out = np.full(count, NO_KEY) if own_keys is None else own_keys
    predicted = np.empty((len(ks), count), np.uint16)
    vote = _vote_for_each_k.sized(10 * count * wanted)

    def predict(span: slice) -> None:
        batch = np.ascontiguousarray(queries[span])
        distances, keys = nearest(classifier.version, classifier.metric, batch, wanted, 0)

        def count_votes_of(rows: slice) -> None:
            vote(
                classifier.rules,
                keys[rows],
                distances[rows],
                left_out[span][rows],
                np.array(ks),
                predicted,
                span.start + rows.start,
            )

        with progress.part(1, 1):
            pool.run(count_votes_of, pool.spans(len(batch), 4096))

    for span in pool.spans(count, 1 + NEIGHBORS_AT_ONCE // wanted):
        with progress.part(span.start / count, span.stop / count):
            predict(span)
    return predicted


@kernel
def _vote_for_each_k(
    rules: Rules, keys: Ints, distances: Floats, left_out: Ints, ks: Ints, predicted: NDArray[np.uint16], first: int
) -> None:
    ballot = new_ballot(rules, ks[-1])
    for row in range(len(keys)):
        kept = 0
        for rank in range(keys.shape[1]):
            keys[row, kept], distances[row, kept] = keys[row, rank], distances[row, rank]
            kept += int(keys[row, rank] != left_out[row])
        count_votes(rules, ballot, keys[row], distances[row])
        for which in range(len(ks)):
            predicted[which, first + row] = ballot.leaders[ks[which] - 1]
        clear(rules, ballot, keys[row])
