"""Icons and cursors, drawn from SVG in whatever colour the theme asks for."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QCursor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

RESOURCES = Path(str(files("kdgui.resources")))
ICON_SIZE = 18
CURSOR_SIZE = 32


def icon(name: str, color: str) -> QIcon:
    """The icon `resources/icons/<name>.svg`, with `color` for its currentColor."""
    renderer, result = _renderer(name, color), QIcon()
    for ratio in (1, 2, 3):
        result.addPixmap(_pixmap(renderer, ICON_SIZE, ratio))
    return result


def cursor(name: str, ratio: float) -> QCursor:
    """A cursor whose hot spot is at its centre."""
    return QCursor(_pixmap(_renderer(name, "black"), CURSOR_SIZE, ratio), CURSOR_SIZE // 2, CURSOR_SIZE // 2)


def _renderer(name: str, color: str) -> QSvgRenderer:
    return QSvgRenderer((RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode()))


def _pixmap(renderer: QSvgRenderer, size: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter, QRectF(0, 0, size, size))
    return pixmap
