"""Talking to a terminal: notices and progress go to standard error, and users' text stays text."""

import logging
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from kdgui import progress


def printable(text: str) -> str:
    """Spell out control characters, with which a label could move the cursor or recolour the screen."""
    return "".join(ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def notify(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def say_table(rows: Iterable[Sequence[object]]) -> None:
    """Columns that line up: the first to the left, and the rest to the right."""
    from rich.cells import cell_len

    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        first, *rest = ((cell, " " * (width - cell_len(cell))) for cell, width in zip(row, widths, strict=True))
        say("  ".join([first[0] + first[1], *(padding + cell for cell, padding in rest)]).rstrip())


@contextmanager
def showing_notices() -> Iterator[None]:
    """Pass on what the library logs, such as that it is compiling, once each."""
    seen: set[str] = set()

    def show(record: logging.LogRecord) -> bool:
        if record.getMessage() not in seen and sys.stderr.isatty():
            seen.add(record.getMessage())
            notify(record.getMessage())
        return False

    logger = logging.getLogger("kdgui")
    logger.setLevel(logging.INFO)
    logger.addFilter(show)
    try:
        yield
    finally:
        logger.removeFilter(show)


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """Show the progress of the work inside the block, if there is a terminal to show it on."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1)
        with progress.watch(lambda fraction: bar.update(task, completed=max(fraction, bar.tasks[0].completed))):
            yield
