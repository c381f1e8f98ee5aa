"""Sprays points."""

import numpy as np
from PySide6.QtWidgets import QWidget

from kdgui.gui.session import Session
from kdgui.gui.tools.base import Pointer
from kdgui.gui.tools.disc import DiscTool
from kdgui.gui.widgets import label, slider
from kdgui.index.layout import Floats

MOST_AT_ONCE = 300


class BrushTool(DiscTool):
    name = "brush"
    title = "Brush"
    hint = "Drag to spray points of the chosen class"
    shortcut = "B"
    undo_text = "Brush stroke"
    first_radius = 36

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.density = slider(1, 40, 5, "How many points fall for each radius that the brush travels")
        self._random = np.random.default_rng()

    def options(self) -> list[QWidget]:
        return [*super().options(), label("Density"), self.density]

    def press(self, pointer: Pointer) -> None:
        self._last, self._owed = pointer.pixel, 0.0
        self._spray(pointer.pixel, self.density.value())

    def drag(self, pointer: Pointer) -> None:
        # By distance, not by event, so that a slow stroke and a quick one leave as many points.
        self._owed += np.hypot(*(pointer.pixel - self._last)) / self.radius.value() * self.density.value()
        count, self._owed = divmod(self._owed, 1)
        if count:
            self._spray(pointer.pixel, min(int(count), MOST_AT_ONCE))
        self._last = pointer.pixel

    def ring_color(self) -> str:
        return self.session.current_class.color if self.session.current_class else super().ring_color()

    def _spray(self, pixel: Floats, count: int) -> None:
        along, turn, spread = self._random.random((3, count, 1))
        direction = np.hstack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        pixels = self._last + along * (pixel - self._last) + direction * self.radius.value() * np.sqrt(spread)
        points, name = self.session.view.points_at(pixels), self.session.current_label
        self.change(lambda dataset: dataset.insert(points, name))
