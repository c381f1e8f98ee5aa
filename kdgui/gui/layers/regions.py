"""Decision regions, computed in the background.

Each change first asks for a draft, coarse enough to keep up with a drag, and then for every device pixel.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QPainter

from kdgui.dataset.dataset import Dataset
from kdgui.gui.drawing import as_image
from kdgui.gui.layers.base import Frame, Layer
from kdgui.gui.session import Session
from kdgui.gui.verdict import usable_k
from kdgui.limits import MAX_COORDINATE
from kdgui.render.colors import Pixels, region_pixels
from kdgui.render.plane import Plane
from kdgui.render.viewport import Viewport

JOB_TITLE = "Drawing regions"
DRAFT_SECONDS = 0.03
COARSEST_DRAFT = 16
MOST_MAGNIFICATION = 200  # An old picture stretched further than this tells nothing.


@dataclass(frozen=True)
class Request:
    data: Dataset = field(compare=False)
    state: int  # The identity of the data's state, which `data` keeps alive.
    viewport: Viewport
    plane: Plane
    ratio: float
    shading: bool

    @classmethod
    def of(cls, session: Session, frame: Frame) -> "Request":
        data = session.data
        return cls(data, id(data.state), frame.viewport, frame.plane, frame.ratio, session.display.shading)

    @property
    def has_answer(self) -> bool:
        corners = (*self.viewport.low, *self.viewport.high)
        return len(self.data) > 0 and max(map(abs, corners)) <= MAX_COORDINATE


@dataclass(frozen=True)
class Picture:
    request: Request
    cell: int  # The side of a cell in device pixels; 1 is exact.
    pixels: Pixels
    seconds: float


def compute(request: Request, cell: int) -> Picture:
    started, data, viewport = time.perf_counter(), request.data, request.viewport
    shape = (math.ceil(viewport.height * request.ratio / cell), math.ceil(viewport.width * request.ratio / cell))
    options = {"axes": request.plane.axes, "through": request.plane.through, "k": usable_k(data)}
    if request.shading:
        grid, shares = data.shaded_regions(viewport.low, viewport.high, shape, **options)
    else:
        grid, shares = data.regions(viewport.low, viewport.high, shape, **options), None
    pixels = region_pixels(grid, shares, [entry.color for entry in data.label_classes], borders=cell <= 2)
    return Picture(request, cell, pixels, time.perf_counter() - started)


class RegionsLayer(Layer):
    name = "regions"
    title = "Regions"
    tip = "Tint each place by the class that a probe there would get"
    shortcut = "Ctrl+1"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture: Picture | None = None
        self._wanted: Request | None = None
        self._draft_cell = 4
        # Started once the frame is on screen, so that the job does not compete with the painting.
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._ask)
        session.regions_loaded.connect(self.changed)
        session.jobs.abandoned.connect(self._drop_stale_picture)
        session.replaced.connect(self._forget)
        session.display_changed.connect(self._stop_if_hidden)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        request = Request.of(self.session, frame)
        if not request.has_answer:
            self._forget()
            return
        if frame.exporting:
            if not self._is_exact(request):
                self.picture = compute(request, cell=1)
        elif request != self._wanted and self.session.regions_ready:
            self._wanted = request
            self._asking.start()
        if self.picture and self.picture.request.plane.axes == frame.plane.axes:
            # Until the new picture arrives, the last one is stretched to where its data now lies.
            then = self.picture.request.viewport
            (left, bottom), (right, top) = frame.viewport.to_pixels([then.low, then.high]).tolist()
            if max(map(abs, (left, bottom, right, top))) < MOST_MAGNIFICATION * frame.viewport.width:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.drawImage(QRectF(QPointF(left, top), QPointF(right, bottom)), as_image(self.picture.pixels))

    def prepare_export(self, current_frame: Callable[[], Frame], then: Callable[[], object]) -> None:
        """Call `then` at a moment when painting `current_frame()` for export has no regions left to compute."""
        request = Request.of(self.session, current_frame())
        if not request.has_answer or not self.is_shown(self.session) or self._is_exact(request):
            then()
            return

        def try_again(picture: Picture) -> None:
            if request == Request.of(self.session, current_frame()):
                self.picture = picture
            self.prepare_export(current_frame, then)

        self.session.jobs.start("picture", lambda: compute(request, cell=1), try_again, title="Drawing the picture")

    def _is_exact(self, request: Request) -> bool:
        return self.picture is not None and self.picture.cell == 1 and self.picture.request == request

    def _ask(self) -> None:
        request, cell, jobs = self._wanted, self._draft_cell, self.session.jobs
        if request:
            jobs.cancel("regions")
            jobs.start("draft", lambda: compute(request, cell), self._show_draft, title=JOB_TITLE, let_finish=True)

    def _show_draft(self, draft: Picture) -> None:
        suitable = math.ceil(draft.cell * math.sqrt(draft.seconds / DRAFT_SECONDS))
        self._draft_cell = min(max(suitable, 1), COARSEST_DRAFT)
        self._show(draft)
        if draft.cell > 1 and draft.request is self._wanted:
            self.session.jobs.start("regions", lambda: compute(draft.request, 1), self._show, title=JOB_TITLE)

    def _show(self, picture: Picture) -> None:
        self.picture = picture
        self.changed.emit()

    def _drop_stale_picture(self, job: str) -> None:
        if job == "draft" and self.picture and self.picture.request != self._wanted:
            self.picture = None
            self.changed.emit()

    def _stop_if_hidden(self) -> None:
        if not self.is_shown(self.session):
            self._forget()

    def _forget(self) -> None:
        self.picture = self._wanted = None
        self._draft_cell = 4 if len(self.session.data.features) <= 3 else COARSEST_DRAFT
        self.session.jobs.cancel("draft")
        self.session.jobs.cancel("regions")
