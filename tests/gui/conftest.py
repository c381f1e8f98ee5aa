"""A window for each test, and a stand-in for its user.

pytest-qt fails a test in which a slot raises. The `window` fixture also fails one that leaks a thread, or that leaves
a message unread.
"""

import gc
import threading
from collections import deque

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QColor, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

from kdgui.dataset.samples import SAMPLES
from kdgui.gui import dialogs
from kdgui.gui.tables.table_dialog import TableDialog
from kdgui.gui.window import MainWindow

LEFT, NO_BUTTON, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 300_000  # Milliseconds. With an empty cache, a job may have to compile its kernels.


class Script:
    """Stands in for the dialogs. Each question takes the next of `answers`, and messages collect in `messages`."""

    def __init__(self):
        self.answers, self.questions, self.messages = deque(), [], []

    def will_answer(self, *answers):
        self.answers.extend(answers)

    def answer(self, parent, question, *details, **options):
        self.questions.append(question)
        assert self.answers, f"The window asked an unexpected question: {question}"
        return self.answers.popleft()

    def tell(self, parent, text, details=""):
        self.messages.append(text + details)

    def read(self):
        """Take the one message that has been shown."""
        (message,), self.messages = self.messages, []
        return message


class User:
    """Drives a window with mouse and key events. Places are given in data units, on the two shown axes."""

    def __init__(self, window, qtbot):
        self.window, self.session, self.canvas, self.qtbot = window, window.session, window.canvas, qtbot
        self._held = NO_BUTTON

    def show(self, dataset):
        self.window.document.adopt(dataset)
        self.settle()

    def open_sample(self, name):
        self.show(next(sample for group in SAMPLES for sample in group if sample.name == name).make())

    def settle(self):
        """Wait until everything is painted and no job is left."""
        calm = 0
        while calm < 3:
            QApplication.processEvents()
            calm = calm + 1 if self.session.jobs.idle else 0
            self.qtbot.waitUntil(lambda: self.session.jobs.idle, timeout=PATIENCE)

    def keys(self, *shortcuts):
        """Press shortcuts such as "Ctrl+Z" on whatever has the focus."""
        for shortcut in shortcuts:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(shortcut))

    def type_into(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, combo_box, text):
        """Choose from a drop-down with the arrow keys."""
        steps = combo_box.findText(text) - combo_box.currentIndex()
        for _ in range(abs(steps)):
            QTest.keyClick(combo_box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        assert combo_box.currentText() == text

    def choose(self, action):
        """Choose a menu entry by its action's name."""
        assert self.window.commands.actions[action].isEnabled()
        self.window.commands.actions[action].trigger()

    def push(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def table_dialog(self):
        """The Import or Classify dialog, once it has read its table. None if neither is open."""
        self.settle()
        return next((dialog for dialog in self.window.findChildren(TableDialog) if dialog.isVisible()), None)

    def open_tab(self, title):
        for bar in self.window.findChildren(QTabBar):
            for index in range(bar.count()):
                if bar.isVisible() and bar.tabText(index) == title:
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()
        assert self.window.docks.panels[title.lower()].isVisible()

    def press(self, place, button=LEFT, modifiers=NO_KEYS):
        self.canvas.setFocus()
        self._held = button
        self._send(QEvent.Type.MouseButtonPress, self.position(place), button, modifiers)

    def move(self, place, modifiers=NO_KEYS):
        self._send(QEvent.Type.MouseMove, self.position(place), NO_BUTTON, modifiers)

    def release(self):
        button, self._held = self._held, NO_BUTTON
        self._send(QEvent.Type.MouseButtonRelease, self._last, button, NO_KEYS)

    def drag(self, start, *path, button=LEFT, modifiers=NO_KEYS):
        self.press(start, button, modifiers)
        for place in path:
            self.move(place, modifiers)
        self.release()

    click = drag

    def scroll(self, place, notches):
        at = self.position(place)
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(at, at, QPoint(), turn, NO_BUTTON, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.canvas, event)

    def position(self, place):
        return self.canvas.position_of(self.session.view.plane.lift(place))

    def color_at(self, place):
        """The red, green and blue that the canvas shows at a place."""
        position = self.position(place)
        return np.array(QColor(self.canvas.grab().toImage().pixel(int(position.x()), int(position.y()))).getRgb()[:3])

    def _send(self, kind, position: QPointF, button, modifiers):
        self._last = position
        event = QMouseEvent(kind, position, self.canvas.mapToGlobal(position), button, self._held, modifiers)
        QApplication.sendEvent(self.canvas, event)


@pytest.fixture
def script(monkeypatch):
    script = Script()
    for name in ("ask", "choose_file_to_open", "choose_file_to_save", "choose_color"):
        monkeypatch.setattr(dialogs, name, script.answer)
    monkeypatch.setattr(dialogs, "tell", script.tell)
    yield script
    assert not script.messages, "The window showed a message that the test did not read."
    assert not script.answers, "The window did not ask all that the test expected."


@pytest.fixture
def make_window(qapp, qtbot, script, tmp_path, monkeypatch):
    """Opens windows that share one fresh set of preferences, and closes them afterwards."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    qapp.setOrganizationName("kdgui")
    qapp.setStyle("Fusion")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    threads, windows = set(threading.enumerate()), []

    def make():
        window = MainWindow()
        windows.append(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    gc.disable()  # As in the application: Qt objects must not be collected on a job's thread.
    yield make
    for window in windows:
        if window.isVisible():
            User(window, qtbot).settle()
            window.close_now()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    leaked = [each.name for each in set(threading.enumerate()) - threads if not each.name.startswith("kdgui-pool")]
    assert not leaked


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def session(window):
    return window.session


@pytest.fixture
def user(window, qtbot):
    return User(window, qtbot)


@pytest.fixture
def user_of(qtbot):
    """For a second window."""
    return lambda window: User(window, qtbot)
