"""Arranges the panels around the canvas."""

from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QTabWidget, QVBoxLayout, QWidget

from kdgui.gui.panels import PANELS
from kdgui.gui.panels.base import BOTTOM, LEFT, RIGHT, Panel
from kdgui.gui.widgets import label

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SomePanel = TypeVar("SomePanel", bound=Panel)
WIDTHS = {LEFT: 216, RIGHT: 320}


class Docks:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._offered: set[str] = set()
        self.panels = {kind.name: kind(window) for kind in PANELS}
        self.docks = {name: self._dock_for(panel) for name, panel in self.panels.items()}
        window.setTabPosition(RIGHT | BOTTOM, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        window.setCorner(Qt.Corner.BottomRightCorner, RIGHT)
        self.reset()

    def panel(self, kind: type[SomePanel]) -> SomePanel:
        panel = self.panels[kind.name]
        assert isinstance(panel, kind)
        return panel

    def reveal(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()
        self.panels[name].show()
        self._window.commands.refresh()

    def reveal_once(self, name: str) -> None:
        """Bring up a panel that goes with another, unless the user has had it already and put it away."""
        if name not in self._offered:
            self._offered.add(name)
            QTimer.singleShot(0, self._window, lambda: self.reveal(name))  # Not while Qt is laying out the docks.

    def is_shown(self, name: str) -> bool:
        return not self.docks[name].isHidden()

    def toggle(self, name: str) -> None:
        """Bring a panel into sight, or put it away if it is there already."""
        if self.panels[name].isVisible():
            self.docks[name].hide()
        else:
            self.reveal(name)

    def reset(self) -> None:
        first: dict[Qt.DockWidgetArea, QDockWidget] = {}
        for name, dock in self.docks.items():
            area = self.panels[name].area
            self._window.addDockWidget(area, dock)
            if first.setdefault(area, dock) is not dock and area != LEFT:
                self._window.tabifyDockWidget(first[area], dock)
            dock.setVisible(self.panels[name].shown_at_first)
        for area, dock in first.items():
            dock.raise_()
            if area in WIDTHS:
                self._window.resizeDocks([dock], [WIDTHS[area]], Qt.Orientation.Horizontal)

    def _dock_for(self, panel: Panel) -> QDockWidget:
        dock = QDockWidget(panel.title, self._window)
        dock.setObjectName(panel.name)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(label(panel.title, "title") if panel.area == LEFT else _holding())
        dock.setWidget(_holding(panel))
        if panel.area == RIGHT:
            panel.setMinimumWidth(WIDTHS[RIGHT])  # Room for all the tabs.
        # Qt keeps a dock behind another's tab "visible" but off screen. Hiding its panel lets that rest.
        panel.hide()
        dock.visibilityChanged.connect(panel.setVisible)
        return dock


def _holding(*panels: Panel) -> QWidget:
    """A widget that keeps its size while its panel is hidden, so that changing tabs moves nothing."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for panel in panels:
        policy = panel.sizePolicy()
        holder.setSizePolicy(policy)
        policy.setRetainSizeWhenHidden(True)
        panel.setSizePolicy(policy)
        holder.setSizePolicy(policy)
        layout.addWidget(panel)
    return holder
