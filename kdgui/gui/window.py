"""The main window, which only assembles its parts."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from kdgui.gui import dialogs
from kdgui.gui.canvas import Canvas
from kdgui.gui.commands import Commands
from kdgui.gui.docks import Docks
from kdgui.gui.document import Document
from kdgui.gui.menus import CAPTIONED, MENUS, TOOLBAR
from kdgui.gui.session import Session
from kdgui.gui.status import StatusBar
from kdgui.gui.teaching.median_offer import MedianOffer
from kdgui.gui.theme import apply_theme, chosen_theme
from kdgui.gui.tool_strip import ToolStrip

FIRST_SIZE = (1280, 720)


class MainWindow(QMainWindow):
    closed = Signal()  # For good: unsaved work has been saved or given up, and the jobs have ended.

    def __init__(self) -> None:
        super().__init__()
        self.session: Session = Session(parent=self)
        self.canvas: Canvas = Canvas(self.session)
        self.document: Document = Document(self)
        self.commands: Commands = Commands(self, MENUS)
        self.choose_theme(str(QSettings().value("theme", "system")))
        self.status: StatusBar = StatusBar(self.session, self.canvas)
        self._may_close = False

        self.setCentralWidget(central := QWidget())
        middle = QVBoxLayout(central)
        middle.setContentsMargins(0, 0, 0, 0)
        middle.setSpacing(0)
        middle.addWidget(ToolStrip(self.canvas))
        middle.addWidget(MedianOffer(self))
        middle.addWidget(self.canvas, stretch=1)
        self.addToolBar(self.commands.toolbar(TOOLBAR, CAPTIONED))
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.resize(*FIRST_SIZE)
        self.docks: Docks = Docks(self)
        self._restore_layout()
        self._connect()
        self.canvas.setFocus()

    def choose_theme(self, choice: str) -> None:
        self.theme_choice = choice
        QSettings().setValue("theme", choice)
        self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:  # Opened after the drop, so that the file manager does not wait on our dialogs.
            QTimer.singleShot(0, self, lambda: self.document.open(paths[0]))
        else:
            self.session.said.emit("Drop one file at a time.")

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.document.confirm_discard(self.close_now)
        event.setAccepted(self._may_close)
        if self._may_close:
            self._save_layout()
            self.hide()
            self.session.jobs.close()
            self.closed.emit()

    def close_now(self) -> None:
        """Close with no questions asked."""
        self._may_close = True
        self.close()  # Does nothing within closeEvent; closes the window when a save had to finish first.

    def _connect(self) -> None:
        session = self.session
        session.failed.connect(lambda error: dialogs.show_error(self, error))
        self.document.changed.connect(self._show_title)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        for signal in (
            session.data_changed,
            session.verdict_changed,
            session.probe_changed,
            session.selection_changed,
            session.node_changed,
            session.display_changed,
            session.view.plane_changed,
            self.canvas.tool_changed,
        ):
            signal.connect(self.commands.refresh)
        self.commands.menus["Panels"].aboutToShow.connect(self.commands.refresh)
        self.commands.refresh()
        self._show_title()

    def _apply_theme(self) -> None:
        theme = chosen_theme(self.theme_choice)
        apply_theme(self, theme)
        self.session.set_theme(theme)

    def _show_title(self) -> None:
        name = self.document.name.replace("[*]", "[*][*]")  # Qt puts the modified mark at a single one.
        self.setWindowTitle(f"{name}[*] — kdgui")
        self.setWindowModified(self.session.dataset.modified)

    def _restore_layout(self) -> None:
        geometry, panels = QSettings().value("geometry"), QSettings().value("panels")
        if isinstance(geometry, QByteArray) and isinstance(panels, QByteArray):
            self.restoreGeometry(geometry)
            self.restoreState(panels)

    def _save_layout(self) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().setValue("panels", self.saveState())
