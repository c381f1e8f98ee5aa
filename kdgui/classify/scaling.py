"""Scaling, as a weight for each axis in the metric. Stored points stay in the user's units."""

import numpy as np

from kdgui.index.layout import HIGH, LOW, Floats, Version
from kdgui.index.walk import deviations


def axis_weights(version: Version, scale: str) -> Floats:
    """One over each feature's standard deviation or range. A constant feature has weight 1."""
    if scale == "none" or version.size == 0:
        return np.ones(version.dim)
    box = version.arena.arrays.boxes[version.root]
    spread = deviations(version) if scale == "standard" else box[:, HIGH] - box[:, LOW]
    return 1 / np.where(spread > 0, np.maximum(spread, 1e-300), 1)
