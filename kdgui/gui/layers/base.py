"""What every layer of the canvas has in common."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainter

from kdgui.gui.session import Session
from kdgui.gui.theme import Theme
from kdgui.index.layout import Floats
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport


@dataclass(frozen=True)
class Frame:
    """The circumstances of one painting. The painter's origin is the plot's top left corner."""

    viewport: Viewport
    plane: Plane
    theme: Theme
    ratio: float  # Device pixels to a pixel.
    exporting: bool = False  # Nothing may be left for later, and shapes should stay shapes.

    def pixels_of(self, points: ArrayLike) -> Floats:
        """Where points, with all their features, are drawn."""
        return self.viewport.to_pixels(self.plane.project(points))


class Layer(QObject):
    """One thing that the canvas draws.

    It is painted again when the data, the view, the display or the theme changes, and when it emits `changed`.
    """

    changed = Signal()

    name = ""
    title = ""  # With a title, the layer gets a switch in the View menu and panel.
    tip = ""
    shortcut = ""
    shown_at_first = True
    overlay = False  # Overlays are painted on every frame, over a cached picture of the other layers.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session

    @classmethod
    def is_shown(cls, session: Session) -> bool:
        return session.display.layers.get(cls.name, cls.shown_at_first)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError
