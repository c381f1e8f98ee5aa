"""A scikit-learn estimator on kdgui's tree. It needs the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from kdgui import limits
from kdgui.classify.classifier import Classification, Classifier
from kdgui.classify.settings import Settings
from kdgui.errors import BadArgumentError
from kdgui.index import checks, pool
from kdgui.index.build import build
from kdgui.index.catalog import in_id_order
from kdgui.index.layout import TAG_BITS
from kdgui.index.tree import KDTree

ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean", "infinity": "chebyshev"}


class KNeighborsClassifier(ClassifierMixin, BaseEstimator):
    """A stand-in for scikit-learn's classifier of the same name, which can also learn points after `fit`.

    A tied vote goes to the first of `classes_`, and equally distant neighbours come in the order they were learnt.
    `algorithm` is accepted and has no effect, since every search is exact. `n_jobs=None` uses all cores.

    >>> model = KNeighborsClassifier(n_neighbors=1).fit([[0], [10]], ["low", "high"])
    >>> model.partial_fit([[5]], ["middle"]).predict([[1], [6]]).tolist()
    ['low', 'middle']
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str | None = "uniform",
        algorithm: str = "auto",
        leaf_size: int = 32,
        p: float = 2,
        metric: str = "minkowski",
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.metric = metric
        self.metric_params = metric_params
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        return self._learn(X, y, None, afresh=True)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Insert more points. They may bring new classes, so `classes` is optional."""
        return self._learn(X, y, classes, afresh=not hasattr(self, "tree_"))

    def predict(self, X: Any) -> np.ndarray:
        winners = self._classify(X).class_indexes
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._classify(X).probabilities

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """The distances and row numbers of the neighbours. Without X, those of each learnt point but for itself."""
        check_is_fitted(self)
        settings = self._settings()
        k = checks.as_count(settings.k if n_neighbors is None else n_neighbors, "n_neighbors")
        queries = in_id_order(self.tree_.version)[1] if X is None else validate_data(self, X, reset=False)
        distances, rows = self.tree_.query(
            queries, k + (X is None), settings.metric, settings.p, workers=self._workers()
        )
        if X is None:
            others = rows != np.arange(len(rows))[:, None]
            others[others.all(axis=1), -1] = False  # Among many copies, a point may not be in its own list.
            distances, rows = distances[others].reshape(-1, k), rows[others].reshape(-1, k)
        return (distances, rows) if return_distance else rows

    def _learn(self, X: Any, y: Any, classes: Any, afresh: bool) -> Self:
        self._settings()
        X, y = validate_data(self, X, y, reset=afresh)
        check_classification_targets(y)
        points, _ = checks.as_points(X, None)
        seen = [np.unique(y), *([] if classes is None else [classes]), *([] if afresh else [self.classes_])]
        known = seen[0] if len(seen) == 1 else unique_labels(*seen)
        limits.check_classes(len(known))

        # Tags are in the tree for good, so a new class takes the next one, wherever it sorts.
        earlier = np.empty(0, np.int64) if afresh else known.searchsorted(self.classes_)[self._class_of_tag]
        class_of_tag = np.concatenate([earlier, np.setdiff1d(np.arange(len(known)), earlier)])
        tags = np.argsort(class_of_tag)[known.searchsorted(y)]
        if afresh:
            options = checks.as_options(self.leaf_size, "widest", True)
            self.tree_ = KDTree.from_version(build(points, np.arange(len(y)) << TAG_BITS | tags, options), len(y))
        else:
            self.tree_.insert(points, tags)
        self.classes_: np.ndarray = known
        self._class_of_tag: np.ndarray = class_of_tag
        self.n_samples_fit_ = len(self.tree_)
        return self

    def _classify(self, X: Any) -> Classification:
        check_is_fitted(self)
        classifier = Classifier(self.tree_.version, self.classes_.tolist(), self._class_of_tag, self._settings())
        return classifier.classify(validate_data(self, X, reset=False), self._workers())

    def _settings(self) -> Settings:
        if self.metric_params:
            raise BadArgumentError(f"metric_params is not supported; got {self.metric_params!r}.")
        return Settings(
            self.n_neighbors, ALIASES.get(self.metric, self.metric), self.p, self.weights or "uniform", "label"
        )

    def _workers(self) -> int:
        if self.n_jobs is not None and self.n_jobs < 0:  # As in joblib: -1 is all cores, -2 all but one.
            return max(1, pool.CORES + 1 + self.n_jobs)
        return checks.as_workers(self.n_jobs)
