"""Connections to SQLite that never create a file, and that leave BEGIN to their caller.

Nothing else in the process may open a database file: on POSIX, closing it would drop every lock that SQLite holds.
"""

import os
import sqlite3
from contextvars import ContextVar
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine

PATIENCE_SECONDS = 3.0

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


def run(connection: Connection, *statements: str) -> None:
    for statement in statements:
        connection.exec_driver_sql(statement).close()
