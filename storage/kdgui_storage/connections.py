"""Connections to SQLite that never create a file, and that leave BEGIN to their caller.

Nothing else in the process may open a database file: on POSIX, closing it would drop every lock that SQLite holds.
"""

import os
import sqlite3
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
    return sqlite3.connect(uri, patience, uri=True, isolation_level=None, check_same_thread=False)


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
    cast(sqlite3.Connection, connection.connection.driver_connection).executescript(";".join(script))
