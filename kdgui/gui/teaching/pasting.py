"""Points to and from text."""

from collections.abc import Callable, Iterator

from PySide6.QtGui import QGuiApplication

from kdgui.dataset.dataset import Dataset
from kdgui.errors import KdguiError
from kdgui.explain.outline import exact_text
from kdgui.gui.session import Session
from kdgui.gui.teaching.clipboard import copy_lines
from kdgui.index.layout import Ints
from kdgui.render.ticks import count_text
from kdgui.tables.pasted import PastedPoints, parse_points

CHARACTERS_AT_ONCE = 20_000


def paste_points(session: Session) -> None:
    add_from_text(session, QGuiApplication.clipboard().text())


def copy_points(session: Session) -> None:
    """Those that are selected, or else all."""
    count = len(session.selection) or len(session.data)
    copy_lines(session, _rows(session.data, session.selection), count, count_text(count, "point"))


def add_from_text(session: Session, text: str, refused: Callable[[Exception], object] | None = None) -> bool:
    """Add the points written in `text` as one undo step. Those without a label get the chosen class."""
    dataset, dim, label = session.dataset, len(session.data.features), session.current_label
    refuse = refused or session.failed.emit

    def add(pasted: PastedPoints) -> bool:
        return dataset is session.dataset and _add(session, pasted, label)

    if len(text) > CHARACTERS_AT_ONCE:
        session.jobs.start("paste", lambda: parse_points(text, dim), add, title="Reading the points", failed=refuse)
        return True
    try:
        return add(parse_points(text, dim))
    except KdguiError as error:
        refuse(error)
        return False


def _rows(data: Dataset, selection: Ints) -> Iterator[str]:
    """Name, coordinates and class between tabs: what a spreadsheet takes, and what `add_from_text` reads."""
    ids = selection if len(selection) else data.ids
    names, labels = _cells(data.names_of(ids)), _cells(data.labels_of(ids).tolist())
    for name, point, label in zip(names, data.points_of(ids).tolist(), labels, strict=True):
        yield "\t".join([name, *map(exact_text, point), label])


def _add(session: Session, pasted: PastedPoints, default_label: str) -> bool:
    count, before, view = len(pasted.points), session.data.state, session.view
    labels, names = _unguarded(pasted.labels), _unguarded(pasted.names)

    def insert(dataset: Dataset) -> None:
        dataset.insert(pasted.points, [label or default_label for label in labels], names if any(names) else None)

    def announce() -> None:
        if not view.viewport.contains(view.viewport.to_pixels(view.plane.project(pasted.points))).all():
            view.fit()
        session.said.emit(f"Added {count_text(count, 'point')}.")
        if count > 1 and not before.version.size:
            session.entered.emit()

    return session.edit(insert, f"Adding {count_text(count, 'point')}", count, announce)


def _cells(texts: list[str]) -> list[str]:
    """Text that a spreadsheet will take as one cell, and not run as a formula."""
    texts = [" ".join(text.splitlines()) for text in texts]
    if not all(text[:1].isalnum() for text in texts):
        import polars as pl  # Slow to load.

        from kdgui.tables.formulas import guard

        texts = guard(pl.Series(texts)).to_list()
    return ['"' + text.replace('"', '""') + '"' if '"' in text or "\t" in text else text for text in texts]


def _unguarded(texts: list[str | None]) -> list[str | None]:
    if not any(text and text.startswith("'") for text in texts):
        return texts
    import polars as pl

    from kdgui.tables.formulas import unguard

    return unguard(pl.Series(texts, dtype=pl.String)).to_list()
