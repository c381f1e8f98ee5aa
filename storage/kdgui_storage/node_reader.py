"""Lets threads read a file's nodes side by side."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

from sqlalchemy import Connection

from kdgui_storage import node_table
from kdgui_storage.connections import BEGIN_READING, begin, connect
from kdgui_storage.errors import StorageError, translated
from kdgui_storage.node_table import IdRange
from kdgui_storage.records import NodeHeaders, NodeRows


class NodeReader:
    """Opens more connections as threads need them. The first one's lock keeps the file still for all."""

    def __init__(self, first: Connection, path: Path) -> None:
        self._path = path
        self._token = _token_of(first)
        self._extras: list[Connection] = []
        self._may_grow = True
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._idle.put(first)

    def ranges(self, count: int) -> list[IdRange]:
        """Cut the span of the nodes' ids into at most `count` equal ranges."""
        with self._borrowed() as connection:
            return node_table.ranges(connection, count)

    def headers(self, id_range: IdRange, most: int) -> tuple[NodeHeaders, float]:
        with self._borrowed() as connection:
            return node_table.read_headers(connection, id_range, most)

    def rows(self, headers: NodeHeaders) -> NodeRows:
        with self._borrowed() as connection:
            return node_table.read_points(connection, headers)

    def close(self) -> None:
        for connection in self._extras:
            connection.close()

    @contextmanager
    def _borrowed(self) -> Iterator[Connection]:
        if self._idle.empty() and self._may_grow:
            self._may_grow = self._grow()
        connection = self._idle.get()
        try:
            yield connection
        finally:
            self._idle.put(connection)

    def _grow(self) -> bool:
        with suppress(StorageError), translated():
            # A writer that is waiting for the first connection turns new ones away, so waiting would be a deadlock.
            extra = connect(self._path, wait=False)
            self._extras.append(extra)
            begin(extra, *BEGIN_READING)
            if _token_of(extra) == self._token:  # Otherwise the name has passed to another file.
                self._idle.put(extra)
                return True
        return False


def _token_of(connection: Connection) -> str | None:
    return connection.exec_driver_sql("SELECT token FROM revision").scalar()
