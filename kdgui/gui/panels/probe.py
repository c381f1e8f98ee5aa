"""The probe's coordinates, which can be typed. Those of hidden features also place the slice."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from kdgui.errors import KdguiError
from kdgui.gui.panels.base import LEFT, Panel
from kdgui.gui.widgets import form_layout, label, parse_coordinate, plain_tip
from kdgui.render.ticks import number_text

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

NAME_WIDTH = 112
DIGITS = 12


class ProbePanel(Panel):
    name = "probe"
    title = "Probe"
    tip = "The probe's coordinates, and the slice through them"
    area = LEFT

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.fields: list[QLineEdit] = []
        self._features: tuple[str, ...] = ()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problem = label(role="warning", wrap=True)
        self.body.addWidget(self._scroll)
        self.body.addWidget(self.problem)
        self.follow(self.session.replaced, self.session.probe_changed, self.session.view.plane_changed)

    def sizeHint(self) -> QSize:
        return QSize(210, 135)

    def start_typing(self) -> None:
        self.main.docks.reveal(self.name)
        self.fields[0].setFocus()
        self.fields[0].selectAll()

    def refresh(self) -> None:
        session = self.session
        if session.data.state.features != self._features:
            self._make_fields(session.data.state.features)
        for axis, (field, value) in enumerate(zip(self.fields, session.view.through, strict=True)):
            unset = session.probe is None and axis in session.view.plane.axes
            text = "" if unset else number_text(value, DIGITS)
            if text != field.text():
                field.setText(text)
                field.setCursorPosition(0)
        self.problem.hide()

    def _make_fields(self, features: tuple[str, ...]) -> None:
        self._features, self.fields, sheet = features, [], QWidget()
        form = form_layout(sheet)
        for axis, feature in enumerate(features):
            field = QLineEdit()
            field.setToolTip(plain_tip(f"The probe's {feature}"))
            field.setAccessibleName(feature)
            field.editingFinished.connect(partial(self._commit, axis))
            name = self.fontMetrics().elidedText(feature, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
            form.addRow(label(name), field)
            self.fields.append(field)
        self._scroll.setWidget(sheet)

    def _commit(self, axis: int) -> None:
        field, view = self.fields[axis], self.session.view
        if not field.isModified() or len(self.fields) != len(view.through):
            return
        # Fields that were not touched keep their full precision, which their text may not show.
        point = view.through.copy()
        try:
            for index, each in enumerate(self.fields):
                if each.isModified() and each.text().strip():
                    point[index] = parse_coordinate(each.text())
        except KdguiError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.problem.hide()
        if all(each.text().strip() for each in self.fields):
            for each in self.fields:
                each.setModified(False)
            self.session.set_probe(point)
            view.reveal(point)
        elif self.session.probe is None and axis in view.plane.hidden:
            view.slice_through(point)
