"""The row of controls that override how a file is read. Each says what was found when it is left on Auto."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSpinBox, QWidget

from kdgui.choices import SEPARATORS
from kdgui.gui.widgets import combo_box, label
from kdgui.tables.table import ReadOptions, Table

AUTO = "Auto"
ENCODINGS = ("UTF-8", "cp1252", "cp1250", "cp1251", "mac-roman", "UTF-16", "GB18030", "Big5", "Shift-JIS", "EUC-KR")


class ReadingBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._titles: dict[QWidget, QWidget] = {}
        self.sheet = self._choice("S&heet", {}, "The workbook's sheet")
        self.header = QSpinBox(minimum=-1, maximum=1_000_000, value=-1)
        self.header.setSpecialValueText(AUTO)
        self.header.setKeyboardTracking(False)
        self.header.setToolTip("The line that holds the columns' names, or 0 if none does")
        self.header.valueChanged.connect(self.changed)
        self._add("H&eader line", self.header)
        self.separator = self._choice("Se&parator", SEPARATORS, "What stands between the cells")
        self.decimal = self._choice("&Decimal mark", {"point": ".", "comma": ","}, "1.5 or 1,5")
        self.encoding = combo_box([], "Choose or type the text's encoding", lambda _: self.changed.emit())
        self.encoding.addItems(ENCODINGS)
        self.encoding.setEditable(True)
        self.encoding.setMinimumContentsLength(9)
        self._add("Enc&oding", self.encoding)
        self._row.addStretch()
        self._show(self.sheet, False)

    def options(self) -> ReadOptions:
        return ReadOptions(
            self.sheet.currentData(),
            None if self.header.value() < 0 else self.header.value(),
            self.separator.currentData(),
            self.decimal.currentData(),
            self.encoding.currentText().strip() or None,
        )

    def show_found(self, table: Table, decimal: str | None) -> None:
        found = table.options
        if table.sheets and self.sheet.count() == 1:
            for sheet in table.sheets:
                self.sheet.addItem(sheet, sheet)
        if self.header.value() < 0:
            self.header.setSpecialValueText(f"{AUTO} ({found.header_row or 'none'})")
        for box, value in ((self.sheet, found.sheet), (self.separator, found.separator), (self.decimal, decimal)):
            if box.currentIndex() == 0:
                index = box.findData(value)
                box.setItemText(0, f"{AUTO} ({box.itemText(index)})" if index > 0 else AUTO)
        self._show(self.header, found.header_row is not None)
        for control in (self.separator, self.encoding):
            self._show(control, found.separator is not None)
        self._show(self.sheet, bool(table.sheets))  # Last, or the row would widen the dialog for a moment.

    def _choice(self, title: str, choices: dict[str, str], tip: str) -> QComboBox:
        box = combo_box([(AUTO, None), *choices.items()], tip, lambda _: self.changed.emit())
        box.setMinimumContentsLength(12)
        self._add(title, box)
        return box

    def _add(self, title: str, control: QWidget) -> None:
        self._titles[control] = caption = label(title, "muted")
        caption.setBuddy(control)
        self._row.addWidget(caption)
        self._row.addWidget(control)

    def _show(self, control: QWidget, shown: bool) -> None:
        control.setVisible(shown)
        self._titles[control].setVisible(shown)
