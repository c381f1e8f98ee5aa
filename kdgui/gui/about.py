"""The Help menu's two pages."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout

from kdgui.dataset.samples import PENGUINS_CREDIT
from kdgui.gui import dialogs
from kdgui.gui.widgets import label

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

MOUSE = [("Wheel", "Zoom about the pointer"), ("Right drag", "Pan"), ("1 to 9", "Choose a class")]
COLUMNS = 3


def show_about(window: "MainWindow") -> None:
    from importlib.metadata import version

    summary = "A persistent kd-tree and an exact k-nearest-neighbour classifier."
    dialogs.tell(window, f"kdgui {version('kdgui-explorer')}\n\n{summary}\n\n{PENGUINS_CREDIT}")


def show_shortcuts(window: "MainWindow") -> None:
    rows = list(MOUSE)
    for name, action in window.commands.actions.items():
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if keys and not keys.isdigit():
            rows.append((keys, window.commands.declared[name].text.removesuffix("…")))
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys and Mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid = QGridLayout(dialog)
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(18)
    for number, (keys, text) in enumerate(rows):
        column, row = divmod(number, -(-len(rows) // COLUMNS))
        grid.addWidget(label(keys, "heading"), row, 2 * column, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(text), row, 2 * column + 1)
    dialog.show()
