"""The outcome of an evaluation, and the figures that follow from it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kdgui import limits
from kdgui.errors import BadArgumentError
from kdgui.index.layout import Floats, Ints


class Report:
    """Each tested point's true class, and its predicted class for each k. Per-class arrays follow `classes`."""

    def __init__(
        self,
        ks: Sequence[int],
        classes: Sequence[str],
        ids: Ints,
        truth: NDArray[np.uint16],
        predicted: NDArray[np.uint16],
    ) -> None:
        self.ks, self.classes, self.total = list(ks), list(classes), len(ids)
        self._ids, self._truth, self._predicted = ids, truth, dict(zip(ks, predicted, strict=True))
        self._support = self._per_class(truth)
        self.correct = {k: int(np.count_nonzero(row == truth)) for k, row in self._predicted.items()}
        self.accuracy = {k: correct / self.total for k, correct in self.correct.items()}

    @cached_property
    def balanced_accuracy(self) -> dict[int, float]:
        """The mean recall of the classes that were tested."""
        return {k: float(self.recall(k)[self._support > 0].mean()) for k in self.ks}

    @property
    def best_k(self) -> int:
        """The k with the highest accuracy, and the smallest if several share it."""
        return max(self.ks, key=lambda k: (self.correct[k], -k))

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the largest class."""
        return int(self._support.max()) / self.total

    def precision(self, k: int) -> Floats:
        """0 for a class that was never predicted."""
        return self._hits(k) / np.maximum(self._per_class(self._predicted_at(k)), 1)

    def recall(self, k: int) -> Floats:
        return self._hits(k) / np.maximum(self._support, 1)

    def confusion(self, k: int) -> Ints:
        """Counts with a row for each true class and a column for each predicted one."""
        size = len(self.classes)
        limits.check_result(size * size)
        cells = self._truth.astype(np.int64) * size + self._predicted_at(k)
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def misclassified(self, k: int) -> Ints:
        return np.sort(self._ids[self._predicted_at(k) != self._truth])

    def ids_in(self, k: int, true_index: int, predicted_index: int) -> Ints:
        """The points behind one cell of the confusion matrix."""
        return np.sort(self._ids[(self._truth == true_index) & (self._predicted_at(k) == predicted_index)])

    def __repr__(self) -> str:
        return f"Report({self.total:,} points, best k {self.best_k}, accuracy {self.accuracy[self.best_k]:.4f})"

    def _predicted_at(self, k: int) -> NDArray[np.uint16]:
        if k not in self._predicted:
            raise BadArgumentError(f"k = {k!r} was not evaluated; this report goes from {self.ks[0]} to {self.ks[-1]}.")
        return self._predicted[k]

    def _hits(self, k: int) -> Ints:
        return self._support - self._per_class(self._truth[self._predicted_at(k) != self._truth])

    def _per_class(self, indexes: NDArray[np.uint16]) -> Ints:
        return np.bincount(indexes, minlength=len(self.classes))
