"""Radius and box queries: all points in a region, boundary included, in ascending id order."""

import numpy as np

from kdgui import limits, progress
from kdgui.index import pool
from kdgui.index.found import RANKED_AT_MOST, Found, capacity_of, new_found, sort
from kdgui.index.jit import helper, kernel
from kdgui.index.lanes import LANES, at_most, below, lanes_until, load, lowest_bit, signed, unsigned
from kdgui.index.layout import HIGH, LOW, NONE, TAG_BITS, Arrays, Floats, Ints, Version
from kdgui.index.metric import Metric
from kdgui.index.nearest import steps_per_query
from kdgui.index.ordering import visiting_order
from kdgui.index.search import search
from kdgui.index.walk import push_children

SAMPLED = 16
STEPS_PER_TASK = 1 << 20


def within(
    version: Version, metric: Metric, anchors: Floats, extents: Floats, is_box: bool, workers: int
) -> list[Ints]:
    """The ids in each region: a box from `anchors` up to `extents`, or a ball whose radius is `extents[:, 0]`."""
    count = len(anchors)
    if version.root == NONE:
        return [np.empty(0, np.int64) for _ in range(count)]
    gather = _gather.sized(count * version.size * (version.dim + 10))
    answers: list[Ints] = [np.empty(0, np.int64)] * count
    totals: list[int] = []

    def run(rows: Ints, keep: bool) -> tuple[Ints, Ints]:
        ids, ends = gather(version.arena.arrays, version.root, metric, anchors, extents, is_box, rows, keep)
        totals.append(int(ends[-1]))
        limits.check_result(sum(totals))
        return ids, ends

    def answer(rows: Ints) -> None:
        ids, ends = run(rows, True)
        start = 0
        for row, end in zip(rows.tolist(), ends.tolist(), strict=True):
            answers[row] = ids[start:end]
            if end - start > RANKED_AT_MOST:
                answers[row].sort()
            start = end

    typical = (
        int(run(np.arange(0, count, count // SAMPLED), False)[1][-1]) // SAMPLED if count > SAMPLED else version.size
    )
    steps = typical * version.dim + steps_per_query(version, 1)
    with progress.part(0, 0.1):
        order = visiting_order(version, anchors, workers)
        tasks = [order[span] for span in pool.shares(count, steps, STEPS_PER_TASK)]
        if typical * count > limits.MAX_RESULT_CELLS // 4:  # Count first, so as to refuse before holding any of it.
            totals.clear()
            pool.run(lambda rows: run(rows, False), tasks, workers)
    totals.clear()
    with progress.part(0.1, 1):
        pool.run(answer, tasks, workers)
    return answers


@kernel
def _gather(
    tree: Arrays, root: int, metric: Metric, anchors: Floats, extents: Floats, is_box: bool, rows: Ints, keep: bool
) -> tuple[Ints, Ints]:
    """The regions' ids end to end (if kept), and where each region's list ends. Short lists are sorted."""
    found, stack = new_found(0, 2 * RANKED_AT_MOST), np.empty(tree.nodes[root].height + 1, np.int64)
    ids, ends = np.empty(16 * len(rows), np.int64), np.empty(len(rows), np.int64)
    done = total = 0
    while done < len(rows):
        anchor, extent = anchors[rows[done]], extents[rows[done]]
        if is_box:
            hits = _search_box(tree, root, anchor, extent, found, stack)
        else:
            hits = search(tree, root, metric, anchor, extent[0], found, stack, None)
        if keep:
            if hits > capacity_of(found):
                found = new_found(0, hits + hits // 2)
                continue
            if total + hits > len(ids):
                ids, earlier = np.empty(2 * total + hits, np.int64), ids
                for place in range(total):
                    ids[place] = earlier[place]
            if hits <= RANKED_AT_MOST:
                for place in range(hits):
                    found.distances[place] = 0.0  # With equal distances the order is that of the ids.
                sort(found, 0, hits, hits)
            for place in range(hits):
                ids[unsigned(total + place)] = found.keys[unsigned(place)] >> TAG_BITS
        total += hits
        ends[done] = total
        done += 1
    return ids, ends


@helper
def _search_box(tree: Arrays, root: int, low: Floats, high: Floats, found: Found, stack: Ints) -> int:
    stack[0], depth, hits = root, 1, 0
    while depth:
        depth -= 1
        record, box = tree.nodes[unsigned(stack[depth])], tree.boxes[unsigned(stack[depth])]
        overlaps = True
        for axis in range(len(low)):
            overlaps &= (box[axis, LOW] <= high[axis]) & (box[axis, HIGH] >= low[axis])
        if not overlaps:
            continue
        stop = signed(record.start + record.held)
        for first in range(record.start, stop, LANES):
            inside = lanes_until(first, stop, LANES)
            for axis in range(len(low)):
                values = load(tree.coordinates[axis], first)
                inside &= at_most(values, high[axis]) & ~below(values, low[axis])
            while inside:
                found.keys[unsigned(min(hits, capacity_of(found)))] = tree.keys[unsigned(first + lowest_bit(inside))]
                inside &= inside - 1
                hits += 1
        depth = push_children(record, stack, depth)
    return hits
