"""What every panel beside the canvas has in common."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea  # Stacked, each under its title.
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea  # As tabs.
BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea  # As tabs, under the canvas.


class Panel(QFrame):
    """A docked widget. While it is out of sight it does no work, and it catches up when it is shown."""

    name = ""
    title = ""
    tip = ""
    shortcut = ""
    icon = ""
    area = RIGHT
    shown_at_first = True

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.main = window
        self.session = window.session
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(10, 8, 10, 8)
        self.body.setSpacing(6)
        self._stale = True

    def follow(self, *signals: SignalInstance) -> None:
        """Call `refresh` after any of these signals, as soon as the panel can be seen."""
        for signal in signals:
            signal.connect(self._expire)

    def refresh(self) -> None:
        """Make the panel agree with the session."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._expire()

    def _expire(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()
