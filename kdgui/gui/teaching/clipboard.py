"""Copies text that may take a while to write."""

from collections.abc import Iterable

from PySide6.QtGui import QGuiApplication

from kdgui.errors import BadArgumentError
from kdgui.gui.session import Session

MOST_ITEMS = 250_000
ITEMS_AT_ONCE = 300


def copy_lines(session: Session, lines: Iterable[str], items: int, what: str) -> None:
    """`lines` should be lazy. `items` counts the points or steps that they describe."""

    def copy(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        session.said.emit(f"Copied {what}.")

    session.jobs.cancel("copy")
    if items > MOST_ITEMS:
        session.failed.emit(BadArgumentError(f"The clipboard takes up to {MOST_ITEMS:,} items; this has {items:,}."))
    elif items > ITEMS_AT_ONCE:
        session.jobs.start("copy", lambda: "\n".join(lines), copy, title=f"Copying {what}")
    else:
        copy("\n".join(lines))
