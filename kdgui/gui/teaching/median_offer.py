"""Exercises mostly mean the median tree, but entered points go in one by one. This bar says so, and offers it."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QHBoxLayout

from kdgui.gui.axes import MARGINS
from kdgui.gui.widgets import ElidedLabel
from kdgui.index.layout import Version

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow


class MedianOffer(QFrame):
    """On show from when points fill an empty dataset until the tree next changes."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._session = window.session
        self._version: Version | None = None
        text = ElidedLabel()
        text.setText("This tree took the points one by one, in the order given.")
        self.button = window.commands.push_button("rebuild")
        self.button.clicked.connect(lambda: window.canvas.setFocus())
        layout = QHBoxLayout(self)
        layout.setContentsMargins(MARGINS.left(), 0, MARGINS.right(), 2)
        layout.addWidget(text, stretch=1)
        layout.addWidget(self.button)
        self.hide()
        self._session.entered.connect(self._offer)
        self._session.data_changed.connect(self._withdraw_if_outdated)

    def _offer(self) -> None:
        self._version = self._session.data.tree.version
        self.show()

    def _withdraw_if_outdated(self) -> None:
        if self._version is not self._session.data.tree.version:
            self._version = None
            self.hide()
