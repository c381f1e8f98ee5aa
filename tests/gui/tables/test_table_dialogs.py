import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from kdgui import Dataset, progress
from kdgui.gui.tables.table_dialog import TableDialog

BIRDS = "kind,length,mass,nest\nwren,1.5,100,a\nowl,2.5,900,b\nowl,NA,800,a\n<b>&jay,2.0,300,b\n"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def write(tmp_path):
    def write(content, name="birds.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def open_dialog(user, script, write):
    def open_dialog(content, action="import_table"):
        script.will_answer(write(content))
        user.choose(action)
        return user.table_dialog()

    return open_dialog


@pytest.fixture
def birds(user):
    user.show(Dataset([[1, 100], [3, 1000]], ["wren", "owl"], features=["length", "mass"], label_name="kind"))


def roles(dialog):
    return [dialog.preview.rows.role_of(column) for column in range(dialog.preview.rows.columnCount())]


def press_in_column(user, dialog, column, key):
    cell = dialog.preview.visualRect(dialog.preview.rows.index(0, column))
    QTest.mouseClick(dialog.preview.viewport(), LEFT, pos=cell.center())
    QTest.keyClick(dialog.preview, key)
    user.settle()


def test_the_preview_shows_roles_skipped_rows_and_scale_and_imports_them(user, session, open_dialog):
    dialog = open_dialog(BIRDS)
    assert roles(dialog) == ["label", "feature", "feature", "ignore"]
    assert [dialog.skipped.index(0, column).data() for column in range(4)] == ["4", "length", "NA", "is missing"]
    struck = [dialog.preview.rows.index(row, 0).data(Qt.ItemDataRole.FontRole) is not None for row in range(4)]
    assert struck == [False, False, True, False]
    assert dialog.scale.currentText() == "Standard"
    assert "'nest' (text)" in dialog.summary.toPlainText()
    user.push(dialog.go)
    assert (session.data.classes, session.data.settings.scale) == (["<b>&jay", "owl", "wren"], "standard")
    assert (session.data.tree.options.leaf_size, user.window.document.name) == (1, "birds")


def test_an_import_is_unsaved_work_until_it_is_saved(user, window, script, open_dialog, tmp_path):
    user.push(open_dialog(BIRDS).go)
    assert window.isWindowModified()
    script.will_answer(None)
    assert not window.close()
    script.will_answer(tmp_path / "birds.kdtree")
    user.choose("save")
    user.settle()
    assert window.close()


def test_roles_and_scale_can_be_changed_by_mouse_and_keys(user, session, open_dialog):
    dialog = open_dialog(BIRDS)
    header = dialog.preview.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 20, 35))
    menu = dialog.findChild(QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    user.settle()
    assert roles(dialog) == ["ignore", "feature", "feature", "label"]
    press_in_column(user, dialog, 0, "n")
    press_in_column(user, dialog, 1, "i")
    user.pick(dialog.scale, "Range")
    user.push(dialog.go)
    data = session.data
    assert (data.features, data.classes, data.names[0], len(data)) == (["mass"], ["a", "b"], "wren", 4)
    assert data.settings.scale == "range"


def test_a_file_that_cannot_be_read_says_why_until_the_choices_fit(user, session, open_dialog):
    dialog = open_dialog("größe;kind\n1.250;a\n950;b\n".encode("cp1252"))
    assert "encoding" in dialog.problem.text()
    assert not dialog.go.isEnabled()
    user.pick(dialog.reading.encoding, "cp1252")
    user.settle()
    assert "decimal mark" in dialog.problem.text()
    user.pick(dialog.reading.decimal, "comma")
    user.settle()
    user.push(dialog.go)
    assert (session.data.features, session.data.points.tolist()) == (["größe"], [[1250], [950]])


def test_enter_in_a_reading_control_applies_it_and_does_not_import(user, session, open_dialog):
    dialog = open_dialog("10,20\n1.5,2.5\n")
    user.type_into(dialog.reading.header, "1")
    assert user.table_dialog() is dialog
    assert dialog.preview.rows.headings == ["10", "20"]


def test_a_dropped_file_opens_the_dialog_and_a_large_one_gets_bucket_leaves(user, session, write):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(write("".join(f"{row}.5,{row % 7}.5\n" for row in range(501)))))])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier))
    user.push(user.table_dialog().go)
    assert (len(session.data), session.data.tree.options.leaf_size) == (501, 32)


@pytest.mark.usefixtures("birds")
@pytest.mark.parametrize("at_once", [True, False])
def test_appending_matches_by_name_and_undoes_in_one_step(user, session, open_dialog, monkeypatch, at_once):
    monkeypatch.setattr(session, "is_quick", lambda points: at_once)
    dialog = open_dialog("MASS,kind,Length\n500,jay,2.5\n")
    user.push(dialog.append)
    user.push(dialog.go)
    assert (session.data.points[-1].tolist(), session.data.labels[-1]) == ([2.5, 500], "jay")
    assert user.window.status.currentMessage() == "Appended 1 point from birds.csv."
    user.choose("undo")
    user.settle()
    assert len(session.data) == 2


@pytest.mark.usefixtures("birds")
def test_a_column_of_another_name_can_stand_for_a_feature(user, session, open_dialog):
    dialog = open_dialog("weight,length,age,kind\n500,2.5,3.5,jay\n")
    user.push(dialog.append)
    assert "no column for 'mass'" in dialog.problem.text()
    press_in_column(user, dialog, 2, "i")
    assert "'weight' as 'mass'" in dialog.summary.toPlainText()
    user.push(dialog.go)
    assert session.data.points[-1].tolist() == [2.5, 500]


def test_backing_out_of_losing_unsaved_work_keeps_it_and_the_dialog(user, session, script, open_dialog):
    user.click((0.5, 0.5))
    dialog = open_dialog(BIRDS)
    script.will_answer(None)
    user.push(dialog.go)
    assert (user.table_dialog(), len(session.data)) == (dialog, 1)
    script.will_answer("Discard")
    user.push(dialog.go)
    assert len(session.data) == 3


def test_cancel_stops_a_long_read_that_shows_its_progress(user, session, qtbot, write, monkeypatch):
    def endless(request, earlier):
        while True:
            progress.report(0.4)
            threading.Event().wait(0.005)

    monkeypatch.setattr("kdgui.gui.tables.table_dialog.make_plan", endless)
    before = session.data.state
    user.window.document.open(write(BIRDS))
    qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), TableDialog), timeout=30_000)
    dialog = QApplication.activeModalWidget()
    qtbot.waitUntil(lambda: dialog.progress.value() == 40)
    user.push(dialog.cancel)
    assert (user.table_dialog(), session.data.state) == (None, before)


@pytest.mark.usefixtures("birds")
def test_classify_table_writes_every_row_but_never_over_its_input(user, script, open_dialog, tmp_path):
    dialog = open_dialog("mass,length\n950,2.5\n?,1\n", "classify_table")
    assert dialog.tabs.tabText(1) == "Rows without a class (1)"
    script.will_answer(tmp_path / "birds.csv")
    user.push(dialog.go)
    assert "Choose another name" in script.read()
    user.push(dialog.neighbors)
    script.will_answer(tmp_path / "out.csv")
    user.push(dialog.go)
    assert "Kept 1 row" in script.read()
    header, first, second = (tmp_path / "out.csv").read_text().splitlines()
    assert "distance_2" in header
    assert first.startswith("950,2.5,owl,0.5,1,owl,")
    assert second.endswith("mass is missing ('?')")


@pytest.mark.usefixtures("birds")
def test_export_points_writes_the_dataset_or_says_why_not(user, script, tmp_path):
    script.will_answer(tmp_path / "a.xlsx", tmp_path / "lost" / "a.csv")
    user.choose("export_points")
    user.choose("export_points")
    user.settle()
    assert Dataset.from_table(tmp_path / "a.xlsx").points.tolist() == [[1, 100], [3, 1000]]
    assert "Cannot write" in script.read()
