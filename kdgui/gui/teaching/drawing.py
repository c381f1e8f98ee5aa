"""Paints a tree diagram, for the panel and for export."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from kdgui.dataset.dataset import Dataset
from kdgui.explain.layout import Place
from kdgui.explain.walkthrough import Standing
from kdgui.explain.words import is_bucket, listed, short_text, title_of
from kdgui.gui.drawing import draw_marker, pen
from kdgui.gui.session import Session
from kdgui.gui.teaching.stepper import Stepper
from kdgui.gui.theme import GLOW, translucent
from kdgui.index.node import Node
from kdgui.render.ticks import count_text

MARGIN = 8
GAP = 7
LEAST_WIDTH, MOST_WIDTH = 66, 150
LEAST_DROP, MOST_DROP = 12, 34
BADGE_HEIGHT = 14
MOST_COORDINATES = 3
FADED = 0.38
ALIGN = Qt.AlignmentFlag


class Drawing:
    """The geometry and the look of some laid-out nodes. It spreads out to fill `room`, and outgrows it if it must."""

    def __init__(self, session: Session, stepper: Stepper, data: Dataset, places: list[Place], font: QFont) -> None:
        self._session, self._stepper, self._data, self.places = session, stepper, data, places
        self._small, self._bold = QFont(font), QFont(font)
        self._small.setPointSizeF(0.88 * font.pointSizeF())
        self._bold.setBold(True)
        self._classes = {entry.tag: entry for entry in data.label_classes}
        self._texts = {place: self._texts_of(place.node) for place in places}
        small, bold = QFontMetrics(self._small), QFontMetrics(self._bold)
        widest = max(
            max(bold.horizontalAdvance(title) + small.horizontalAdvance(axis) + 34, small.horizontalAdvance(below) + 10)
            for title, axis, below in self._texts.values()
        )
        self._width, self._height = min(max(widest, LEAST_WIDTH), MOST_WIDTH), bold.height() + small.height() + 4
        self._first_column = min(place.column for place in places)
        self._columns = max(place.column for place in places) - self._first_column
        self._levels = max(place.level for place in places)
        self._head = MARGIN + (BADGE_HEIGHT if places[0].node.parent else 0)
        self._foot = MARGIN + (BADGE_HEIGHT - 4 if any(place.folded for place in places) else 0)
        self.fit(QSize(0, 0))

    def fit(self, room: QSize) -> None:
        spare_width = room.width() - 2 * MARGIN - self._width
        spare_height = room.height() - self._head - self._foot - self._height
        self._across = min(max(spare_width / max(self._columns, 1), self._width + GAP), 1.8 * self._width)
        self._down = min(max(spare_height / max(self._levels, 1), self._height + LEAST_DROP), self._height + MOST_DROP)
        width = self._columns * self._across + self._width + 2 * MARGIN
        height = self._levels * self._down + self._height + self._head + self._foot
        self.size = QSize(round(width), round(height))
        self._left = MARGIN + max(room.width() - width, 0) / 2

    def box_of(self, place: Place) -> QRectF:
        left = self._left + (place.column - self._first_column) * self._across
        return QRectF(round(left) + 0.5, round(self._head + place.level * self._down) + 0.5, self._width, self._height)

    def badge_of(self, place: Place, above: bool = False) -> QRectF:
        """Below a folded node, or above a top node that has ancestors."""
        box, width = self.box_of(place), QFontMetrics(self._small).horizontalAdvance(_badge_text(place, above)) + 12
        top = box.top() - BADGE_HEIGHT - 2 if above else box.bottom() - 1
        return QRectF(box.center().x() - width / 2, top, width, BADGE_HEIGHT)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        standings, reach = self.standings(), area.adjusted(-MOST_WIDTH, -BADGE_HEIGHT, MOST_WIDTH, BADGE_HEIGHT)
        for place in self.places[1:]:
            self._paint_edge(painter, place, standings)
        for place in self.places:
            if reach.intersects(self.box_of(place)):
                self._paint_node(painter, place, standings[place])
        if self.places[0].node.parent:
            self._paint_badge(painter, self.places[0], above=True)

    def standings(self) -> dict[Place, Standing]:
        walkthrough, standings = self._stepper.walkthrough, {}
        for place in self.places:
            standings[place] = walkthrough.standing(place.node, self._stepper.step) if walkthrough else Standing.WAITING
            if place.above and standings[place.above] is Standing.SKIPPED:
                standings[place] = Standing.SKIPPED
        return standings

    def _is_unbuilt(self, standing: Standing) -> bool:
        return self._stepper.walkthrough is not None and self._stepper.mode == "build" and standing is Standing.WAITING

    def _paint_edge(self, painter: QPainter, place: Place, standings: dict[Place, Standing]) -> None:
        assert place.above is not None
        theme, standing, upper, lower = (
            self._session.theme,
            standings[place],
            self.box_of(place.above),
            self.box_of(place),
        )
        lean = self._width / 5 if lower.left() > upper.left() else -self._width / 5
        start, end = QPointF(upper.center().x() + lean, upper.bottom()), QPointF(lower.center().x(), lower.top())
        if standing is Standing.REACHED:
            painter.setPen(pen(theme.accent, 2.2))
        elif standing is Standing.SKIPPED or self._is_unbuilt(standing):
            painter.setPen(pen(translucent(theme.muted, 0.5), 1.2, Qt.PenStyle.DashLine))
        else:
            painter.setPen(pen(translucent(theme.muted, 0.75), 1.2))
        painter.drawLine(start, end)
        if standing is Standing.SKIPPED and standings[place.above] is not Standing.SKIPPED:
            painter.setPen(pen(theme.warning, 2))
            for arm in (QPointF(4, 4), QPointF(4, -4)):
                painter.drawLine((start + end) / 2 - arm, (start + end) / 2 + arm)

    def _paint_node(self, painter: QPainter, place: Place, standing: Standing) -> None:
        session, theme, node, box = self._session, self._session.theme, place.node, self.box_of(place)
        if self._is_unbuilt(standing):
            painter.setPen(pen(translucent(theme.muted, 0.5), 1, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(theme.canvas))
            painter.drawRoundedRect(box, 6, 6)
            return
        current, reached = node == self._stepper.moment.node, standing is Standing.REACHED
        painter.setPen(pen(theme.accent if reached else translucent(theme.muted, 0.55)))
        painter.setBrush(QColor(theme.accent_soft if reached and not current else theme.field))
        painter.setOpacity(FADED if standing is Standing.SKIPPED and not current else 1)
        painter.drawRoundedRect(box, 6, 6)
        if current:
            painter.setPen(pen(GLOW, 2.5))
            painter.setBrush(translucent(GLOW, 0.22))
            painter.drawRoundedRect(box, 6, 6)
        self._paint_texts(painter, place, box)
        if place.folded:
            self._paint_badge(painter, place, above=False)
        painter.setOpacity(1)
        if node in (session.selected_node, session.hovered_node):
            painter.setPen(pen(theme.accent, 2.5 if node == session.selected_node else 1.5))
            painter.setBrush(translucent(theme.accent, 0.08))
            painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 8, 8)
        if reached and self._stepper.moment.best:
            self._paint_rank(painter, node, box)

    def _paint_texts(self, painter: QPainter, place: Place, box: QRectF) -> None:
        theme, node, (title, axis, below) = self._session.theme, place.node, self._texts[place]
        upper = QRectF(box.left() + 6, box.top() + 2, box.width() - 13, QFontMetrics(self._bold).height())
        if not is_bucket(node) or node.count == 1:
            draw_marker(painter, QPointF(upper.left() + 4, upper.center().y()), self._classes[node.tags[0]], 3.8)
            upper.setLeft(upper.left() + 13)
        shown = self._session.view.plane.shown
        painter.setFont(self._small)
        painter.setPen(QColor(theme.axis_colors[shown.index(node.axis)] if node.axis in shown else theme.muted))
        for_title = min(QFontMetrics(self._bold).horizontalAdvance(title) + 5, upper.width() / 2)
        upper.setRight(upper.right() - _write(painter, upper.adjusted(for_title, 0, 0, 0), axis, ALIGN.AlignRight))
        painter.setPen(QColor(theme.text))
        _write(
            painter, QRectF(box.left() + 3, upper.bottom(), box.width() - 6, self._height - upper.height() - 4), below
        )
        painter.setFont(self._bold)
        _write(painter, upper, title, ALIGN.AlignLeft if axis or node.count == 1 else ALIGN.AlignHCenter)

    def _paint_badge(self, painter: QPainter, place: Place, above: bool) -> None:
        theme, box = self._session.theme, self.badge_of(place, above)
        painter.setPen(pen(theme.border))
        painter.setBrush(QColor(theme.hover))
        painter.drawRoundedRect(box, BADGE_HEIGHT / 2, BADGE_HEIGHT / 2)
        painter.setFont(self._small)
        painter.setPen(QColor(theme.text))
        _write(painter, box, _badge_text(place, above))

    def _paint_rank(self, painter: QPainter, node: Node, box: QRectF) -> None:
        """The place among the best so far of the node's best point."""
        held = set(node.ids.tolist())
        rank = next((rank for rank, (_, point) in enumerate(self._stepper.moment.best, 1) if point in held), None)
        if rank:
            painter.setFont(self._small)
            width = max(painter.fontMetrics().horizontalAdvance(str(rank)) + 6, 15)
            badge = QRectF(box.left() - width + 7, box.top() - 6, width, 15)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._session.theme.text))
            painter.drawRoundedRect(badge, 7.5, 7.5)
            painter.setPen(QColor(self._session.theme.canvas))
            _write(painter, badge, str(rank))

    def _texts_of(self, node: Node) -> tuple[str, str, str]:
        """The node's title, its split axis, and the line below them."""
        data = self._data
        if is_bucket(node) and node.count > 1:
            names = listed(data.names_of(node.ids), node.count) if node.count <= 4 else ""
            return "Leaf", "", " ".join(names.split()) or count_text(node.count, "point")
        values = node.points[0].tolist()
        if len(values) <= MOST_COORDINATES:
            below = f"({', '.join(map(short_text, values))})"
        else:
            below = "" if node.split is None else f"at {short_text(node.split, 4)}"
        return title_of(data, node), "" if node.axis is None else f"by {data.state.features[node.axis]}", below


def _badge_text(place: Place, above: bool) -> str:
    return f"{count_text(place.node.depth, 'level')} above" if above else f"+{place.node.count - 1:,}"


def _write(painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag = ALIGN.AlignHCenter) -> int:
    """Write one line, shortened to fit, and return its width."""
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    painter.drawText(box, align | ALIGN.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, shown)
    return painter.fontMetrics().horizontalAdvance(shown)
