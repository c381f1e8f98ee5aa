"""Starts the window. Qt is imported only once it is known that it can run."""

from pathlib import Path

from kdgui.gui.system import check_display, explaining_missing_libraries


def run(path: Path | None = None) -> int:
    """Show the window, with a dataset or a table if `path` is given, and return the exit status."""
    with explaining_missing_libraries():
        from kdgui.gui.application import Application
    check_display()
    return Application().run(path)
