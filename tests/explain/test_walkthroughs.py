import doctest

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kdgui import Dataset, KdguiError
from kdgui.explain import outline as outline_module
from kdgui.explain.build import BuildWalkthrough
from kdgui.explain.cells import Cells
from kdgui.explain.insert import InsertWalkthrough
from kdgui.explain.layout import MOST_LEVELS, lay_out
from kdgui.explain.outline import outline
from kdgui.explain.search import MOST_K, SearchWalkthrough
from kdgui.explain.walkthrough import Standing
from kdgui.explain.words import ordinal, side_of, told_apart
from kdgui.render.plane import Plane

SEVEN = [(3, 6), (17, 15), (13, 15), (6, 12), (9, 1), (2, 7), (10, 19)]
LI_HANG = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
PRINCETON = [(0.7, 0.2), (0.5, 0.4), (0.2, 0.3), (0.4, 0.7), (0.9, 0.6)]

small_datasets = st.builds(
    lambda points, leaf_size, split: Dataset(points, "a", leaf_size=leaf_size, split=split),
    st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=40),
    st.sampled_from([1, 1, 3]),
    st.sampled_from(["cycle", "widest"]),
)
probes = st.tuples(*[st.integers(-1, 4)] * 3).map(lambda point: np.array(point, float))


def textbook(points, order="median", k=1):
    data = Dataset(points, "a", leaf_size=1, split="cycle")
    data.rebuild(order)
    data.configure(k=k)
    return data


def nodes_of(node):
    return [] if node is None else [node, *nodes_of(node.left), *nodes_of(node.right)]


@pytest.mark.parametrize(
    ("points", "order", "probe", "visits"),
    [
        (SEVEN, "median", (0, 19), "E, F, D, C, G"),
        (SEVEN, "median", (7, 2), "E, F, A, D, C, B"),
        (LI_HANG, "median", (3, 4.5), "F, B, D, A"),
        (PRINCETON, "insertion", (0.94, 0.81), "A, E"),
        (PRINCETON, "insertion", (0.87, 0.04), "A, E, B, C"),
        (PRINCETON, "insertion", (0.62, 0.95), "A, B, D, E"),
        (PRINCETON, "insertion", (0.7, 0.13), "A, E, B, C"),
    ],
)
def test_a_student_sees_the_textbooks_visit_order(points, order, probe, visits):
    search = SearchWalkthrough(textbook(points, order), np.array(probe))
    assert search.order_text() == visits
    assert search.tally(search.last).startswith(f"Visited: {visits}\n")


def test_sentences_carry_their_numbers():
    log = "\n".join(SearchWalkthrough(textbook(SEVEN, k=3), np.array([0.0, 6])).log())
    assert "Enter E: the probe has x = 0 < 9, so go left first." in log
    assert "Measure A (3, 6): 3 away, kept as 1 of 3." in log
    assert "Check the right of F: only 2 of 3 neighbours are found so far." in log
    assert "Skip the right of E: its cell is 9 away, and the 3rd best is 8.49." in log
    assert log.endswith("Measured 4 of 7 points.")


def test_an_equal_distance_is_explained():
    log = "\n".join(SearchWalkthrough(textbook([(0, 0), (2, 0)]), np.array([1.0, 0])).log())
    assert "as far as A; the earlier point wins, so A stays." in log


def test_a_search_among_identical_points_says_why_it_stops():
    search = SearchWalkthrough(textbook([(1, 1)] * 500), np.array([1.0, 1]))
    assert "earlier points win ties" in "\n".join(search.log())


def test_numbers_that_differ_never_read_the_same():
    assert told_apart(7.0711, 7.0712) == ("7.0711", "7.0712")
    assert told_apart(1234.5, 1234.5) == ("1234", "1234")
    assert [ordinal(number) for number in (2, 3, 11, 21, 112)] == ["2nd", "3rd", "11th", "21st", "112th"]


def test_a_search_too_long_to_follow_is_refused_by_name():
    with pytest.raises(KdguiError, match="Lower k"):
        SearchWalkthrough(Dataset(np.arange(600.0)[:, None], "a", settings=textbook(SEVEN, k=MOST_K + 1).settings), [0])


@settings(max_examples=40)
@given(small_datasets, probes, st.integers(1, 6))
def test_every_search_can_be_told_and_ends_with_the_answer(data, probe, k):
    data.configure(k=k)
    search = SearchWalkthrough(data, probe)
    assert all(search.heading(step) and search.sentence(step).endswith(".") for step in range(search.last + 1))
    end = search.moment(search.last)
    assert [point for _, point in end.best] == data.classify(probe, k=search.k).ids.tolist()
    assert search.measured_by(search.last) + sum(node.count for node in end.skipped) == len(data)


@settings(max_examples=40)
@given(small_datasets)
def test_the_build_makes_each_node_once_and_parents_first(data):
    build = BuildWalkthrough(data)
    nodes = nodes_of(build.data.tree.root)
    assert not build.note
    assert [build.moment(step).node for step in range(1, build.last)] == nodes
    assert build.order() == [point for node in nodes for point in node.ids.tolist()]
    for step in range(build.last + 1):
        built = {each for node, whole in build.built_by(step) for each in (nodes_of(node) if whole else [node])}
        assert built == set(nodes[:step]) == {node for node in nodes if build.standing(node, step) is Standing.REACHED}
        assert build.sentence(step).endswith(".")
        if "[" in build.tally(step):
            assert f"[{data.names_of(nodes[step - 1].ids)[0]}]" in build.tally(step)


def test_the_build_of_an_edited_tree_says_that_it_differs_and_changes_nothing():
    data = textbook(SEVEN, "insertion")
    state, build = data.state, BuildWalkthrough(data)
    assert "Rebuild by Medians" in build.note
    assert build.order_text() == "E, F, A, D, C, B, G"
    assert data.state is state


@settings(max_examples=40)
@given(small_datasets, probes)
def test_an_insert_lands_where_the_walkthrough_says(data, point):
    data.set_balance(False)
    insert = InsertWalkthrough(data.snapshot(), point)
    outcome, end = insert.sentence(insert.last), insert.moment(insert.last).node
    node = data.tree.node_of(data.insert([point], "a")[0])
    if data.tree.options.leaf_size == 1:
        assert f"the {side_of(node)} child of {data.names_of(node.parent.ids)[0]}," in outcome
    elif "join" in outcome:
        assert node.ids[:-1].tolist() == end.ids.tolist()
    else:
        assert ("is full" in outcome) == end.is_leaf


@settings(max_examples=25)
@given(small_datasets, probes)
def test_cells_are_the_nodes_own_seen_in_the_plane(data, through):
    plane, cells = Plane.containing(through, (2, 0)), Cells()
    for node in reversed(nodes_of(data.tree.root)):
        (low, high), cell = node.cell, cells.of(node, data.tree.version, plane)
        assert (cell.low, cell.high) == (tuple(low[[2, 0]]), tuple(high[[2, 0]]))
        assert cell.in_slice == (low[1] <= through[1] < high[1])


@settings(max_examples=25)
@given(small_datasets, st.sampled_from(["median", "insertion"]))
def test_laid_out_nodes_never_overlap_and_children_lie_on_their_side(data, order):
    data.rebuild(order)
    places = lay_out(data.tree.root, None, {})
    assert [place.node for place in places] == nodes_of(data.tree.root)
    for place in places[1:]:
        assert (place.column < place.above.column) == (side_of(place.node) == "left")
        assert all(
            abs(place.column - other.column) >= 1
            for other in places
            if other.level == place.level and other is not place
        )


def test_a_deep_tree_is_laid_out_only_around_the_focus_and_outlined_in_linear_space():
    data = textbook([(number, number) for number in range(300)], "insertion")
    for point in (0, 62, 63, 64, 200, 299):
        focus = data.tree.node_of(point)
        places = lay_out(data.tree.root, focus, {})
        assert focus in [place.node for place in places]
        assert len(places) <= MOST_LEVELS
    lines = list(outline(data))
    assert lines[-1].strip() == "[depth 299] right: KN (299, 299) splits y"
    assert max(map(len, lines)) < 130


def test_the_outline_lists_leaves_and_given_names():
    data = Dataset([(0.1,), (2,), (3,)], "a", names=["one\ntwo", None, None], leaf_size=2)
    assert list(outline(data)) == ["B (2) splits x", "  left: leaf one two (0.1)", "  right: leaf C (3)"]
    assert doctest.testmod(outline_module) == (0, 1)
