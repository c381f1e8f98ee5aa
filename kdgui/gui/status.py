"""The status bar: messages, the pointer's place, the tree's size, and the progress of long jobs."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from kdgui.gui.canvas import Canvas
from kdgui.gui.jobs import Job
from kdgui.gui.session import Session
from kdgui.gui.widgets import label
from kdgui.render.ticks import count_text, point_text

MESSAGE_MILLISECONDS = 9_000
POLL_MILLISECONDS = 100
NOTICEABLE_SECONDS = 0.4  # Progress that would only flicker is not shown.


class StatusBar(QStatusBar):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._canvas = session, canvas
        self._job: Job | None = None
        self.notice, self.job_title = label(role="warning"), label()
        self.position, self.summary = label(role="muted"), label(role="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(140)
        self.cancel = QPushButton("Cancel")
        self.cancel.setToolTip("Stop this job")
        self.cancel.setStyleSheet("padding: 1px 8px")
        self.cancel.clicked.connect(lambda: self._job and session.jobs.cancel(self._job.name))
        self.setSizeGripEnabled(False)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self.setContentsMargins(4, 0, 8, 0)
        for widget in (self.notice, self.job_title, self.progress, self.cancel, self.position, self.summary):
            self.addPermanentWidget(widget)
        self.position.setStyleSheet("padding: 0 10px")

        self._poll = QTimer(self, interval=POLL_MILLISECONDS)
        self._poll.timeout.connect(self._show_job)
        session.jobs.changed.connect(self._show_job)
        session.said.connect(lambda text: self.showMessage(text, MESSAGE_MILLISECONDS))
        session.replacing.connect(self.clearMessage)
        session.data_changed.connect(self._show_summary)
        session.selection_changed.connect(self._show_summary)
        canvas.pointer_moved.connect(self._show_position)
        self._show_job()
        self._show_summary()

    def _show_job(self) -> None:
        titled = [job for job in self._session.jobs.running if job.title and not job.cancelled]
        if not titled:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
        self._job = next((job for job in reversed(titled) if time.monotonic() - job.started > NOTICEABLE_SECONDS), None)
        for widget in (self.job_title, self.progress, self.cancel):
            widget.setVisible(self._job is not None)
        if self._job:
            self.job_title.setText(f"{self._job.title}…")
            self.progress.setMaximum(100 if self._job.fraction else 0)
            self.progress.setValue(round(100 * self._job.fraction))

    def _show_summary(self) -> None:
        data, selected = self._session.data, len(self._session.selection)
        parts = [f"{selected:,} selected"] if selected else []
        self.summary.setText("  ·  ".join([*parts, count_text(len(data), "point"), f"depth {data.tree.depth:,}"]))

    def _show_position(self) -> None:
        pointer = self._canvas.pointer
        self.position.setText(point_text(pointer.point[self._session.view.plane.shown]) if pointer else "")
