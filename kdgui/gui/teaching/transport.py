"""The buttons and the slider that move through a walkthrough."""

import sys

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from kdgui.gui.icons import ICON_SIZE, icon
from kdgui.gui.session import Session
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.widgets import combo_box, slider

SPEEDS = [("Slow", 0.5), ("Normal", 1.0), ("Fast", 4.0), ("Fastest", 25.0)]


class Transport(QWidget):
    def __init__(self, session: Session, stepper: Stepper) -> None:
        super().__init__()
        self._session, self._stepper = session, stepper
        self.slider = slider(0, 1, 0, "Drag through the steps")
        self.slider.setAccessibleName("Step")
        self.slider.valueChanged.connect(stepper.go_to)
        self.speed = combo_box(SPEEDS, "How fast to play", stepper.set_speed)
        self.speed.setCurrentIndex(1)
        self.buttons: dict[str, QToolButton] = {}
        self._look: object = None
        row = QHBoxLayout()
        row.setSpacing(2)
        for name, tip, act in [
            ("first", "Go to the start", lambda: stepper.go_to(0)),
            ("back", "Step back (,)", lambda: stepper.go_to(stepper.step - 1)),
            ("play", "Play or pause (G)", stepper.play_or_pause),
            ("forward", "Step forward (.)", lambda: stepper.go_to(stepper.step + 1)),
            ("last", "Go to the end", lambda: stepper.go_to(sys.maxsize)),
            ("zoom", "Zoom to the action. F shows all the points again", stepper.zoom_to_step),
        ]:
            button = self.buttons[name] = QToolButton()
            button.setAutoRepeat(name in ("back", "forward"))
            button.setIconSize(QSize(ICON_SIZE + 4, ICON_SIZE + 4))
            button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # Or the next "." is typed into the probe's field.
            button.setToolTip(tip)
            button.setAccessibleName(tip)
            button.clicked.connect(act)
            row.addWidget(button)
        row.addStretch(1)
        row.addWidget(self.speed)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.slider)
        column.addLayout(row)

    def refresh(self) -> None:
        stepper, theme = self._stepper, self._session.theme
        self.setEnabled(stepper.walkthrough is not None)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(stepper.walkthrough.last if stepper.walkthrough else 1)
            self.slider.setPageStep(max(self.slider.maximum() // 10, 1))
            self.slider.setValue(stepper.step)
        if self._look != (theme, stepper.playing):
            self._look = theme, stepper.playing
            for name, button in self.buttons.items():
                shape = "pause" if name == "play" and stepper.playing else name
                button.setIcon(icon(f"step-{shape}", theme.accent if name == "play" else theme.text))
