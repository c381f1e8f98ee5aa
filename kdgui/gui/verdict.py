"""Everything that the window shows about the probe's classification."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass
from kdgui.dataset.dataset import Dataset
from kdgui.index.layout import Floats
from kdgui.index.metric import Metric

if TYPE_CHECKING:
    from kdgui.classify.classifier import Classification


def usable_k(data: Dataset) -> int:
    """The chosen k, or all the points where there are fewer."""
    return min(data.settings.k, len(data))


def exponent(settings: Settings) -> float:
    """The p of the chosen metric: 1, 2, infinity or the user's own."""
    return Metric.named(settings.metric, settings.p, dim=1).p


@dataclass(frozen=True)
class Verdict:
    data: Dataset
    probe: Floats
    result: "Classification"
    neighbors: Floats
    axis_weights: Floats

    @classmethod
    def reach(cls, data: Dataset, probe: Floats) -> "Verdict":
        result = data.classify(probe, k=usable_k(data))
        return cls(data, probe, result, data.points_of(result.ids), data.axis_weights())

    @property
    def winner(self) -> LabelClass:
        return self.data.label_classes[int(self.result.class_indexes)]

    @property
    def radius(self) -> float:
        return float(self.result.distances[-1])
