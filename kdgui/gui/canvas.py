"""The widget that paints the scene and hands the mouse to the current tool."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from kdgui.gui import icons
from kdgui.gui.axes import MARGINS
from kdgui.gui.hover import paint_hover
from kdgui.gui.keyboard import Crosshairs
from kdgui.gui.layers.points import PointsLayer
from kdgui.gui.scene import Scene, in_plot
from kdgui.gui.session import Session
from kdgui.gui.tools import TOOLS
from kdgui.gui.tools.base import Pointer, point_under
from kdgui.index.layout import Floats
from kdgui.render.culling import Found

ZOOM_PER_NOTCH = 1.25
WHEEL_NOTCH = 120
ORIGIN = QPointF(MARGINS.left(), MARGINS.top())


class Canvas(QWidget):
    tool_changed = Signal()
    pointer_moved = Signal()
    painted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.scene = Scene(session)
        self.tools = {kind.name: kind(session) for kind in TOOLS}
        self.tool = self.tools[TOOLS[0].name]
        self.crosshairs = Crosshairs(session)
        self.pointer: Pointer | None = None
        self.hovered: Found | None = None
        self._pressed = False
        self._pan_from: Floats | None = None
        self._backdrop = QImage()
        self._backdrop_is_stale = True

        self.setMinimumSize(320, 200)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Canvas")
        self._show_cursor()
        for signal in (session.data_changed, session.view.changed, session.display_changed, session.theme_changed):
            signal.connect(self._invalidate)
        for layer in self.scene.layers.values():
            layer.changed.connect(self.update if layer.overlay else self._repaint_backdrop)
        for tool in self.tools.values():
            tool.changed.connect(self.update)
        session.class_changed.connect(self.update)
        session.replacing.connect(self.finish_stroke)
        session.replacing.connect(lambda: self.crosshairs.hide())
        session.replacing.connect(self._forget_pointer)  # It has the old dataset's features.
        session.locking.connect(self.finish_stroke)

    def set_tool(self, name: str) -> None:
        self.finish_stroke()
        if name != self.tool.name:
            self.tool.put_away()
        self.tool = self.tools[name]
        self._show_cursor()
        self.setFocus()
        self.update()
        self.tool_changed.emit()

    def finish_stroke(self) -> None:
        """Act as if the button had been released, so that nothing else happens in the middle of an undo step."""
        if self._pressed:
            self._pressed = False
            self.tool.release()
            self.update()

    def position_of(self, point: Floats) -> QPointF:
        """Where in this widget a point is drawn."""
        return QPointF(*self.scene.frame(1).pixels_of(point)) + ORIGIN

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.scene.frame(self.devicePixelRatioF())
        if self._backdrop.size() != self.size() * frame.ratio or self._backdrop.devicePixelRatio() != frame.ratio:
            self._backdrop = QImage(self.size() * frame.ratio, QImage.Format.Format_RGB32)
            self._backdrop.setDevicePixelRatio(frame.ratio)
            self._backdrop_is_stale = True
        if self._backdrop_is_stale:
            self._backdrop_is_stale = False
            with QPainter(self._backdrop) as painter:
                painter.setFont(self.font())
                self.scene.paint_backdrop(painter, frame)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._backdrop)
            self.scene.paint_overlays(painter, frame)
            with in_plot(painter, frame):
                self.tool.paint(painter, frame, self.pointer)
                self.crosshairs.paint(painter, frame, self.tool)
                if self.hovered:
                    paint_hover(painter, frame, self.session, self.hovered)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        plot = self.rect().marginsRemoved(MARGINS)
        self.session.view.resize(plot.width(), plot.height())

    def _invalidate(self) -> None:
        self.hovered = None
        self._repaint_backdrop()

    def _repaint_backdrop(self) -> None:
        self._backdrop_is_stale = True
        self.update()

    def _show_cursor(self) -> None:
        shape = self.tool.cursor
        self.setCursor(icons.cursor(shape, self.devicePixelRatioF()) if isinstance(shape, str) else shape)

    # Mouse and keys

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._track(event)
        if self._pressed or self._pan_from is not None:
            return
        if event.button() != Qt.MouseButton.LeftButton:
            self._pan_from = pointer.pixel
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif self.pointer:
            self._pressed = True
            self.tool.press(pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._track(event)
        if self._pan_from is not None:
            self.session.view.pan(*(pointer.pixel - self._pan_from))
            self._pan_from = pointer.pixel
        elif self._pressed:
            self.tool.drag(pointer)
        elif self.pointer and self.tool.names_hovered_point and PointsLayer.is_shown(self.session):
            self.hovered = point_under(self.session, pointer.pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.finish_stroke()
        else:
            self._pan_from = None
            self._show_cursor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
            return True
        if event.type() == QEvent.Type.ShortcutOverride and self._pressed and _is_escape(event):
            event.accept()  # During a stroke, Escape is the stroke's and not the menu's.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._pressed and _is_escape(event):
            self._pressed = False
            self.tool.cancel()
        elif self._pressed or not (self.tool.key(event) or self.crosshairs.key(event, self.tool)):
            super().keyPressEvent(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._forget_pointer()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # Whatever took the focus will take the button's release too.
        self.finish_stroke()
        self._pan_from = None
        self._show_cursor()

    def _track(self, event: QMouseEvent) -> Pointer:
        pixel = _pixel_at(event.position())
        pointer = Pointer(pixel, self.session.view.pointed_at(pixel), event.modifiers())
        self.crosshairs.hide()
        self.pointer = pointer if self.session.view.viewport.contains(pixel) else None
        self.hovered = None
        self.update()
        self.pointer_moved.emit()
        return pointer

    def _forget_pointer(self) -> None:
        self.pointer = self.hovered = None
        self.update()
        self.pointer_moved.emit()

    def _zoom(self, factor: float, position: QPointF) -> None:
        if not self._pressed and factor > 0:
            self.session.view.zoom(factor, _pixel_at(position))


def _pixel_at(position: QPointF) -> Floats:
    return np.array((position - ORIGIN).toTuple())


def _is_escape(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
