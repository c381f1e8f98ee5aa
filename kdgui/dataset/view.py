"""The half of a dataset that only reads: its points, and the questions that can be asked of them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kdgui.classify import evaluation, scaling
from kdgui.classify.classifier import Classification, Classifier
from kdgui.classify.regions import regions
from kdgui.classify.report import Report
from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass, with_names
from kdgui.dataset.features import in_feature_order
from kdgui.dataset.names import default_name
from kdgui.dataset.state import State
from kdgui.errors import BadArgumentError
from kdgui.index import checks
from kdgui.index.catalog import in_id_order
from kdgui.index.layout import TAG_BITS, TAG_MASK, Floats, Ints, Version
from kdgui.index.trace import Trace
from kdgui.index.tree import KDTree
from kdgui.index.walk import packed

Derived = TypeVar("Derived")


class DatasetView:
    """Arrays come out as copies, and keywords override the saved settings for one call."""

    state: State
    tree: KDTree
    _derived: dict[str, tuple[Version, Any]]  # Shared with snapshots, so that workers and the window compute each once.

    def __len__(self) -> int:
        return self.state.version.size

    @property
    def features(self) -> list[str]:
        return list(self.state.features)

    @property
    def label_name(self) -> str:
        return self.state.label_name

    @property
    def classes(self) -> list[str]:
        """The labels in use or added, numbers first and by value."""
        return list(self.state.class_names)

    @property
    def label_classes(self) -> tuple[LabelClass, ...]:
        return self.state.classes

    @property
    def counts(self) -> dict[str, int]:
        state = self.state
        return dict(zip(state.class_names, state.counts, strict=True))

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def ids(self) -> Ints:
        return self._rows(self.state)[0] >> TAG_BITS

    @property
    def points(self) -> Floats:
        return self._rows(self.state)[1].copy()

    @property
    def class_indexes(self) -> Ints:
        return self._class_indexes(self.state)

    @property
    def labels(self) -> NDArray[np.object_]:
        state = self.state
        return np.array(state.class_names, object)[self._class_indexes(state)]

    @property
    def names(self) -> list[str | None]:
        """The names that points were given, in id order."""
        return self.state.names.get(self.ids)

    @property
    def medians(self) -> Floats:
        return self._once(self.state.version, "medians", _medians).copy()

    def points_of(self, ids: ArrayLike) -> Floats:
        return self.tree.points_of(ids)

    def labels_of(self, ids: ArrayLike) -> NDArray[np.object_]:
        state = self.state
        return np.array(state.class_names, object)[state.class_of_tag[self.tree.tags_of(ids)]]

    def names_of(self, ids: ArrayLike) -> list[str]:
        """Each point's given name, or else its letter."""
        numbers = checks.as_ids(ids)
        if numbers.min(initial=0) < 0:
            raise BadArgumentError(f"There is no point with id {numbers.min()}.")
        given = self.state.names.get(numbers)
        return [name or default_name(number) for name, number in zip(given, numbers.tolist(), strict=True)]

    def axis_weights(self, scale: str | None = None) -> Floats:
        """What each feature's differences are multiplied by under a scale."""
        return self._classifier(scale=scale or self.settings.scale).metric.axis_weights

    def classify(self, x: ArrayLike, k: int | None = None, **settings: Any) -> Classification:
        """Classify one point or a table of them by their k nearest neighbours."""
        return self._classifier(k=k, **settings).classify(self._by_name(x))

    def trace(self, x: ArrayLike, k: int | None = None, **settings: Any) -> Trace:
        """The search behind `classify` for one point, step by step."""
        classifier = self._classifier(k=k, **settings)
        version = classifier.version
        count = checks.as_k(classifier.settings.k, version.size)
        return Trace(version, classifier.metric, checks.as_point(self._by_name(x), version.dim), count)

    def regions(self, low: ArrayLike, high: ArrayLike, shape: tuple[int, int], **options: Any) -> NDArray[np.uint16]:
        """The predicted class, as an index into `classes`, at the centre of each grid cell. Row 0 lies at `low[1]`.

        `axes` picks the two features that the grid spans, and `through` is a point that gives the others; by default
        these are the first two, and the medians.
        """
        return self._regions(low, high, shape, False, **options)[0]

    def shaded_regions(
        self, low: ArrayLike, high: ArrayLike, shape: tuple[int, int], **options: Any
    ) -> tuple[NDArray[np.uint16], NDArray[np.float32]]:
        """`regions`, and the winner's share of the vote in each cell."""
        return self._regions(low, high, shape, True, **options)

    def evaluate(
        self,
        ks: Iterable[int] | None = None,
        test: "DatasetView | None" = None,
        folds: int | None = None,
        seed: int = 0,
        **settings: Any,
    ) -> Report:
        """Score each k: by leave-one-out, in stratified `folds`, or on a `test` set. By default k goes up to 25."""
        if "k" in settings:
            raise BadArgumentError("evaluate takes ks, a list of the values of k to try.")
        if test is not None and folds is not None:
            raise BadArgumentError("Give either a test set or a number of folds, not both.")
        if test is not None:
            return self._evaluate_on(test, ks, settings)
        if folds is not None:
            return evaluation.cross_validate(self._classifier(**settings), ks, folds, seed)
        return evaluation.leave_one_out(self._classifier(**settings), ks)

    def _evaluate_on(self, test: "DatasetView", ks: Iterable[int] | None, settings: dict[str, Any]) -> Report:
        if not isinstance(test, DatasetView):
            raise BadArgumentError(f"test must be a Dataset; got {type(test).__name__}.")
        state = self.state
        for feature in state.features:
            if feature not in test.features:
                raise BadArgumentError(f"The test set has no feature {feature!r}; it has {', '.join(test.features)}.")
        # The report covers the classes of both sides.
        names = [each.name for each in with_names(state.classes, test.classes)]
        index_of = {name: index for index, name in enumerate(names)}
        ours, theirs = (np.array([index_of[name] for name in each.classes] or [0]) for each in (self, test))
        classifier = Classifier(state.version, names, ours[state.class_of_tag], state.settings.replace(**settings))
        points = test.points[:, [test.features.index(feature) for feature in state.features]]
        return evaluation.hold_out(classifier, ks, test.ids, points, theirs[test.class_indexes])

    def _regions(
        self, low: Any, high: Any, shape: Any, shaded: bool, axes: Any = None, through: Any = None, **settings: Any
    ) -> tuple[NDArray[np.uint16], NDArray[np.float32]]:
        classifier = self._classifier(**settings)
        dim = classifier.version.dim
        axes = (0, 1 if dim > 1 else None) if axes is None else axes
        if through is None:
            through = self.medians if dim > 2 or not isinstance(axes, Iterable) or None in axes else np.zeros(dim)
        return regions(classifier, low, high, shape, axes, checks.as_point(through, dim), shaded)

    def _by_name(self, points: ArrayLike) -> ArrayLike:
        return in_feature_order(points, self.state.features)

    def _classifier(self, k: int | None = None, **changes: Any) -> Classifier:
        state = self.state
        settings = state.settings.replace(**changes if k is None else {**changes, "k": k})
        weights = self._once(
            state.version, settings.scale, lambda version: scaling.axis_weights(version, settings.scale)
        )
        return Classifier(state.version, state.class_names, state.class_of_tag, settings, weights)

    def _rows(self, state: State) -> tuple[Ints, Floats]:
        return self._once(state.version, "rows", in_id_order)

    def _class_indexes(self, state: State) -> Ints:
        return state.class_of_tag[self._rows(state)[0] & TAG_MASK]

    def _once(self, version: Version, name: str, derive: Callable[[Version], Derived]) -> Derived:
        known = self._derived.get(name)
        if known is None or known[0] != version:
            known = self._derived[name] = version, derive(version)
        return known[1]


def _medians(version: Version) -> Floats:
    if version.size == 0:
        return np.zeros(version.dim)
    return np.array([np.median(row[: version.size]) for row in packed(version)[0]])
