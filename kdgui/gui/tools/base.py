"""What every tool of the canvas has in common."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from kdgui.gui.layers.base import Frame
from kdgui.gui.session import Change, Session
from kdgui.index.layout import Floats
from kdgui.render.culling import Found
from kdgui.render.picking import nearest

PICK_REACH = 9


@dataclass(frozen=True)
class Pointer:
    pixel: Floats  # From the plot's top left corner.
    point: Floats  # With every feature; the hidden ones are the slice's.
    modifiers: Qt.KeyboardModifier

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & Qt.KeyboardModifier.ShiftModifier)


def point_under(session: Session, pixel: Floats) -> Found | None:
    return nearest(session.data.tree.version, session.view.plane, session.view.viewport, pixel, PICK_REACH)


class Tool(QObject):
    """Turns the left button into an action. Every `press` is followed by one `release` or one `cancel`."""

    changed = Signal()  # Asks for another `paint`. Mouse events bring one anyway.

    name = ""  # Also the name of its icon.
    title = ""
    hint = ""
    shortcut = ""
    cursor: Qt.CursorShape | str = Qt.CursorShape.CrossCursor  # A shape, or the name of an icon.
    names_hovered_point = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session

    def options(self) -> list[QWidget]:
        """Controls for the strip above the canvas. Called once."""
        return []

    def press(self, pointer: Pointer) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self) -> None:
        pass

    def cancel(self) -> None:
        """Escape was pressed while the button was down."""
        self.release()

    def put_away(self) -> None:
        """Another tool has been chosen."""

    def key(self, event: QKeyEvent) -> bool:
        """A key was pressed on the canvas. Return whether it was used."""
        return False

    def paint(self, painter: QPainter, frame: Frame, pointer: Pointer | None) -> None:
        """Paint over the layers. `pointer` is None while the mouse is elsewhere."""


class StrokeTool(Tool):
    """A tool whose edits from press to release are one undo step."""

    undo_text = ""
    _open = False

    def change(self, change: Change) -> None:
        if not self._open:
            self._open = self.session.edit(lambda dataset: dataset.begin_edit(self.undo_text))
        if self._open:
            self.session.edit(change)

    def release(self) -> None:
        self._close(lambda dataset: dataset.end_edit())

    def cancel(self) -> None:
        self._close(lambda dataset: dataset.cancel_edit())

    def _close(self, how: Change) -> None:
        if self._open:
            self._open = False
            self.session.edit(how)
