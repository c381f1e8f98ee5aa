"""Classifying points by their nearest neighbours."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kdgui import limits, progress
from kdgui.classify.scaling import axis_weights
from kdgui.classify.settings import Settings
from kdgui.classify.voting import Rules, class_of, clear, count_votes, new_ballot
from kdgui.index import checks, pool
from kdgui.index.jit import kernel
from kdgui.index.lanes import signed
from kdgui.index.layout import TAG_BITS, TAG_MASK, Floats, Ints, Version
from kdgui.index.metric import Metric
from kdgui.index.nearest import nearest

VOTES_PER_TASK = 1 << 19


class Classifier:
    """A tree whose tags stand for classes, with the settings to vote by."""

    def __init__(
        self,
        version: Version,
        classes: Sequence[str],
        class_of_tag: Ints,
        settings: Settings,
        weights: Floats | None = None,
    ) -> None:
        self.version, self.classes, self.settings = version, classes, settings
        weights = axis_weights(version, settings.scale) if weights is None else weights
        self.metric = Metric.named(settings.metric, settings.p, weights, dim=version.dim)
        self.rules = Rules(class_of_tag, len(classes), settings.weights == "distance", settings.ties == "label")

    def classify(self, x: Any, workers: int = pool.CORES) -> "Classification":
        queries, single = checks.as_points(x, self.version.dim, "queries")
        k = checks.as_k(self.settings.k, self.version.size)
        limits.check_result(len(queries) * k)
        with progress.part(0, 0.9):
            distances, keys = nearest(self.version, self.metric, queries, k, 0, workers)
        with progress.part(0.9, 1):
            return Classification(self, distances, keys, single, workers)


class Classification:
    """What `Dataset.classify` found. Each attribute has a row a query, or is that one row if one point was given.

    labels            the predicted class
    class_indexes     the same, as an index into `classes`
    probabilities     each class's share of the vote, in the order of `classes`
    shares            the winner's share
    tied              whether the tie rule decided
    ids, distances    the neighbours, nearest first
    neighbor_classes  their classes, as indexes into `classes`
    """

    def __init__(self, classifier: Classifier, distances: Floats, keys: Ints, single: bool, workers: int) -> None:
        self.classes = list(classifier.classes)
        self._rules, self._distances, self._keys = classifier.rules, distances, keys
        self._rows: Any = 0 if single else slice(None)
        self._workers = workers
        winners, shares, tied = self._count(np.empty((len(keys), 0)))
        self.class_indexes: Any = winners[self._rows]
        self.shares: Any = shares[self._rows]
        self.tied: Any = tied[self._rows]
        self.distances: Floats = distances[self._rows]

    @cached_property
    def labels(self) -> Any:
        return np.array(self.classes, object)[self.class_indexes]

    @cached_property
    def ids(self) -> Ints:
        return self._keys[self._rows] >> TAG_BITS

    @cached_property
    def neighbor_classes(self) -> Ints:
        return self._rules.class_of_tag[self._keys[self._rows] & TAG_MASK]

    @cached_property
    def probabilities(self) -> Floats:
        limits.check_result(len(self._keys) * len(self.classes))
        probabilities = np.zeros((len(self._keys), len(self.classes)))
        self._count(probabilities)
        return probabilities[self._rows]

    def __repr__(self) -> str:
        return f"Classification(labels={self.labels!r})"

    def _count(self, probabilities: Floats) -> tuple[Ints, Floats, NDArray[np.bool_]]:
        count, k = self._keys.shape
        outcome = np.empty(count, np.int64), np.empty(count), np.empty(count, bool)
        vote = _vote.sized(10 * count * k)

        def work(span: slice) -> None:
            winners, shares, tied = (array[span] for array in outcome)
            vote(self._rules, self._keys[span], self._distances[span], winners, shares, tied, probabilities[span])

        pool.run(work, pool.spans(count, 1 + VOTES_PER_TASK // k), self._workers)
        return outcome


@kernel
def _vote(
    rules: Rules, keys: Ints, distances: Floats, winners: Any, shares: Any, tied: Any, probabilities: Floats
) -> None:
    """`probabilities` has no columns where they are not wanted."""
    ballot = new_ballot(rules, keys.shape[1])
    for row in range(len(keys)):
        total = count_votes(rules, ballot, keys[row], distances[row])
        winner, has_rival = ballot.leaders[-1], False
        for key in keys[row]:
            voted = class_of(rules, key)
            has_rival |= (signed(voted) != winner) & (ballot.totals[voted] == ballot.totals[winner])
            if probabilities.shape[1]:
                probabilities[row, voted] = ballot.totals[voted] / total
        winners[row], shares[row], tied[row] = winner, ballot.totals[winner] / total, has_rival
        clear(rules, ballot, keys[row])
