"""The window's questions and messages. Call them as `dialogs.ask(...)`, so that tests can stand in for the user."""

import traceback
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFileDialog, QMessageBox, QWidget

from kdgui.errors import KdguiError
from kdgui.gui.widgets import without_mnemonics


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str | None:
    """One of `answers`, of which the first is the default, or None for Cancel."""
    box = _message_box(parent, text)
    buttons = [box.addButton(without_mnemonics(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next(
        (answer for answer, button in zip(answers, buttons, strict=True) if button is box.clickedButton()), None
    )


def tell(parent: QWidget, text: str, details: str = "") -> None:
    """Show a message without waiting for it to be read. One that is already showing is not repeated."""
    if any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        return
    box = _message_box(parent, text)
    box.setDetailedText(details)
    box.setStandardButtons(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, KdguiError):
        tell(parent, str(error))
    elif isinstance(error, MemoryError):
        tell(parent, "There is not enough memory for this.")
    else:
        tell(parent, f"kdgui met an unexpected error: {error!r}", "".join(traceback.format_exception(error)))


def choose_file_to_open(parent: QWidget, title: str, filters: str) -> Path | None:
    return _remembering_folder(QFileDialog.getOpenFileName(parent, title, _last_folder(), filters)[0])


def choose_file_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps each suffix, such as "png", to its description. A name typed without one gets the chosen kind's."""
    dialog = QFileDialog(parent, title, _last_folder())
    suffixes = {f"{description} (*.{suffix})": suffix for suffix, description in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name)
    dialog.deleteLater()
    return _remembering_folder(dialog.selectedFiles()[0]) if dialog.exec() else None


def choose_color(parent: QWidget, color: str) -> str | None:
    chosen = QColorDialog.getColor(QColor(color), parent, "Class colour")
    return chosen.name() if chosen.isValid() else None


def _message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("kdgui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _last_folder() -> str:
    return str(QSettings().value("folder", ""))


def _remembering_folder(name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)
