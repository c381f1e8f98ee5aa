"""The classifier's settings. Each acts at once."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from kdgui.gui.session import Session
from kdgui.gui.widgets import combo_box, form_layout, label, row_of, slider
from kdgui.limits import MAX_POINTS

SLIDER_MOST_K = 50
MOST_P = 1_000
# Setting: its caption, its tooltip, and the text of each value.
CHOICES = {
    "metric": (
        "Metric",
        "How distance is measured",
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev", "minkowski": "Minkowski"},
    ),
    "weights": (
        "Weights",
        "How much each neighbour's vote counts",
        {"uniform": "One vote each", "distance": "By 1 / distance"},
    ),
    "ties": (
        "Ties",
        "Which of the tied classes wins",
        {"nearest": "Nearest neighbour's class", "label": "First class in the list"},
    ),
    "scale": (
        "Scale",
        "What each feature is divided by when distances are measured",
        {"none": "None", "standard": "Standard deviation", "range": "Range"},
    ),
}


class SettingsForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.k_slider = slider(1, SLIDER_MOST_K, 1, "How many neighbours vote")
        self.k = QSpinBox(minimum=1, maximum=MAX_POINTS)
        self.k.setToolTip(self.k_slider.toolTip())
        self.k.setKeyboardTracking(False)
        self.p = QDoubleSpinBox(minimum=1, maximum=MOST_P, singleStep=0.25, prefix="p = ")
        self.p.setKeyboardTracking(False)
        self.p.setToolTip("The Minkowski exponent: 1 is Manhattan, 2 Euclidean, and large values approach Chebyshev")
        self.k.setFixedWidth(72)
        self.p.setFixedWidth(100)
        self.k_slider.valueChanged.connect(self._setter("k"))
        self.k.valueChanged.connect(self._setter("k"))
        self.p.valueChanged.connect(self._setter("p"))
        self.choices = {
            name: combo_box([(text, value) for value, text in texts.items()], tip, self._setter(name))
            for name, (_, tip, texts) in CHOICES.items()
        }
        self.note = label(role="warning", wrap=True)

        form = form_layout(self)
        form.addRow("k", row_of(self.k_slider, self.k))
        for name, box in self.choices.items():
            form.addRow(CHOICES[name][0], row_of(box, self.p) if name == "metric" else row_of(box))
        form.addRow(self.note)

    def refresh(self) -> None:
        settings, size = self._session.data.settings, len(self._session.data)
        with QSignalBlocker(self.k), QSignalBlocker(self.k_slider), QSignalBlocker(self.p):
            for widget in (self.k, self.k_slider):
                if widget.value() != settings.k:
                    widget.setValue(min(settings.k, MAX_POINTS))
            if self.p.value() != settings.p:
                self.p.setValue(settings.p)
        for name, box in self.choices.items():
            box.setCurrentIndex(box.findData(getattr(settings, name)))
        self.p.setVisible(settings.metric == "minkowski")
        self.note.setVisible(0 < size < settings.k)
        if 0 < size < settings.k:
            self.note.setText(f"k is {settings.k:,}, but with only {size:,} here, all points vote.")

    def _setter(self, name: str) -> Callable[[object], None]:
        def configure(value: object) -> None:
            self._session.configure(**{name: value})
            self.refresh()  # Puts the control back if the change was refused.

        return configure
