"""The class list."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from kdgui import Dataset
from kdgui.gui.panels.classes import NAME, ClassesPanel


def rename(user, name):
    user.canvas.setFocus()
    user.keys("F2")
    user.type_into(QApplication.focusWidget(), name)
    user.settle()


def test_classes_are_added_renamed_recoloured_and_deleted(session, user, script):
    user.keys("N")
    user.click((5, 5))
    rename(user, "Apple")
    assert (session.data.classes, session.current_label) == (["Apple", "Class 1", "Class 2"], "Apple")
    script.will_answer("#112233")
    user.choose("recolor_class")
    user.move((1, 1))
    assert user.color_at((5, 5)).tolist() == [0x11, 0x22, 0x33]
    user.choose("delete_class")
    assert (session.data.classes, len(session.data)) == (["Class 1", "Class 2"], 0)
    user.choose("undo")
    assert session.data.labels.tolist() == ["Apple"]


def test_a_name_that_is_taken_is_refused(session, user, script):
    rename(user, "Class 2")
    assert "already a class" in script.read()
    assert session.data.classes == ["Class 1", "Class 2"]


def test_a_click_on_a_row_chooses_its_class(window, session):
    panel = window.docks.panel(ClassesPanel)
    row = panel.table.visualRect(panel.model.index(1, NAME))
    QTest.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
    assert session.current_label == "Class 2"


def test_placing_works_after_every_class_is_deleted(session, user):
    user.choose("delete_class")
    user.choose("delete_class")
    user.click((5, 5))
    assert session.data.counts == {"Class 1": 1}


def test_users_text_stays_text(window, session, user):
    user.show(Dataset([(0, 0), (1, 1)], ["<b>x</b>", "R&D"], features=["<i>a</i>", "b&c"]))
    session.set_probe((0, 0))
    user.settle()
    labels = [label for label in window.findChildren(QLabel) if "<" in label.text()]
    assert {"<b>x</b>", "<i>a</i>"} <= {label.text() for label in labels}
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    assert window.commands.actions["class_2"].text() == "R&&D"
    assert "&lt;b&gt;" in window.docks.panel(ClassesPanel).model.index(0, NAME).data(Qt.ItemDataRole.ToolTipRole)
