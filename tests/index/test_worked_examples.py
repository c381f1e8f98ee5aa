"""Trees, neighbours and visit orders that are known from textbooks and courses."""

import math

import numpy as np
import pytest

from kdgui import KDTree
from kdgui.choices import SPLITS

pytestmark = pytest.mark.usefixtures("both_tiers")

SEVEN = [(3, 6), (17, 15), (13, 15), (6, 12), (9, 1), (2, 7), (10, 19)]
LI_HANG = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
PRINCETON = [(0.7, 0.2), (0.5, 0.4), (0.2, 0.3), (0.4, 0.7), (0.9, 0.6)]


def written(node):
    if node is None:
        return "-"
    point = "({:g},{:g})".format(*node.points[0])
    return point if node.is_leaf else f"{point}[{written(node.left)} {written(node.right)}]"


def one_by_one(points, split="cycle", balance=False):
    tree = KDTree(np.empty((0, 2)), leaf_size=1, split=split, balance=balance)
    for point in points:
        tree.insert(point)
    return tree


def entered(tree, query):
    return "".join("ABCDEFG"[point] for point in tree.trace(query).visited)


@pytest.mark.parametrize(
    ("points", "split", "expected"),
    [
        (SEVEN, "cycle", "(9,1)[(2,7)[(3,6) (6,12)] (13,15)[(17,15) (10,19)]]"),
        (SEVEN, "variance-first", "(6,12)[(3,6)[(2,7) (9,1)] (13,15)[(10,19) (17,15)]]"),
        ([(2, 3), (5, 4), (1, 8), (4, 7), (6, 3), (5, 2)], "cycle", "(5,4)[(4,7)[(2,3) (1,8)] (6,3)[(5,2) -]]"),
        (LI_HANG, "cycle", "(7,2)[(5,4)[(2,3) (4,7)] (9,6)[(8,1) -]]"),
    ],
)
def test_median_trees(points, split, expected):
    assert written(KDTree(points, leaf_size=1, split=split).root) == expected


def test_neighbours():
    distances, ids = KDTree(SEVEN, leaf_size=1, split="cycle").query((12, 8))
    assert (distances.tolist(), ids.tolist()) == ([math.sqrt(50)], [2])
    distances, ids = KDTree(LI_HANG, leaf_size=1, split="cycle").query((3, 4.5), k=3)
    assert (distances.round(4).tolist(), ids.tolist()) == ([1.8028, 2.0616, 2.6926], [0, 1, 3])


@pytest.mark.parametrize(("p", "point", "distance"), [(1, 0, 4), (2, 0, 4), (3, 1, 3.7798), (4, 1, 3.5676)])
def test_the_nearest_point_depends_on_p(p, point, distance):
    distances, ids = KDTree([(5, 1), (4, 4)], leaf_size=1).query((1, 1), metric="minkowski", p=p)
    assert (ids[0], round(distances[0], 4)) == (point, distance)


@pytest.mark.parametrize(
    ("points", "query", "order"), [(SEVEN, (0, 19), "EFDCG"), (SEVEN, (7, 2), "EFADCB"), (LI_HANG, (3, 4.5), "FBDA")]
)
def test_visit_orders_in_median_trees(points, query, order):
    assert entered(KDTree(points, leaf_size=1, split="cycle"), query) == order


@pytest.mark.parametrize(
    ("query", "order"), [((0.94, 0.81), "AE"), ((0.87, 0.04), "AEBC"), ((0.62, 0.95), "ABDE"), ((0.7, 0.13), "AEBC")]
)
def test_visit_orders_in_an_insertion_tree(query, order):
    rebuilt = KDTree(PRINCETON)
    rebuilt.rebuild("insertion", leaf_size=1, split="cycle")
    assert entered(one_by_one(PRINCETON), query) == entered(rebuilt, query) == order


@pytest.mark.parametrize("split", SPLITS)
def test_the_second_point_hangs_below_the_first(split):
    root = one_by_one([(1, 1), (2, 2)], split, balance=True).root
    assert (written(root), root.axis, root.right.axis) == ("(1,1)[- (2,2)]", 0, 1)


def test_a_radius_includes_its_boundary():
    assert KDTree([(40, 45)]).query_radius((25, 65), 25).tolist() == [0]


def test_removal_promotes_the_successor_or_else_the_predecessor():
    tree = KDTree(SEVEN, leaf_size=1, split="cycle")
    tree.remove(4)
    assert written(tree.root) == "(10,19)[(2,7)[(3,6) (6,12)] (13,15)[(17,15) -]]"
    tree.remove(2)
    assert written(tree.root) == "(10,19)[(2,7)[(3,6) (6,12)] (17,15)]"
