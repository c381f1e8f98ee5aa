"""Distances.

Roots and powers are slow, so a search sifts points and cells by a cheap *gauge* (the sum of squares, the sum, or the
largest of the gaps) against a slightly generous limit. Only what passes gets its true distance, and only true distances
are ever compared with each other. A new metric needs a gauge that bounds it from below, and a case in `distance_of`.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kdgui.choices import METRICS, check_choice
from kdgui.errors import BadArgumentError
from kdgui.index.jit import helper, inlined
from kdgui.index.lanes import Lanes, filled, larger, load, unsigned
from kdgui.index.layout import HIGH, LOW, Floats

SQUARES, SUM, LARGEST = range(3)

# Far above any rounding error, and far below anything that would cost a search time.
MARGIN = 1 + 1e-10
TINY = 1e-300


class Metric(NamedTuple):
    gauge: int
    p: float
    stretch: float  # A point within distance r lies within `r * stretch` by the gauge's own norm.
    axis_weights: Floats

    @staticmethod
    def named(metric: str, p: float = 2, axis_weights: Any = None, *, dim: int) -> "Metric":
        try:
            plain = _unweighted(metric, p, dim)
        except TypeError:
            raise BadArgumentError(f"metric must be a name and p a number; got {metric!r} and {p!r}.") from None
        if axis_weights is None:
            return plain
        try:
            weights = np.array(axis_weights, np.float64).reshape(dim)
        except (TypeError, ValueError, OverflowError):
            weights = np.full(dim, np.nan)
        if not np.all((weights > 0) & np.isfinite(weights)):
            raise BadArgumentError(f"axis_weights must be {dim} positive numbers; got {axis_weights!r}.")
        return plain._replace(axis_weights=weights)


def checked_p(p: Any) -> float:
    if isinstance(p, bool) or not isinstance(p, int | float | np.integer | np.floating) or not p >= 1:
        raise BadArgumentError(f"p must be a number from 1 to infinity; got {p!r}.")
    return math.inf if p > 1e300 else float(p)


@lru_cache(maxsize=64)
def _unweighted(metric: str, p: float, dim: int) -> Metric:
    check_choice("metric", metric, METRICS)
    p = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}.get(metric, checked_p(p))
    gauge, gauge_p = (SUM, 1) if p < 1.2 else (SQUARES, 2) if p < 4.5 else (LARGEST, math.inf)
    return Metric(gauge, p, MARGIN * dim ** max(0, 1 / gauge_p - 1 / p), np.ones(dim))


@inlined
def is_gauged_exactly(metric: Metric) -> bool:
    """Whether a distance follows from its gauge alone."""
    return metric.p == 2 or metric.p == 1 or metric.p == math.inf


@inlined
def gauge_limit(metric: Metric, distance: float) -> float:
    """A gauge that no point within `distance` exceeds."""
    reach = distance * metric.stretch
    return (reach * reach if metric.gauge == SQUARES else reach) + TINY


@inlined
def add_gap(metric: Metric, total: Lanes, axis: int, gap: Lanes) -> Lanes:
    """A gauge with one more axis in it, for one point or for lanes of them."""
    weighted = gap * metric.axis_weights[unsigned(axis)]
    if metric.gauge == SQUARES:
        return total + weighted * weighted
    if metric.gauge == SUM:
        return total + abs(weighted)
    return larger(total, abs(weighted))


@inlined
def gauge_lanes(metric: Metric, query: Floats, coordinates: Floats, start: int) -> Lanes:
    total = filled(0.0)
    for axis in range(len(query)):
        total = add_gap(metric, total, axis, load(coordinates[unsigned(axis)], start) - query[unsigned(axis)])
    return total


@inlined
def gauge_point(metric: Metric, query: Floats, coordinates: Floats, slot: int) -> float:
    total = 0.0
    for axis in range(len(query)):
        total = add_gap(metric, total, axis, coordinates[unsigned(axis), unsigned(slot)] - query[unsigned(axis)])
    return total


@inlined
def gauge_box(metric: Metric, query: Floats, boxes: Floats, node: int) -> float:
    total = 0.0
    for axis in range(len(query)):
        total = add_gap(metric, total, axis, _gap_to(query[unsigned(axis)], boxes[unsigned(node), unsigned(axis)]))
    return total


@inlined
def distance_of(metric: Metric, query: Floats, coordinates: Floats, slot: int, gauge: float) -> float:
    """The true distance to a point whose gauge is known."""
    if metric.p == 2:
        return math.sqrt(gauge)
    if is_gauged_exactly(metric):
        return gauge
    return _minkowski(metric, query, coordinates[:, slot], coordinates[:, slot])


@helper
def box_distance(metric: Metric, query: Floats, boxes: Floats, node: int) -> float:
    if is_gauged_exactly(metric):
        gauge = gauge_box(metric, query, boxes, node)
        return math.sqrt(gauge) if metric.p == 2 else gauge
    return _minkowski(metric, query, boxes[node, :, LOW], boxes[node, :, HIGH])


@inlined
def _gap_to(coordinate: float, interval: Floats) -> float:
    return larger(larger(interval[LOW] - coordinate, coordinate - interval[HIGH]), 0.0)


@inlined
def _weighted_gap(metric: Metric, query: Floats, low: Floats, high: Floats, axis: int) -> float:
    return larger(larger(low[axis] - query[axis], query[axis] - high[axis]), 0.0) * metric.axis_weights[axis]


@helper
def _minkowski(metric: Metric, query: Floats, low: Floats, high: Floats) -> float:
    """The distance to the box from `low` to `high`, which may be a single point."""
    total = widest = 0.0
    for axis in range(len(query)):
        gap = _weighted_gap(metric, query, low, high, axis)
        total += _power(gap, metric.p)
        widest = larger(widest, gap)
    if 1e-280 < total < 1e280:
        # The plain formula keeps whole-number ties, and a gap along one axis is returned as it is.
        return widest if total == _power(widest, metric.p) else total ** (1 / metric.p)
    if widest == 0 or widest == math.inf:
        return widest
    total = 0.0
    for axis in range(len(query)):
        total += _power(_weighted_gap(metric, query, low, high, axis) / widest, metric.p)
    return widest * total ** (1 / metric.p)


@inlined
def _power(base: float, p: float) -> float:
    if p > 8 or p != int(p):
        return base**p
    result = base
    for _ in range(int(p) - 1):
        result *= base
    return result
