"""Testing every one of millions of points takes minutes. A random sample of them draws the same curves in seconds."""

from collections.abc import Iterable

import numpy as np

from kdgui import progress
from kdgui.classify.classifier import Classifier
from kdgui.classify.evaluation import hold_out
from kdgui.classify.report import Report
from kdgui.dataset.dataset import Dataset
from kdgui.index.build import build
from kdgui.index.catalog import in_id_order
from kdgui.index.layout import Options

MOST_SAMPLED = 20_000  # An accuracy's standard error is then at most 0.35 percentage points.


def sample_size(size: int) -> int:
    return min(-(-size // 10), MOST_SAMPLED)


def evaluate_sample(data: Dataset, ks: Iterable[int], metric: str) -> Report:
    """Classify a sample by all the other points. It is the same sample for every metric."""
    state = data.state
    keys, points = in_id_order(state.version)
    tested = np.zeros(len(data), bool)
    tested[np.random.default_rng(0).choice(len(data), sample_size(len(data)), replace=False)] = True
    options = Options(split="widest" if state.settings.scale == "none" else "cycle")  # Spreads are in raw units.
    with progress.part(0, 0.5):
        rest = build(points[~tested], keys[~tested], options)
    classifier = Classifier(rest, data.classes, state.class_of_tag, state.settings.replace(metric=metric))
    with progress.part(0.5, 1):
        return hold_out(classifier, ks, data.ids[tested], points[tested], data.class_indexes[tested])
