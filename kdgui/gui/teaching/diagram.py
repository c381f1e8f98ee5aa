"""The tree diagram as a widget: it scrolls, folds, and follows the selected node and the current step."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip, QWidget

from kdgui.dataset.dataset import Dataset
from kdgui.explain.layout import Place, lay_out
from kdgui.explain.words import describe
from kdgui.gui.session import Session
from kdgui.gui.teaching.drawing import Drawing
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.widgets import ARROWS, plain_tip
from kdgui.index.node import Node

SCROLL_STEP = 24
SIGHT_MARGIN = 22
TOGGLES = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Diagram(QAbstractScrollArea):
    def __init__(self, session: Session, stepper: Stepper) -> None:
        super().__init__()
        self._session, self._stepper = session, stepper
        self.data: Dataset | None = None
        self.drawing: Drawing | None = None
        self._focus: Node | None = None
        self._unfolded: dict[int, bool] = {}
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setCornerWidget(QWidget())
        self.setAccessibleName("Tree diagram")
        self.viewport().setMouseTracking(True)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(SCROLL_STEP)

    @property
    def places(self) -> list[Place]:
        return self.drawing.places if self.drawing else []

    def show_tree(self, data: Dataset, focus: Node | None) -> None:
        """Lay the tree out with the path to `focus` open, and scroll there."""
        is_new = self.data is None or data.tree.version is not self.data.tree.version
        if is_new:
            self._unfolded = {}
        self.data, self._focus = data, focus
        self._lay_out()
        if self.places and (focus or is_new):
            self._scroll_to(self.place_of(focus) or self.places[0], centered=is_new)

    def place_of(self, node: Node | None) -> Place | None:
        return next((place for place in self.places if place.node == node), None)

    def position_of(self, place: Place) -> QPointF:
        assert self.drawing is not None
        return self.drawing.box_of(place).center() - self._offset

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self._session.theme.canvas))
            if self.drawing:
                painter.translate(-self._offset)
                self.drawing.paint(painter, QRectF(event.rect()).translated(self._offset))
            else:
                painter.setPen(QColor(self._session.theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "The tree grows here as you place points.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        if self.places:
            self._scroll_to(self.place_of(self._focus) or self.places[0], centered=self._focus is None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        self._session.hover_node(place.node if place else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.drawing is None or event.button() != Qt.MouseButton.LeftButton:
            return
        at, top = event.position() + self._offset, self.places[0]
        unfolding = next(
            (each for each in self.places if each.folded and self.drawing.badge_of(each).contains(at)), None
        )
        if top.node.parent and self.drawing.badge_of(top, above=True).contains(at):
            self._session.select_node(top.node.parent)
        elif unfolding:
            self._toggle(unfolding)
        else:
            self._choose(self._place_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if place := self._place_at(event.position()):
            self._toggle(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        node = self._session.selected_node
        if event.key() in ARROWS and self.places:
            right, down = ARROWS[event.key()]
            if node is None:
                self._choose(self.places[0])
            elif down:
                self._session.select_node((node.parent if down < 0 else node.left or node.right) or node)
            else:
                self._session.select_node((node.left if right < 0 else node.right) or node)
        elif event.key() in TOGGLES and (place := self.place_of(node)):
            self._toggle(place)
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._session.hover_node(None)
        elif isinstance(event, QHelpEvent) and self.data is not None:
            place = self._place_at(QPointF(event.pos()))
            tip = plain_tip(describe(self.data, place.node)).replace("\n", "<br>") if place else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    @property
    def _offset(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _place_at(self, position: QPointF) -> Place | None:
        at, drawing = position + self._offset, self.drawing
        return next((place for place in self.places if drawing and drawing.box_of(place).contains(at)), None)

    def _choose(self, place: Place | None) -> None:
        if place:  # What is open stays open, so that nothing moves from under the mouse.
            self._unfolded |= {each.node.index: True for each in self.places if each.below}
        self._session.select_node(place.node if place else None)

    def _toggle(self, place: Place) -> None:
        self._choose(place)
        self._unfolded[place.node.index], self._focus = place.folded, place.node
        self._lay_out()
        if shown := self.place_of(place.node):
            self._scroll_to(shown.below[0] if shown.below else shown)

    def _lay_out(self) -> None:
        self.drawing = None
        if self.data is not None and (root := self.data.tree.root):
            places = lay_out(root, self._focus, self._unfolded)
            self.drawing = Drawing(self._session, self._stepper, self.data, places, self.font())
        self._fit()

    def _fit(self) -> None:
        room = size = self.viewport().size()
        if self.drawing:
            self.drawing.fit(room)
            size = self.drawing.size
        self.horizontalScrollBar().setRange(0, max(size.width() - room.width(), 0))
        self.horizontalScrollBar().setPageStep(room.width())
        self.verticalScrollBar().setRange(0, max(size.height() - room.height(), 0))
        self.verticalScrollBar().setPageStep(room.height())
        self.viewport().update()

    def _scroll_to(self, place: Place, centered: bool = False) -> None:
        assert self.drawing is not None
        box = self.drawing.box_of(place).adjusted(-SIGHT_MARGIN, -SIGHT_MARGIN, SIGHT_MARGIN, SIGHT_MARGIN)
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        for bar, start, stop in ((across, box.left(), box.right()), (down, box.top(), box.bottom())):
            nearest = min(max(bar.value(), stop - bar.pageStep()), start)
            # A node that was off to one side comes to the middle, where its relatives are in sight too.
            to_middle = centered or (bar is across and nearest != bar.value())
            bar.setValue(round((start + stop - bar.pageStep()) / 2 if to_middle else nearest))
