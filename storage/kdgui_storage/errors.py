"""What can go wrong with a file. Each message is a clause that can follow "Cannot open this file: "."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError


class StorageError(Exception):
    """The file cannot be read or written."""


class MissingError(StorageError):
    def __init__(self) -> None:
        super().__init__("there is no such file")


class UnreadableError(StorageError):
    """The file can be reached, but it holds no tree that this version can trust."""


class ForeignError(UnreadableError):
    def __init__(self, instead: str) -> None:
        super().__init__(f"it is not a .kdtree file ({instead})")


class NewerError(UnreadableError):
    def __init__(self, found: int, known: int) -> None:
        super().__init__(f"it was saved by a newer kdgui (format {found}; this one reads format {known})")


class DamagedError(UnreadableError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"it is damaged ({cause})")


_OBSTACLES = {
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_CANTOPEN: "access to it or to its folder is denied",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full or disconnected",
    sqlite3.SQLITE_PERM: "access to it is denied",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_READONLY_DBMOVED: "it was moved or replaced just now",
    sqlite3.SQLITE_TOOBIG: "one of its rows is too large",
}
_GARBLED = "it was cut short, or part of it was overwritten"


@contextmanager
def translated() -> Iterator[None]:
    """Turn the failures of SQLite and of the system into a `StorageError`."""
    try:
        yield
    except DBAPIError as error:
        raise _from_sqlite(error.orig) from error
    except sqlite3.Error as error:
        raise _from_sqlite(error) from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes the broken bytes.
        raise DamagedError(_GARBLED) from error
    except UnicodeEncodeError as error:
        raise StorageError(f"the text {error.object[:80]!r} is not valid Unicode") from error
    except OSError as error:
        raise StorageError((error.strerror or str(error)).lower()) from error


def _from_sqlite(error: BaseException | None) -> StorageError:
    code = getattr(error, "sqlite_errorcode", 0)
    if code not in _OBSTACLES:
        code &= 0xFF  # The higher bits only refine the cause.
    if code in _OBSTACLES:
        return StorageError(_OBSTACLES[code])
    if code == sqlite3.SQLITE_INTERRUPT:
        return DamagedError("it has far more rows than it should")
    if code == sqlite3.SQLITE_NOTADB:
        return ForeignError("it is not an SQLite database, or its first bytes were overwritten")
    return DamagedError(_GARBLED)
