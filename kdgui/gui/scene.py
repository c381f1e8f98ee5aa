"""The layers and the axes, painted together. The canvas and the exports both draw through this."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from kdgui.gui.axes import MARGINS, paint_axes
from kdgui.gui.layers import LAYERS
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.session import Session

SomeLayer = TypeVar("SomeLayer", bound=Layer)


@contextmanager
def in_plot(painter: QPainter, frame: Frame, clipped: bool = True) -> Iterator[None]:
    """Paint in the plot's own pixels, and leave the painter as it was found."""
    painter.save()
    try:
        painter.translate(MARGINS.left(), MARGINS.top())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if clipped:
            painter.setClipRect(0, 0, frame.viewport.width, frame.viewport.height)
        yield
    finally:
        painter.restore()


class Scene:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.layers = {kind.name: kind(session) for kind in LAYERS}

    def layer(self, kind: type[SomeLayer]) -> SomeLayer:
        return cast(SomeLayer, self.layers[kind.name])

    def frame(self, ratio: float, exporting: bool = False) -> Frame:
        return Frame(self.session.view.viewport, self.session.view.plane, self.session.theme, ratio, exporting)

    def paint_backdrop(self, painter: QPainter, frame: Frame) -> None:
        """Everything that stays put while the mouse and the probe move."""
        plot = QRectF(MARGINS.left(), MARGINS.top(), frame.viewport.width, frame.viewport.height)
        painter.fillRect(plot.marginsAdded(MARGINS), QColor(frame.theme.canvas))
        with in_plot(painter, frame, clipped=False):
            paint_axes(painter, frame.viewport, frame.plane, self.session.data.features, frame.theme)
        self._paint_layers(painter, frame, overlay=False)

    def paint_overlays(self, painter: QPainter, frame: Frame) -> None:
        self._paint_layers(painter, frame, overlay=True)

    def _paint_layers(self, painter: QPainter, frame: Frame, overlay: bool) -> None:
        for layer in self.layers.values():
            if (
                layer.overlay == overlay
                and layer.is_shown(self.session)
                and layer.name not in self.session.display.covered
            ):
                with in_plot(painter, frame):
                    layer.paint(painter, frame)
