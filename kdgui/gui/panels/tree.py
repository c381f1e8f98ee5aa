"""How the tree is built, and the conventions that it follows."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QScrollArea, QSpinBox, QVBoxLayout, QWidget

from kdgui.gui.panels.base import Panel
from kdgui.gui.widgets import combo_box, form_layout, label
from kdgui.limits import MAX_POINTS

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

SPLITS = [("Axes in turn", "cycle"), ("Variance, then in turn", "variance-first"), ("Widest spread", "widest")]
CONVENTIONS = {
    "Medians": "Of n sorted points, the one at index ⌊n/2⌋, counting from 0: the upper of two. It stays in the node.",
    "Equal coordinates": "They sort by order of entry, so a new point or a probe on a split goes right.",
    "Search": "Go down the probe's side first. Measure a node's point on the way back, then check its other side.",
    "Pruning": (
        "A side is skipped if its whole cell is farther than the k-th best. Outside Steps, the same search "
        "shrinks each cell to the box around its points, so it may skip more. The answer is the same."
    ),
    "Equal distances": "The point that was entered first is the nearer.",
    "Removing": "A node's point gives way to the next on its axis, or to the previous if nothing is on its right.",
}


class TreePanel(Panel):
    name = "tree"
    title = "Tree"
    tip = "The split rule, the leaf size, balancing and rebuilding"

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.split = combo_box(SPLITS, "Which axis each node splits. A change rebuilds by medians", self._set_split)
        self.leaf_size = QSpinBox(minimum=1, maximum=MAX_POINTS)
        self.leaf_size.setKeyboardTracking(False)
        self.leaf_size.setToolTip("The most points in a leaf; 1 is the textbook tree. A change rebuilds by medians")
        self.leaf_size.valueChanged.connect(lambda size: self.rebuild("median", leaf_size=size))
        self.balance = QCheckBox("Balance automatically")
        self.balance.setToolTip("Rebuild a subtree when an edit makes a path too deep")
        self.balance.clicked.connect(self._set_balance)
        form = form_layout()
        form.addRow("Split", self.split)
        form.addRow("Leaf size", self.leaf_size)
        form.addRow("", self.balance)
        self.body.addLayout(form)
        self.by_medians: QPushButton = window.commands.push_button("rebuild")
        self.by_insertion: QPushButton = window.commands.push_button("rebuild_by_insertion")
        self.body.addWidget(self.by_medians)
        self.body.addWidget(self.by_insertion)
        self.body.addWidget(_conventions(), stretch=1)
        self.follow(self.session.data_changed)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.main.docks.reveal_once("diagram")

    def refresh(self) -> None:
        options = self.session.data.tree.options
        self.split.setCurrentIndex(self.split.findData(options.split))
        self.balance.setChecked(options.balance)
        with QSignalBlocker(self.leaf_size):
            self.leaf_size.setValue(options.leaf_size)

    def rebuild(self, order: str, **options: Any) -> None:
        size = len(self.session.data)
        # Inserting sorted points one by one takes quadratic time.
        work = size if order == "median" else size * size // 20
        if not self.session.edit(lambda dataset: dataset.rebuild(order, **options), "Rebuilding the tree", work):
            self.refresh()

    def _set_split(self, split: str) -> None:
        if split != self.session.data.tree.options.split:
            self.rebuild("median", split=split)

    def _set_balance(self, balance: bool) -> None:
        self.session.edit(lambda dataset: dataset.set_balance(balance))
        self.refresh()


def _conventions() -> QScrollArea:
    sheet = QWidget()
    column = QVBoxLayout(sheet)
    column.setContentsMargins(0, 4, 2, 0)
    column.setSpacing(1)
    column.addWidget(label("Courses differ. The conventions here:", "muted", wrap=True))
    for title, text in CONVENTIONS.items():
        column.addSpacing(6)
        column.addWidget(label(title, "heading"))
        column.addWidget(label(text, wrap=True))
    column.addStretch(1)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(sheet)
    return area
