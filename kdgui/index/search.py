"""The one search behind neighbour queries, radius queries, decision regions and traces."""

import math
from typing import Any

from kdgui.index.found import Found, Tally, add, add_run, empty_tally, is_beaten, is_due, settle
from kdgui.index.jit import inlined
from kdgui.index.lanes import LANES, prefetch, signed, unsigned
from kdgui.index.layout import NONE, Arrays, Floats, Ints
from kdgui.index.metric import (
    MARGIN,
    SQUARES,
    Metric,
    add_gap,
    box_distance,
    distance_of,
    gauge_box,
    gauge_point,
    is_gauged_exactly,
)
from kdgui.index.walk import is_leaf, prefetch_around

ENTER, MEASURE, BACKTRACK, PRUNE, IDENTICAL = range(5)

CACHED_POINTS = 1 << 15
NEARBY = 256  # A search that enters a subtree of fewer points is likely to need both of its sides.


@inlined
def search(
    tree: Arrays, root: int, metric: Metric, query: Floats, radius: float, found: Found, stack: Ints, log: Floats | None
) -> int:
    """Fill `found` with the answers within `radius` of `query`, and return how many there are.

    Go down to the query's side first. On the way back, measure each node's point, then search its other side unless
    that lies beyond the k-th distance. `stack` needs a place for each level. Where `log` is None, the compiler removes
    all that concerns it.
    """
    tally = empty_tally(metric, radius)
    outgrows_cache = len(tree.keys) > CACHED_POINTS
    node, depth = root, 0
    while True:
        while node != NONE and _is_worth_entering(tree, node, metric, query, found, tally, log):
            record = tree.nodes[unsigned(node)]
            if is_leaf(record):
                tally = _measure_leaf(tree, node, metric, query, found, tally, log)
                break
            coordinate = query[unsigned(record.axis)]
            go_left = coordinate < record.split
            if record.tied and not go_left:
                # Equal points lie on both sides, and the left ones have the lower ids, which win ties.
                go_left = coordinate == record.split or _is_left_as_near(tree, record, metric, query)
            if record.count < NEARBY and outgrows_cache:
                prefetch_around(tree, record)
            if go_left:
                stack[unsigned(depth)], node = 2 * node + 1, signed(record.left)
            else:
                stack[unsigned(depth)], node = 2 * node, signed(record.right)
                prefetch(tree.keys, record.start)  # Uneven arms stay a branch, which ordered queries predict.
            depth += 1

        node = NONE
        while node == NONE:
            if depth == 0:
                return settle(found, tally, metric).length
            depth -= 1
            parent, went_left = signed(stack[unsigned(depth)] >> 1), stack[unsigned(depth)] & 1
            record = tree.nodes[unsigned(parent)]
            gap = query[unsigned(record.axis)] - record.split
            # The node's point lies on the plane and its other side behind it, so one test can rule out both.
            was_diverted = went_left & (gap >= 0)
            if log is None and was_diverted and gap == 0 and _are_copies_beaten(tree, record, metric, found, tally):
                continue
            if log is not None or was_diverted or add_gap(metric, 0.0, record.axis, gap) <= tally.limit:
                _note(log, BACKTRACK, parent, 0, 0.0)
                tally = _measure(tree, parent, record.start, metric, query, found, tally, log)
                node = signed(record.right if went_left else record.left)


@inlined
def search_nearest(tree: Arrays, root: int, metric: Metric, query: Floats, found: Found, stack: Ints) -> int:
    """`search` for neighbours. The commonest cases get copies in which the compiler knows the metric and dimension."""
    euclidean = Metric(SQUARES, 2.0, metric.stretch, metric.axis_weights)
    if metric.p == 2 and len(query) == 2:
        return search(tree, root, euclidean, query[:2], math.inf, found, stack, None)
    if metric.p == 2 and len(query) == 3:
        return search(tree, root, euclidean, query[:3], math.inf, found, stack, None)
    return search(tree, root, metric, query, math.inf, found, stack, None)


@inlined
def _is_worth_entering(
    tree: Arrays, node: int, metric: Metric, query: Floats, found: Found, tally: Tally, log: Floats | None
) -> bool:
    record = tree.nodes[unsigned(node)]
    if tally.settled >= found.k:
        too_far = gauge_box(metric, query, tree.boxes, node) > tally.limit
        if not too_far and not is_gauged_exactly(metric):
            too_far = box_distance(metric, query, tree.boxes, node) > tally.radius * MARGIN
        if too_far:
            _note_cell(log, PRUNE, tree, node, metric, query)
            return False
        if record.identical:
            gauge = gauge_point(metric, query, tree.coordinates, record.start)
            distance = distance_of(metric, query, tree.coordinates, record.start, gauge)
            if is_beaten(found, tally, distance, record.lowest):
                _note(log, IDENTICAL, node, 0, distance)
                return False
    _note_cell(log, ENTER, tree, node, metric, query)
    return True


@inlined
def _is_left_as_near(tree: Arrays, record: Any, metric: Metric, query: Floats) -> bool:
    if record.right == NONE:
        return True
    left, right = signed(record.left), signed(record.right)
    return gauge_box(metric, query, tree.boxes, left) <= gauge_box(metric, query, tree.boxes, right)


@inlined
def _are_copies_beaten(tree: Arrays, record: Any, metric: Metric, found: Found, tally: Tally) -> bool:
    """Whether k exact matches precede the node's point, and so also any on its right, where they have higher ids."""
    least_gap = record.split * 2.0**-54  # If even this has a gauge, only a true copy is at distance 0.
    return (
        tally.radius == 0
        and add_gap(metric, 0.0, record.axis, least_gap) > 0
        and is_beaten(found, tally, 0.0, tree.keys[unsigned(record.start)])
    )


@inlined
def _measure_leaf(
    tree: Arrays, node: int, metric: Metric, query: Floats, found: Found, tally: Tally, log: Floats | None
) -> Tally:
    record = tree.nodes[unsigned(node)]
    start, stop = signed(record.start), signed(record.start + record.held)
    if log is None:
        for slot in range(start, start + LANES + 1, 8):
            prefetch(tree.keys, slot)
        return add_run(found, tally, metric, query, tree.coordinates, tree.keys, start, stop)
    for slot in range(start, stop):
        tally = _measure(tree, node, slot, metric, query, found, tally, log)
    return tally


@inlined
def _measure(
    tree: Arrays, node: int, slot: int, metric: Metric, query: Floats, found: Found, tally: Tally, log: Floats | None
) -> Tally:
    gauge = gauge_point(metric, query, tree.coordinates, slot)
    if log is not None or gauge <= tally.limit:
        distance = distance_of(metric, query, tree.coordinates, slot, gauge)
        _note(log, MEASURE, node, slot, distance)
        tally = add(found, tally, distance, tree.keys[unsigned(slot)])
        # One point rarely tightens the radius much, so it waits to be settled with the next leaf.
        if log is not None or (tally.length - tally.settled >= LANES and is_due(found, tally)):
            tally = settle(found, tally, metric)
    return tally


@inlined
def _note(log: Floats | None, event: int, node: int, slot: int, distance: float) -> None:
    """Append a row to the log. Row 0 holds the number of events, which may exceed what fits."""
    if log is not None:
        log[0, 0] += 1
        row = min(int(log[0, 0]), len(log) - 1)
        log[row, 0], log[row, 1], log[row, 2], log[row, 3] = event, node, slot, distance


@inlined
def _note_cell(log: Floats | None, event: int, tree: Arrays, node: int, metric: Metric, query: Floats) -> None:
    if log is not None:
        _note(log, event, node, 0, box_distance(metric, query, tree.boxes, node))
