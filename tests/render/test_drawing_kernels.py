"""Culling, picking, the raster and the splits, each against a plain scan of all points."""

import numpy as np
import pytest

from kdgui import Dataset
from kdgui.render import picking
from kdgui.render.colors import channels, region_pixels
from kdgui.render.culling import count_near_box, points_in_box, runs_near_box
from kdgui.render.density import DensityRaster
from kdgui.render.marks import dots_at, visible_pixels
from kdgui.render.plane import Plane
from kdgui.render.splits import split_lines
from kdgui.render.viewport import Viewport

VIEW = Viewport(center=(0.13, -0.21), pixel=(0.05, 0.04), width=61, height=47)
FLAT = Plane((0, 1), (0.0, 0.0))
PLANES = [Plane((0, None), (0.0,)), FLAT, Plane((1, 0), (0.0, 0.0)), Plane((3, 1), (0.2, 0.0, -0.3, 0.0))]


def edited_cloud(dim, count=400, leaf_size=4):
    random = np.random.default_rng(dim)
    data = Dataset(random.normal(size=(count, dim)), random.integers(0, 3, count), leaf_size=leaf_size)
    data.remove(np.arange(0, 30, 3))
    data.insert(random.normal(size=(10, dim)), "0")
    return data


def raster_of(data, plane=FLAT, view=VIEW, ratio=1.0, raster=None):
    return (raster or DensityRaster()).draw(data.tree.version, data.label_classes, plane, view, ratio).copy()


@pytest.mark.parametrize("plane", PLANES)
def test_culling_finds_exactly_the_points_in_the_box(plane, both_tiers):
    data = edited_cloud(len(plane.through))
    version, flat = data.tree.version, plane.project(data.points)
    for corners in np.random.default_rng(0).choice(flat, (12, 2)):  # Stored points, so that boundaries are hit.
        low, high = corners.min(axis=0), corners.max(axis=0)
        expected = data.ids[((flat >= low) & (flat <= high)).all(axis=1)].tolist()
        assert sorted(points_in_box(version, plane, low, high).ids) == expected
        limited = points_in_box(version, plane, low, high, limit=20).ids
        assert len(set(limited) & set(expected)) == min(20, len(expected))
        assert count_near_box(version, plane, low, high) == np.diff(runs_near_box(version, plane, low, high)).sum()


def test_picking_agrees_with_a_scan():
    data = edited_cloud(2)
    scene, pixels = (data.tree.version, FLAT, VIEW), VIEW.to_pixels(data.points)
    x, y = pixels.T
    for pixel in np.random.default_rng(0).uniform(0, 47, (20, 2)):
        gaps, found = np.hypot(*(pixels - pixel).T), picking.nearest(*scene, pixel, reach=2)
        assert (found and found.ids[0]) == (data.ids[gaps.argmin()] if gaps.min() <= 2 else None)

    path = np.column_stack([np.linspace(10, 50, 80), np.full(80, 20)])
    touched = np.hypot(x - x.clip(10, 50), y - 20) <= 5
    assert sorted(picking.along_stroke(*scene, path, 5).ids) == data.ids[touched].tolist()

    notched = np.array([(10, 10), (50, 10), (50, 40), (30, 20), (10, 40)], float)
    inside = (x > 10) & (x < 50) & (y > 10) & (y < 20 + abs(x - 30))
    assert sorted(picking.in_polygon(*scene, notched).ids) == data.ids[inside].tolist()


@pytest.mark.parametrize("plane", PLANES[1:])
def test_a_pixel_has_the_mean_colour_of_its_points(plane, both_tiers):
    data = edited_cloud(len(plane.through), count=1500, leaf_size=16)
    pixels = VIEW.to_pixels(plane.project(data.points))
    seen = VIEW.contains(pixels)
    colors = channels([entry.color for entry in data.label_classes])[data.class_indexes[seen]]
    sums = np.zeros((VIEW.height, VIEW.width, 4))
    np.add.at(sums, tuple(pixels[seen].astype(int).T[::-1]), np.column_stack([colors, np.ones(len(colors))]))

    raster, counts = raster_of(data, plane), sums[..., 3]
    opacity = raster >> 24
    assert np.array_equal(opacity > 0, counts > 0)
    assert opacity[counts == 1].max() < opacity[counts > 1].min()
    shown = (raster[counts > 0, None] >> [16, 8, 0] & 255) / opacity[counts > 0, None] * 255
    assert shown == pytest.approx(sums[counts > 0, :3] / counts[counts > 0, None], abs=5)


@pytest.mark.parametrize("plane", PLANES[:2])
def test_a_lone_point_is_a_dot_in_its_place(plane, both_tiers):
    data = Dataset([plane.lift((0.5, 0))], "a")
    view = Viewport((0, 0), VIEW.pixel, 61, 47)
    rows, columns = np.nonzero(raster_of(data, plane, view, ratio=2.0))
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx(2 * view.to_pixels((0.5, 0)), abs=1)


@pytest.mark.parametrize(("count", "ratio"), [(3000, 1.0), (300, 1.5)])
@pytest.mark.parametrize("plane", PLANES)
def test_redrawing_only_the_changes_gives_the_same_pixels(plane, count, ratio, compiled):
    dim, random = len(plane.through), np.random.default_rng(1)
    data, view, raster = edited_cloud(dim, count), VIEW, DensityRaster()
    edits = [
        lambda: data.insert(random.normal(size=dim), "1"),
        lambda: data.remove([random.choice(data.ids)]),
        lambda: data.move([random.choice(data.ids)], random.normal(size=dim)),
        lambda: data.relabel([data.tree.root.ids[0]], str(random.integers(3))),
        lambda: data.recolor_class("2", f"#{random.integers(1 << 24):06x}"),
        data.undo,
    ]
    for _ in range(80):
        edits[random.integers(len(edits))]()
        if random.random() < 0.5:
            view = view.panned(*random.integers(-6, 7, 2) / ratio * (1, dim > 1))
        assert np.array_equal(raster_of(data, plane, view, ratio, raster), raster_of(data, plane, view, ratio))


@pytest.mark.parametrize("plane", PLANES)
def test_marks_cover_the_chosen_points_that_are_in_view(plane, both_tiers):
    points = edited_cloud(len(plane.through)).points
    expected = VIEW.to_pixels(plane.project(points))
    expected = expected[VIEW.contains(expected)]
    pixels = visible_pixels(points, plane, VIEW)
    assert pixels == pytest.approx(expected)
    picture = dots_at(pixels, VIEW, 0xFF123456)
    assert (picture[tuple(expected.astype(int).T[::-1])] == 0xFF123456).all()
    assert np.count_nonzero(picture) <= 4 * len(expected)


def lines_by_recursion(node, plane, depth=0):
    if node is None:
        return []
    lines = lines_by_recursion(node.left, plane, depth + 1) + lines_by_recursion(node.right, plane, depth + 1)
    low, high = node.cell
    crosses_plane = all(low[axis] <= plane.through[axis] < high[axis] for axis in plane.hidden)
    if node.axis in plane.shown and crosses_plane:
        side, (left, top, right, bottom) = plane.axes.index(node.axis), VIEW.rectangle_of(*plane.project_box(low, high))
        position = VIEW.to_pixels(plane.project(node.points[0]))[side]
        if left < right and top < bottom and 0 <= position <= (VIEW.width, VIEW.height)[side]:
            lines.append((side, depth, position, *((left, right) if side else (top, bottom))))
    return lines


@pytest.mark.parametrize("leaf_size", [1, 4])
@pytest.mark.parametrize("plane", PLANES)
def test_splits_are_those_that_cross_the_slice_clipped_to_their_cells(plane, leaf_size, both_tiers):
    tree = edited_cloud(len(plane.through), 120, leaf_size).tree
    expected = np.array(sorted(lines_by_recursion(tree.root, plane)))
    for levels in (3, 99):
        lines = split_lines(tree.version, plane, VIEW, levels, least_cell=1e-9)
        assert np.array(sorted(lines.tolist())) == pytest.approx(expected[expected[:, 1] < levels])


def test_narrow_cells_are_not_split_further():
    version = edited_cloud(2, 3000).tree.version
    lines = split_lines(version, FLAT, VIEW, 99, least_cell=8)
    assert (lines[:, 4] - lines[:, 3]).min() >= 8
    assert 10 < len(lines) < len(split_lines(version, FLAT, VIEW, 99, least_cell=1)) / 3


def test_regions_are_flipped_and_shaded_by_share():
    grid, shares = np.array([[0, 0], [1, 1]], np.uint16), np.array([[1, 0.5], [1, 1]], np.float32)
    pixels = region_pixels(grid, shares, ["#ff0000", "#0000ff"], borders=False)
    assert ((pixels & 255) > 0).tolist() == [[True, True], [False, False]]
    assert pixels[1, 0] >> 24 > pixels[1, 1] >> 24
