"""Widgets that show users' text as plain text, and other small shared parts."""

import html
import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSlider,
    QTableView,
    QWidget,
)

from kdgui.errors import BadArgumentError
from kdgui.limits import MAX_COORDINATE

ROW_HEIGHT = 24
# Each arrow key's steps to the right and down.
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never guesses at rich text. The roles are muted, warning, heading, title and result."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class ElidedLabel(QLabel):
    """One line of plain text that gives way, instead of widening its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        return QSize(10, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def plain_tip(text: str) -> str:
    """Tooltips guess at rich text, so this makes it rich text that reads as typed."""
    return f"<qt>{html.escape(text)}</qt>"


def without_mnemonics(text: str) -> str:
    """For menus, buttons and tabs, where a single & would vanish."""
    return text.replace("&", "&&")


def combo_box(choices: Iterable[tuple[str, object]], tip: str, chosen: Callable[..., object]) -> QComboBox:
    """A drop-down of (text, value) pairs. `chosen` gets the value, and only when the user picks it."""
    box = QComboBox()
    for text, value in choices:
        box.addItem(text, value)
    box.setToolTip(tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    box.activated.connect(lambda index: chosen(box.itemData(index)))
    return box


def push_button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    button.clicked.connect(lambda: clicked())
    return button


def slider(low: int, high: int, value: int, tip: str) -> QSlider:
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setRange(low, high)
    widget.setValue(value)
    widget.setToolTip(tip)
    return widget


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    form = QFormLayout(parent)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def row_of(wide: QWidget, *others: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(wide, stretch=1)
    for widget in others:
        row.addWidget(widget)
    return row


def compact_table() -> QTableView:
    """A table of single-line rows that are selected whole."""
    table = QTableView()
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
    table.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    return table


def parse_coordinate(text: str) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        hint = " Write decimals with a point, and thousands with no mark." if "," in text else ""
        raise BadArgumentError(f"“{text}” is not a number.{hint}") from None
    if not math.isfinite(value) or abs(value) > MAX_COORDINATE:
        raise BadArgumentError(f"A coordinate must be finite and at most {MAX_COORDINATE:g} in size; got {text}.")
    return value
