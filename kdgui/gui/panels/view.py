"""The two axes, and what is drawn."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy

from kdgui.gui.layers import LAYERS
from kdgui.gui.layers.splits import SplitsLayer
from kdgui.gui.panels.base import LEFT, Panel
from kdgui.gui.widgets import combo_box, form_layout, label, slider

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow


class ViewPanel(Panel):
    name = "view"
    title = "View"
    tip = "The axes and the layers"
    area = LEFT

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._features: tuple[str, ...] = ()
        self.axes = [
            combo_box([], f"The feature on the {direction} axis", partial(self._choose_axis, side))
            for side, direction in enumerate(("horizontal", "vertical"))
        ]
        self.levels = slider(1, 1, 1, "How many levels of splits to draw")
        self.levels.valueChanged.connect(self._choose_depth)
        self.depth_text = label(role="muted")
        self.depth_text.setFixedWidth(26)
        self.depth_text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        depth_row = QHBoxLayout()
        depth_row.addWidget(self.levels)
        depth_row.addWidget(self.depth_text)
        self._form = form_layout()
        self._form.addRow("Across", self.axes[0])
        self._form.addRow("Up", self.axes[1])
        self._form.addRow("Depth", depth_row)

        names = [f"layer_{layer.name}" for layer in LAYERS if layer.title] + ["shading", "equal_scale", "snap"]
        self.switches = {name: window.commands.check_box(name) for name in names}
        grid = QGridLayout()
        grid.setSpacing(5)
        for number, switch in enumerate(self.switches.values()):
            grid.addWidget(switch, *divmod(number, 2))
        self.body.addLayout(self._form)
        self.body.addLayout(grid)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.follow(self.session.data_changed, self.session.display_changed, self.session.view.plane_changed)

    def refresh(self) -> None:
        session, features = self.session, self.session.data.state.features
        for box, axis in zip(self.axes, session.view.plane.axes, strict=True):
            if features != self._features:
                box.clear()
                for index, feature in enumerate(features):
                    box.addItem(feature, index)
            box.setCurrentIndex(-1 if axis is None else axis)
            box.setEnabled(len(features) > 1)
        self._features = features

        levels, chosen = max(session.data.tree.depth, 1), session.display.split_depth
        with QSignalBlocker(self.levels):
            self.levels.setMaximum(levels)
            self.levels.setValue(chosen or levels)
        self.levels.setEnabled(SplitsLayer.is_shown(session) and levels > 1)
        self.depth_text.setText("all" if self.levels.value() == levels else str(chosen))

    def _choose_axis(self, side: int, axis: int) -> None:
        axes = self.session.view.plane.shown
        if axes[1 - side] == axis:
            axes.reverse()
        axes[side] = axis
        self.session.view.set_axes((axes[0], axes[1]))

    def _choose_depth(self, depth: int) -> None:
        self.session.set_display(split_depth=None if depth == self.levels.maximum() else depth)
