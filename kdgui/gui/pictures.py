"""Writes anything that can be painted to a PNG or SVG file, with or without a display."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from kdgui.errors import BadArgumentError
from kdgui.gui.drawing import blank_image
from kdgui.tables.atomic import replacing

KINDS = {"png": "PNG image", "svg": "SVG drawing"}

Painting = Callable[[QPainter], None]


def ensure_application() -> None:
    """Fonts need an application. Where there is none yet, start one that needs no display."""
    if QApplication.instance() is None:
        QApplication(["kdgui", "-platform", "offscreen"])


def paint_image(size: QSize, paint: Painting, ratio: float = 1.0) -> QImage:
    image = blank_image(size.width(), size.height(), ratio)
    with QPainter(image) as painter:
        paint(painter)
    return image


def write_picture(path: Path, size: QSize, paint: Painting, ratio: float = 1.0) -> None:
    """The suffix chooses the format. A failure leaves any earlier file as it was."""
    kind, buffer = path.suffix.lower().removeprefix("."), QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if kind == "png":
        paint_image(size, paint, ratio).save(buffer, "PNG")  # type: ignore[call-overload]
    elif kind == "svg":
        _paint_svg(buffer, size, paint)
    else:
        raise BadArgumentError(f"A picture's name must end in .png or .svg; got {path.name}.")
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.data().data())


def _paint_svg(buffer: QBuffer, size: QSize, paint: Painting) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The first version that can clip.
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))
    generator.setTitle("kdgui")
    generator.setDescription("")
    with QPainter(generator) as painter:
        paint(painter)
