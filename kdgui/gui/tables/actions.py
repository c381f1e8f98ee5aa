"""The File menu's entries for tables. What reads and writes them is slow to load, so a job loads it on first use."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from kdgui.gui import dialogs

if TYPE_CHECKING:
    from kdgui.gui.window import MainWindow

READABLE = "Tables (*.csv *.tsv *.txt *.data *.xlsx *.xls *.ods *.parquet *.arff *.tab);;All files (*)"
WRITABLE = {"csv": "CSV", "xlsx": "Excel workbooks", "parquet": "Parquet", "tsv": "Tab-separated text"}


def choose_and_import(window: "MainWindow") -> None:
    if path := dialogs.choose_file_to_open(window, "Import Table", READABLE):
        import_table(window, path)


def import_table(window: "MainWindow", path: Path) -> None:
    def show() -> None:
        from kdgui.gui.tables.import_dialog import ImportDialog

        ImportDialog(window, path).open()

    _once_loaded(window, show)


def classify_table(window: "MainWindow") -> None:
    if path := dialogs.choose_file_to_open(window, "Classify Table", READABLE):

        def show() -> None:
            from kdgui.gui.tables.classify_dialog import ClassifyDialog

            ClassifyDialog(window, path).open()

        _once_loaded(window, show)


def export_points(window: "MainWindow") -> None:
    # The suggested name is not the dataset's own, which is often that of the table that it came from.
    if path := dialogs.choose_file_to_save(window, "Export Points", f"{window.document.stem} points", WRITABLE):
        session, data = window.session, window.session.data

        def write() -> None:
            from kdgui.dataset import exporting

            exporting.export_points(data, path)

        session.jobs.start(
            f"write {path}",
            write,
            lambda _: session.said.emit(f"Exported {len(data):,} points to {path.name}."),
            title=f"Exporting {path.name}",
            essential=True,
        )


def _once_loaded(window: "MainWindow", then: Callable[[], None]) -> None:
    window.session.jobs.start("table reader", lambda: import_module("kdgui.dataset.importing"), lambda _: then())
