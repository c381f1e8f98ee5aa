"""Rules points out for many Euclidean queries at once, by a matrix product in single precision.

|q - x|² = |q|² + |x|² - 2 q·x takes one fused instruction for 16 coordinates, but its rounding error grows with
|q|² + |x|². Shrinking that sum by more than the error can be leaves a lower bound, so no true neighbour is ruled out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kdgui.index.jit import allocating, helper, inlined
from kdgui.index.lanes import LANES, Lanes, at_most, filled, load, load_coarse, multiply_add, store, unsigned, widened
from kdgui.index.layout import HIGH, LOW, Floats, Ints
from kdgui.index.metric import Metric

GROUP = 4  # Queries whose sums are kept in registers together.
ALL_LANES = (1 << LANES) - 1
UNDERFLOW = 1e-30


class Sieve(NamedTuple):
    """Its coordinates are centred and scaled so that the points lie in [-1, 1], where single precision is safe."""

    centre: Floats
    factors: Floats
    scale: float
    shrink: float
    queries: NDArray[np.float32]  # Times -2.
    norms: Floats
    limits: Floats
    tile: NDArray[np.float32]  # A row of lanes for each axis, and a row of zeros.
    row: Floats
    passed: Ints  # For each query, a bit for each point of the tile that may be near enough.


@allocating
def new_sieve(box: Floats, metric: Metric, queries: Floats) -> Sieve:
    count, dim = queries.shape
    centre, factors, reach = np.empty(dim), np.empty(dim), 1e-100
    for axis in range(dim):
        centre[axis] = (box[axis, LOW] + box[axis, HIGH]) / 2
        reach = max(reach, (box[axis, HIGH] - box[axis, LOW]) * metric.axis_weights[axis])
    for axis in range(dim):
        factors[axis] = metric.axis_weights[axis] / reach

    rows = count + GROUP
    shrink = 1 - (dim + 8) * 2.0**-22
    scaled, norms, limits, passed = (
        np.zeros((rows, dim), np.float32),
        np.zeros(rows),
        np.empty(rows),
        np.empty(rows, np.int64),
    )
    for row in range(count):
        for axis in range(dim):
            coordinate = (queries[row, axis] - centre[axis]) * factors[axis]
            scaled[row, axis] = -2 * coordinate
            norms[row] += coordinate * coordinate * shrink
    for row in range(rows):
        limits[row], passed[row] = np.inf, ALL_LANES
    tile = np.zeros((dim + 1) * LANES, np.float32)
    return Sieve(centre, factors, 1 / reach, shrink, scaled, norms, limits, tile, np.empty(LANES), passed)


@inlined
def tighten(sieve: Sieve, row: int, gauge: float) -> None:
    """From now on, pass only the points that may be within this gauge of a query."""
    if sieve.norms[row] < 1e30 and sieve.scale > 1e-100:  # Beyond these, the arithmetic could overflow: all pass.
        sieve.limits[row] = gauge * sieve.scale * sieve.scale - sieve.norms[row] + UNDERFLOW


@helper
def sift(sieve: Sieve, coordinates: Floats, start: int) -> None:
    """Set `passed` for the tile of points from slot `start` on."""
    dim, tile, queries = len(coordinates), sieve.tile, sieve.queries
    norms = filled(0.0)
    for axis in range(dim):
        scaled = (load(coordinates[axis], start) - sieve.centre[axis]) * sieve.factors[axis]
        norms = norms + scaled * scaled
        store(sieve.row, 0, scaled)
        for lane in range(LANES):
            tile[unsigned(axis * LANES + lane)] = sieve.row[lane]
    norms = norms * sieve.shrink

    for row in range(0, len(queries) - GROUP, GROUP):
        first = second = third = fourth = load_coarse(tile, dim * LANES)
        for axis in range(dim):
            points, column = load_coarse(tile, axis * LANES), unsigned(axis)
            first = multiply_add(first, points, queries[unsigned(row), column])
            second = multiply_add(second, points, queries[unsigned(row + 1), column])
            third = multiply_add(third, points, queries[unsigned(row + 2), column])
            fourth = multiply_add(fourth, points, queries[unsigned(row + 3), column])
        _judge(sieve, row, norms, first)
        _judge(sieve, row + 1, norms, second)
        _judge(sieve, row + 2, norms, third)
        _judge(sieve, row + 3, norms, fourth)


@inlined
def _judge(sieve: Sieve, row: int, norms: Lanes, products: Lanes) -> None:
    limit = sieve.limits[unsigned(row)]
    sieve.passed[unsigned(row)] = ALL_LANES if limit == np.inf else at_most(norms + widened(products), limit)
