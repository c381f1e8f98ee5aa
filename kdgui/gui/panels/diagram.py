"""The tree as a diagram, linked both ways with the cells on the canvas."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHideEvent, QPainter
from PySide6.QtWidgets import QHBoxLayout, QToolButton

from kdgui.dataset.dataset import Dataset
from kdgui.explain.layout import Place
from kdgui.explain.outline import outline
from kdgui.explain.words import is_bucket
from kdgui.gui import dialogs
from kdgui.gui.layers.cells import CellsLayer
from kdgui.gui.panels.base import BOTTOM, Panel
from kdgui.gui.pictures import write_picture
from kdgui.gui.teaching.clipboard import copy_lines
from kdgui.gui.teaching.diagram import Diagram
from kdgui.gui.teaching.drawing import Drawing
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.widgets import ElidedLabel
from kdgui.index.layout import TAG_BITS, Floats
from kdgui.index.node import Node
from kdgui.render.ticks import count_text
from kdgui.tables.atomic import replacing

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

KINDS = {"svg": "SVG drawing", "png": "PNG image", "txt": "Indented text"}
SHARPNESS = 2.0
FINDING = "node of the selection"


class DiagramPanel(Panel):
    name = "diagram"
    title = "Diagram"
    tip = "Show the tree as a diagram under the canvas"
    shortcut = "D"
    icon = "diagram"
    area = BOTTOM
    shown_at_first = False

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        session, self._canvas = self.session, window.canvas
        self.stepper = Stepper.of(self.session)
        self.diagram = Diagram(session, self.stepper)
        self.summary = ElidedLabel(role="muted")
        self._selected: Node | None = None
        self.copy = _button("Copy as Text", "Copy the whole tree as indented text")
        self.export = _button("Export…", "Save the diagram as SVG or PNG, or the whole tree as indented text")
        close = _button("✕", "Hide the diagram (D)")
        self.copy.clicked.connect(
            lambda: copy_lines(session, outline(self.stepper.data), len(self.stepper.data), "the tree")
        )
        self.export.clicked.connect(self._export)
        close.clicked.connect(lambda: window.commands.actions["panel_diagram"].trigger())

        header = QHBoxLayout()
        header.setContentsMargins(10, 1, 4, 1)
        header.addWidget(self.summary, stretch=1)
        for button in (self.copy, self.export, close):
            header.addWidget(button)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addLayout(header)
        self.body.addWidget(self.diagram)
        self.follow(session.data_changed, self.stepper.moved)
        session.node_changed.connect(self._follow_nodes)
        session.selection_changed.connect(self._follow_selection)
        session.theme_changed.connect(self.diagram.viewport().update)
        session.view.plane_changed.connect(self.diagram.viewport().update)
        self._canvas.pointer_moved.connect(
            self._follow_pointer, Qt.ConnectionType.QueuedConnection
        )  # Once it has picked.

    def sizeHint(self) -> QSize:
        return QSize(600, 240)

    def hideEvent(self, event: QHideEvent) -> None:
        self._drop_nodes()

    def refresh(self) -> None:
        data, before = self.stepper.data, self.diagram.data
        if before is None or data.tree.version is not before.tree.version:
            self._drop_nodes()
            self._show_size(data)
        self.diagram.show_tree(data, self.stepper.moment.node or self.session.selected_node)
        for button in (self.copy, self.export):
            button.setEnabled(len(data) > 0)

    def _drop_nodes(self) -> None:
        self.session.jobs.cancel(FINDING)
        self.session.hover_node(None)
        self.session.select_node(None)

    def _show_size(self, data: Dataset) -> None:
        def show(nodes: int | None) -> None:
            if data.tree.version is self.stepper.data.tree.version:
                counted = "" if nodes is None else f" in {count_text(nodes, 'node')}"
                self.summary.setText(f"Tree of {count_text(len(data), 'point')}{counted}, depth {data.tree.depth:,}")

        show(None)
        self.session.compute("node count", "Counting nodes", lambda: data.tree.node_count, show)

    def _follow_nodes(self) -> None:
        before, self._selected = self._selected, self.session.selected_node
        if self.isVisible() and self._selected not in (None, before):
            self.diagram.show_tree(self.stepper.data, self._selected)
        self.diagram.viewport().update()

    def _follow_selection(self) -> None:
        self.session.jobs.cancel(FINDING)
        if self.isVisible() and len(self.session.selection) == 1:
            tree, point = self.stepper.data.tree, int(self.session.selection[0])

            def select(node: Node) -> None:
                if tree.version is self.stepper.data.tree.version:
                    self.session.select_node(node)

            self.session.jobs.start(FINDING, lambda: tree.node_of(point), select)

    def _follow_pointer(self) -> None:
        """Hover the node of the point under the mouse or, between walkthroughs, the smallest cell on show there."""
        if not self.isVisible() or not self.diagram.places:
            return
        pointer, found, place = self._canvas.pointer, self._canvas.hovered, None
        if found:
            place = self._deepest_place(found.points[0], int(found.ids[0]))
        elif pointer and self.stepper.walkthrough is None and self._canvas.tool.names_hovered_point:
            place = self._deepest_place(pointer.point, self.stepper.data.next_id)
        self.session.hover_node(place.node if place else None)

    def _deepest_place(self, point: Floats, point_id: int) -> Place | None:
        place, plane = self.diagram.places[0], self.session.view.plane
        cell = self._canvas.scene.layer(CellsLayer).cells.of(place.node, self.stepper.data.tree.version, plane)
        flat = plane.project(point)
        if np.any(flat < cell.low) or np.any(flat > cell.high):
            return None
        while not is_bucket(place.node) and place.node.ids[0] != point_id:
            child = place.node.toward(point, point_id << TAG_BITS)
            if (below := next((each for each in place.below if each.node == child), None)) is None:
                break
            place = below
        return place

    def _export(self) -> None:
        path = dialogs.choose_file_to_save(self, "Export Tree", f"{self.main.document.stem} tree", KINDS)
        if path is None:
            return
        session, data = self.session, self.stepper.data

        def say(_: object = None) -> None:
            session.said.emit(f"Exported {path.name}.")

        if path.suffix.lower() == ".txt":
            title = f"Exporting {path.name}"
            session.jobs.start(
                f"write {path}", lambda: _write_lines(path, outline(data)), say, title=title, essential=True
            )
        elif session.attempt(lambda: self._write_picture(path)):
            say()

    def _write_picture(self, path: Path) -> None:
        drawing = Drawing(self.session, self.stepper, self.stepper.data, self.diagram.places, self.font())
        drawing.fit(QSize(0, 10**6))  # No wider than it must be, and as tall as looks well.
        page = QRectF(QRect(QPoint(), drawing.size))

        def paint(painter: QPainter) -> None:
            painter.fillRect(page, QColor(self.session.theme.canvas))
            drawing.paint(painter, page)

        write_picture(path, drawing.size, paint, SHARPNESS)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def _button(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    return button
