"""A lock that dies with its process."""

from pathlib import Path

from sqlalchemy import Connection

from kdgui_storage.connections import begin, connect
from kdgui_storage.errors import StorageError, translated


class Lock:
    """An open transaction on an empty file. SQLite keeps out other threads and processes alike, on every system."""

    def __init__(self, path: Path, connection: Connection) -> None:
        self._path = path
        self._connection = connection

    @classmethod
    def take(cls, path: Path) -> "Lock":
        """Raises `StorageError` at once if the lock is held."""
        with translated():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = connect(path, "mode=rwc", wait=False)
        try:
            with translated():
                begin(connection, "PRAGMA journal_mode = MEMORY", "BEGIN EXCLUSIVE")
        except StorageError:
            connection.close()
            raise
        return cls(path, connection)

    def release(self, delete: bool) -> None:
        self._connection.close()
        if delete:
            with translated():
                self._path.unlink(missing_ok=True)
