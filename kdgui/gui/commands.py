"""Turns actions, which are declared as data, into menus, a toolbar and buttons, and keeps them up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from kdgui.gui.icons import ICON_SIZE, icon
from kdgui.gui.widgets import plain_tip, without_mnemonics

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SEPARATOR, SPACE = "|", " "

Button = TypeVar("Button", bound=QAbstractButton)


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    tip: str
    run: Callable[["MainWindow"], object]
    shortcut: str = ""  # Several are separated by "; ".
    icon: str = ""
    enabled: Callable[["MainWindow"], object] | None = None
    checked: Callable[["MainWindow"], bool] | None = None
    current_text: Callable[["MainWindow"], str] | None = None


@dataclass(frozen=True)
class Menu:
    title: str
    entries: Sequence["Action | Menu | str"] = ()
    fill: Callable[["MainWindow"], Sequence[Action]] | None = None  # Asked for the entries each time the menu opens.


class Commands(QObject):
    def __init__(self, window: "MainWindow", menus: Sequence[Menu]) -> None:
        super().__init__(window)
        self._window = window
        self.declared: dict[str, Action] = {}
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for menu in menus:
            self._fill(window.menuBar().addMenu(menu.title), menu)
        window.session.theme_changed.connect(self._tint_icons)

    def refresh(self) -> None:
        for name, declared in self.declared.items():
            if declared.enabled:
                self.actions[name].setEnabled(bool(declared.enabled(self._window)))
            if declared.checked:
                self.actions[name].setChecked(declared.checked(self._window))
            if declared.current_text:
                self.actions[name].setText(without_mnemonics(declared.current_text(self._window)))

    def toolbar(self, names: Sequence[str], captioned: Sequence[str]) -> QToolBar:
        bar = QToolBar("Tools", movable=False, iconSize=QSize(ICON_SIZE, ICON_SIZE))
        bar.setObjectName("tools")
        for name in names:
            if name == SEPARATOR:
                bar.addSeparator()
            elif name == SPACE:
                space = QWidget()
                space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                bar.addWidget(space)
            else:
                bar.addAction(self.actions[name])
                button = bar.widgetForAction(self.actions[name])
                if name in captioned and isinstance(button, QToolButton):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                    self.actions[name].setIconText(f" {self.declared[name].text}")  # Qt leaves no gap after the icon.
        return bar

    def button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setIconSize(QSize(ICON_SIZE, ICON_SIZE))
        button.setDefaultAction(self.actions[name])
        return button

    def push_button(self, name: str) -> QPushButton:
        return _standing_for(self.actions[name], QPushButton())

    def check_box(self, name: str) -> QCheckBox:
        return _standing_for(self.actions[name], QCheckBox())

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        self.menus[menu.title.replace("&", "")] = widget
        widget.setToolTipsVisible(True)
        if menu.fill:
            widget.aboutToShow.connect(partial(self._fill_afresh, widget, menu.fill))
        for entry in menu.entries:
            if isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.title), entry)
            elif isinstance(entry, Action):
                self.declared[entry.name] = entry
                self.actions[entry.name] = self._add(widget, entry)
            else:
                widget.addSeparator()

    def _fill_afresh(self, widget: QMenu, fill: Callable[["MainWindow"], Sequence[Action]]) -> None:
        widget.clear()
        for entry in fill(self._window):
            self._add(widget, entry).setEnabled(not entry.enabled or bool(entry.enabled(self._window)))

    def _add(self, widget: QMenu, declared: Action) -> QAction:
        action = widget.addAction(without_mnemonics(declared.text))
        action.setShortcuts(QKeySequence.listFromString(declared.shortcut) if declared.shortcut else [])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(plain_tip(f"{declared.tip} ({keys})" if keys else declared.tip))
        action.setCheckable(declared.checked is not None)
        action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: self._run(declared))
        return action

    def _run(self, declared: Action) -> None:
        self._window.canvas.finish_stroke()
        declared.run(self._window)
        self.refresh()

    def _tint_icons(self) -> None:
        for name, declared in self.declared.items():
            if declared.icon:
                self.actions[name].setIcon(icon(declared.icon, self._window.session.theme.text))


def _standing_for(action: QAction, button: Button) -> Button:
    def copy() -> None:
        button.setText(action.text())
        button.setEnabled(action.isEnabled())
        button.setChecked(action.isChecked())

    button.setToolTip(action.toolTip())
    button.setCheckable(action.isCheckable())
    button.clicked.connect(action.trigger)
    action.changed.connect(copy)
    copy()
    return button
