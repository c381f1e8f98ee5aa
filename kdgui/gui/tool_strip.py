"""The line above the canvas: how the current tool works, and its options."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from kdgui.gui.axes import MARGINS
from kdgui.gui.canvas import Canvas
from kdgui.gui.widgets import ElidedLabel

HEIGHT = 34
OPTION_WIDTH = 100


class ToolStrip(QFrame):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._hint = ElidedLabel(role="muted")
        self._options: dict[str, list[QWidget]] = {name: tool.options() for name, tool in canvas.tools.items()}
        self.setFixedHeight(HEIGHT)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(MARGINS.left(), 2, MARGINS.right(), 0)
        layout.addWidget(self._hint, stretch=1)
        for widgets in self._options.values():
            for widget in widgets:
                widget.setMaximumWidth(OPTION_WIDTH)
                layout.addWidget(widget)
        canvas.tool_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._hint.setText(self._canvas.tool.hint)
        for name, widgets in self._options.items():
            for widget in widgets:
                widget.setVisible(name == self._canvas.tool.name)
