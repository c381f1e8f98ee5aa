"""The points: markers while they can be told apart, and a density raster beyond."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import as_image, draw_marker, marker_sprite
from kdgui.gui.layers.base import Frame, Layer
from kdgui.render.culling import Found, points_in_box
from kdgui.render.density import DensityRaster

MOST_MARKERS = 4_000


def marker_radius(count: int) -> float:
    """Markers shrink as more of them share the view."""
    return next((radius for most, radius in [(40, 6.0), (150, 5.0), (600, 4.2), (1_500, 3.4)] if count <= most), 2.6)


class PointsLayer(Layer):
    name = "points"
    title = "Points"
    tip = "Show the points"
    shortcut = "Ctrl+1"

    _raster: DensityRaster | None = None
    _raster_key: object = None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        data, viewport = self.session.data, frame.viewport
        version, key = data.tree.version, (frame, data.label_classes)
        if not (self._raster and key == self._raster_key and self._raster.follow(version)):
            box = viewport.box_of([(0, 0), (viewport.width, viewport.height)], margin=8)
            found = points_in_box(version, frame.plane, *box, limit=MOST_MARKERS + 1)
            if len(found.slots) <= MOST_MARKERS:
                self._raster = None
                self._paint_markers(painter, frame, found)
                return
            self._raster = DensityRaster(version, data.label_classes, frame.plane, viewport, frame.ratio)
            self._raster_key = key
        painter.drawImage(0, 0, as_image(self._raster.pixels, frame.ratio))

    def _paint_markers(self, painter: QPainter, frame: Frame, found: Found) -> None:
        # In the tree's order, which has nothing to do with class, so that no class is always on top.
        pixels, tags = frame.viewport.to_pixels(found.projected(frame.plane)), found.tags.tolist()
        classes = {entry.tag: entry for entry in self.session.data.label_classes}
        radius, rim = marker_radius(len(tags)), frame.theme.canvas
        if frame.exporting:
            for (x, y), tag in zip(pixels.tolist(), tags, strict=True):
                draw_marker(painter, QPointF(x, y), classes[tag], radius, rim)
        elif tags:
            sprites = {tag: marker_sprite(classes[tag], radius, rim, frame.ratio) for tag in set(tags)}
            corners = pixels - sprites[tags[0]].deviceIndependentSize().width() / 2
            for (x, y), tag in zip(corners.tolist(), tags, strict=True):
                painter.drawImage(QPointF(x, y), sprites[tag])
