"""The view as a picture with a legend: PNG, SVG or the clipboard."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter

from kdgui.dataset.dataset import Dataset
from kdgui.errors import BadArgumentError
from kdgui.gui import dialogs
from kdgui.gui.axes import MARGINS
from kdgui.gui.drawing import Row, draw_marker
from kdgui.gui.layers import LAYERS
from kdgui.gui.layers.regions import RegionsLayer
from kdgui.gui.pictures import KINDS, Painting, ensure_application, paint_image, write_picture
from kdgui.gui.scene import Scene
from kdgui.gui.session import Session
from kdgui.gui.theme import DARK, LIGHT
from kdgui.gui.verdict import usable_k
from kdgui.render.plane import Axes

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

LEGEND_WIDTH = 180
LEGEND_ROW = 21
TOP_MARGIN = 10
SHARPNESS = 2.0  # Device pixels to a pixel, in pictures taken from the window.
LEAST_SIZE, MOST_SIDE = (400, 200), 10_000


def render_to_file(
    data: Dataset,
    path: Path | str,
    size: tuple[int, int] = (1000, 700),
    axes: Axes = (0, 1),
    layers: Collection[str] = ("points", "splits", "regions"),
    dark: bool = False,
) -> None:
    """Draw a dataset into a .png or .svg file. `layers` may also hold "shading". It needs no display."""
    switches = [layer.name for layer in LAYERS if layer.title]
    if unknown := set(layers) - {*switches, "shading"}:
        raise BadArgumentError(f"There is no layer {min(unknown)!r}; choose from {', '.join(switches)}, shading.")
    if size[0] < LEAST_SIZE[0] or size[1] < LEAST_SIZE[1] or max(size) > MOST_SIDE:
        raise BadArgumentError(
            f"A picture's size must be from {LEAST_SIZE[0]}x{LEAST_SIZE[1]} to {MOST_SIDE}x{MOST_SIDE}."
        )
    dim = len(data.features)
    axes = (0, None) if dim == 1 else axes
    if axes[0] == axes[1] or not all(axis is None or 0 <= axis < dim for axis in axes):
        raise BadArgumentError(f"The axes must be two different features out of {dim}.")

    ensure_application()
    session = Session(data)
    session.set_theme(DARK if dark else LIGHT)
    session.set_display(layers={name: name in layers for name in switches}, shading="shading" in layers)
    plot = QSize(size[0] - LEGEND_WIDTH, size[1] - TOP_MARGIN).shrunkBy(MARGINS)
    session.view.resize(plot.width(), plot.height())
    session.view.set_axes(axes)
    write_picture(Path(path), *_painting(Scene(session), ratio=1.0))


def export_view(window: "MainWindow") -> None:
    path = dialogs.choose_file_to_save(window, "Export View", window.document.stem, KINDS)
    if path:

        def write() -> None:
            write_picture(path, *_painting(window.canvas.scene, SHARPNESS), SHARPNESS)
            window.session.said.emit(f"Exported {path.name}.")

        _once_regions_are_ready(window, write)


def copy_view(window: "MainWindow") -> None:
    def copy() -> None:
        image = paint_image(*_painting(window.canvas.scene, SHARPNESS), SHARPNESS)
        QGuiApplication.clipboard().setImage(image)
        window.session.said.emit("Copied the view.")

    _once_regions_are_ready(window, copy)


def _once_regions_are_ready(window: "MainWindow", then: Callable[[], None]) -> None:
    """The regions are the only slow part of a picture, so they alone are computed in the background."""
    scene = window.canvas.scene
    scene.layer(RegionsLayer).prepare_export(lambda: scene.frame(SHARPNESS), lambda: window.session.attempt(then))


def _painting(scene: Scene, ratio: float) -> tuple[QSize, Painting]:
    frame = scene.frame(ratio, exporting=True)
    canvas = QSize(frame.viewport.width, frame.viewport.height).grownBy(MARGINS)
    size = canvas + QSize(LEGEND_WIDTH, TOP_MARGIN)

    def paint(painter: QPainter) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), QColor(frame.theme.canvas))
        painter.translate(0, TOP_MARGIN)
        scene.paint_backdrop(painter, frame)
        scene.paint_overlays(painter, frame)
        _paint_legend(painter, scene.session, QRectF(canvas.width() + 4, 0, LEGEND_WIDTH - 12, canvas.height()))

    return size, paint


def _paint_legend(painter: QPainter, session: Session, box: QRectF) -> None:
    data, settings = session.data, session.data.settings
    metric = f"Minkowski, p = {settings.p:g}" if settings.metric == "minkowski" else settings.metric.title()
    notes = ["", f"k = {usable_k(data):,}", metric, f"Weights: {settings.weights}", f"Scale: {settings.scale}"]
    room = max(int(box.height() // LEGEND_ROW) - len(notes) - 2, 0)
    rows: list[Row] = [(None, data.label_name), *((entry, entry.name) for entry in data.label_classes[:room])]
    if len(data.label_classes) > room:
        rows.append((None, f"and {len(data.label_classes) - room:,} more"))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for number, (entry, text) in enumerate(rows + [(None, note) for note in notes]):
        line = QRectF(box.left(), box.top() + number * LEGEND_ROW, box.width(), LEGEND_ROW)
        if entry:
            draw_marker(painter, QPointF(line.left() + 6, line.center().y()), entry, 5)
            line.setLeft(line.left() + 19)
        painter.setPen(QColor(session.theme.text if entry else session.theme.muted))
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(line.width()))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
