"""Compiles the drawing kernels ahead of need."""

from kdgui.dataset.dataset import Dataset
from kdgui.index import jit
from kdgui.render.culling import points_in_box
from kdgui.render.density import DensityRaster
from kdgui.render.marks import dots_at, visible_pixels
from kdgui.render.plane import Plane
from kdgui.render.splits import split_lines
from kdgui.render.viewport import Viewport


def compile_kernels() -> None:
    data = Dataset([(4, 4), (5, 5), (6, 6)], "A")
    version, plane, viewport = data.tree.version, Plane((0, 1), (0.0, 0.0)), Viewport(width=8, height=8)
    with jit.compiling():
        points_in_box(version, plane, viewport.low, viewport.high)
        dots_at(visible_pixels(data.points, plane, viewport), viewport, color=0)
        split_lines(version, plane, viewport, max_depth=1, least_cell=1)
        DensityRaster().draw(version, data.label_classes, plane, viewport, ratio=1.0)
