import math

import numpy as np
import pytest

from kdgui import KDTree
from tests import oracle
from tests.index.test_queries import METRICS, cloud
from tests.index.test_worked_examples import SEVEN

pytestmark = pytest.mark.usefixtures("both_tiers")


def ids_below(node):
    return [] if node is None else [*node.ids.tolist(), *ids_below(node.left), *ids_below(node.right)]


@pytest.mark.parametrize("seed", range(28))
def test_a_trace_ends_with_the_answer_and_prunes_no_neighbour(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(8, 200))
    points, (query,) = np.split(cloud(random, count + 1, int(random.integers(1, 4))), [count])
    tree, k, metric = KDTree(points, leaf_size=[1, 1, 5][seed % 3]), int(random.integers(1, 8)), METRICS[seed % 7]
    distances, ids = tree.query(query, k, **metric)
    trace = tree.trace(query, k, **metric)
    assert trace.steps[-1].best == tuple(zip(distances.tolist(), ids.tolist(), strict=True))
    assert np.array_equal(trace.ids, ids)

    measured = [step.id for step in trace.steps if step.kind == "measure"]
    skipped = [id_ for step in trace.steps if step.kind in ("prune", "identical") for id_ in ids_below(step.node)]
    assert sorted(measured + skipped) == list(range(count))
    assert not set(skipped) & set(ids)
    assert (trace.measured, sorted(trace.visited)) == (len(measured), sorted(measured))
    for step in trace.steps:
        if step.kind in ("prune", "cross"):
            expected = oracle.distances([np.clip(query, *step.node.cell)], query, **metric)[0]
            assert step.distance == pytest.approx(expected)
            assert (step.distance > step.radius * (1 + 1e-12)) == (step.kind == "prune")


def test_the_steps_of_the_seven_point_example():
    steps = KDTree(SEVEN, leaf_size=1, split="cycle").trace((0, 19)).steps
    assert ", ".join(f"{step.kind} {'ABCDEFG'[step.node.ids[0]]}" for step in steps) == (
        "enter E, enter F, enter D, measure D, backtrack F, measure F, prune A, backtrack E, measure E, "
        "cross C, enter C, enter G, measure G, backtrack C, measure C, prune B"
    )
    assert [step.id for step in steps if step.accepted] == [3]
    assert (steps[0].radius, steps[-1].radius) == (math.inf, math.sqrt(85))


def test_the_path_of_an_insert():
    tree = KDTree(SEVEN, leaf_size=1, split="cycle")
    assert [node.ids[0] for node in tree.path_to((9, 15))] == [4, 2, 6]
    assert tree.node_of(tree.insert((9, 15))[0]).parent.ids.tolist() == [6]
