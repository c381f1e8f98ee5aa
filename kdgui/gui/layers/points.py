"""The points: markers while they can be told apart, and a density raster beyond."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from kdgui.gui.drawing import as_image, draw_marker, marker_sprite
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.session import Session
from kdgui.render.culling import Found, points_in_box
from kdgui.render.density import DensityRaster

MOST_MARKERS = 4_000


def marker_radius(count: int) -> float:
    """Markers shrink as more of them share the view."""
    return next((radius for most, radius in [(40, 6.0), (150, 5.0), (600, 4.2), (1_500, 3.4)] if count <= most), 2.6)


def few_in_view(session: Session, frame: Frame) -> Found | None:
    """The points in view, or None if they are too many for markers."""
    box = frame.viewport.box_of([(0, 0), (frame.viewport.width, frame.viewport.height)], margin=8)
    found = points_in_box(session.data.tree.version, frame.plane, *box, limit=MOST_MARKERS + 1)
    return found if len(found.slots) <= MOST_MARKERS else None


class CrowdLayer(Layer):
    """The raster. Unlike the markers it lies under the splits, which it would hide."""

    name = "crowd"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._raster = DensityRaster()

    @classmethod
    def is_shown(cls, session: Session) -> bool:
        return PointsLayer.is_shown(session)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        data = self.session.data
        if len(data) <= MOST_MARKERS or few_in_view(self.session, frame):
            self._raster = DensityRaster()  # Lets go of the pixels and the tree.
        else:
            pixels = self._raster.draw(data.tree.version, data.label_classes, frame.plane, frame.viewport, frame.ratio)
            painter.drawImage(0, 0, as_image(pixels, frame.ratio))


class PointsLayer(Layer):
    name = "points"
    title = "Points"
    tip = "Show the points"
    shortcut = "Ctrl+3"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        found = few_in_view(self.session, frame)
        if found is None:
            return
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
