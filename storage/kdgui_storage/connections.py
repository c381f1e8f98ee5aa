"""Connections to SQLite that never create a file, and that leave BEGIN to their caller.

Nothing else in the process may open a database file: on POSIX, closing it would drop every lock that SQLite holds.
"""

import itertools
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import cast
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine

PATIENCE_SECONDS = 3.0
# Each page is read once, so a larger cache would only be memory to fill.
BEGIN_READING = ("PRAGMA query_only = ON", "PRAGMA cache_size = 8", "BEGIN")

_target: ContextVar[tuple[str, float]] = ContextVar("target")


def _open_target() -> sqlite3.Connection:
    uri, patience = _target.get()
    return sqlite3.connect(uri, timeout=patience, uri=True, isolation_level=None, check_same_thread=False)


# One engine serves every file, so each statement is compiled once.
_engine = create_engine("sqlite://", creator=_open_target, poolclass=NullPool)


def connect(path: Path, parameters: str = "mode=rw", wait: bool = True) -> Connection:
    """Connect to an existing file. SQLite falls back to reading if the file is write-protected."""
    location = path.absolute().as_posix()
    rooted = location if location.startswith("/") else f"/{location}"  # A Windows drive.
    _target.set((f"file://{quote(os.fsencode(rooted), '/:')}?{parameters}", PATIENCE_SECONDS if wait else 0))
    return _engine.connect()


def begin(connection: Connection, *statements: str) -> None:
    """Set a connection up and begin its transaction, which SQLAlchemy then commits or rolls back."""
    script = ("PRAGMA cell_size_check = ON", *statements)  # Finds a damaged page before it is used.
    connection.begin()
    _driver_of(connection).executescript(";".join(script))


@contextmanager
def step_limit(connection: Connection, steps: int) -> Iterator[None]:
    """Interrupt the block's statement once it has run for more than `steps` instructions."""
    interval = min(steps, 1 << 30)
    calls = itertools.count()  # The first may come early, because a cached statement goes on counting.
    _driver_of(connection).set_progress_handler(lambda: next(calls) * interval >= steps, interval)
    try:
        yield
    finally:
        if not connection.invalidated:
            _driver_of(connection).set_progress_handler(None, 0)


def _driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)
