"""Reads and writes a file's tables inside one transaction."""

import re
import secrets
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Table

from kdgui_storage import node_table, schema
from kdgui_storage.errors import DamagedError, StorageError
from kdgui_storage.node_reader import NodeReader
from kdgui_storage.records import (
    CHECKSUM_MODULUS,
    Description,
    Label,
    NodeRows,
    Origin,
    Revision,
    Row,
    Settings,
    Summary,
    checksum_of,
)


class TreeFile:
    def __init__(self, connection: Connection, path: Path, untouched: bool = False) -> None:
        self._connection = connection
        self.path = path
        self.untouched = untouched  # Nothing has written to it since the caller last did, or read it.

    def revision(self) -> Revision:
        token, checksum = self._only_row(schema.revision)
        if not re.fullmatch("[0-9a-f]{16}", checksum):
            raise DamagedError("its checksum is malformed")
        return Revision(token, int(checksum, 16))

    def summary(self) -> Summary:
        return Summary(*self._only_row(schema.dataset))

    def origin(self) -> Origin | None:
        return next((Origin(*row[1:]) for row in self._rows(schema.origin)), None)

    def description(self) -> Description:
        features = self._rows(schema.features)
        if [axis for axis, _ in features] != list(range(len(features))):
            raise DamagedError("a feature is missing")
        return Description(
            self.summary(),
            Settings(*self._only_row(schema.settings)),
            tuple(name for _, name in features),
            tuple(Label(*row) for row in self._rows(schema.labels)),
            dict(self._rows(schema.names)),
            self.origin(),
        )

    def node_reader(self) -> closing[NodeReader]:
        return closing(NodeReader(self._connection, self.path))

    def insert_nodes(self, rows: NodeRows, splits: NDArray[np.float64]) -> None:
        node_table.insert(self._connection, rows, splits)

    def delete_nodes(self, ids: NDArray[np.int64]) -> None:
        node_table.delete(self._connection, ids)

    def describe(self, old: Description | None, new: Description) -> int:
        """Write the rows in which `new` differs from `old`. Returns what that adds to the checksum."""
        old_rows, new_rows = old.rows() if old else set(), new.rows()
        removed, added = old_rows - new_rows, new_rows - old_rows
        dropped = {row[:2] for row in removed} - {row[:2] for row in added}
        for table, keys in _by_table(dropped).items():
            self._connection.exec_driver_sql(f"DELETE FROM {table.name} WHERE rowid = ?", keys)
        for table, rows in _by_table(added).items():
            self._put(table, sorted(rows))
        return checksum_of(added) - checksum_of(removed)

    def seal(self, checksum: int) -> Revision:
        """Start a new revision. Its token is random, because the counters of two copies could agree by chance."""
        revision = Revision(secrets.token_hex(16), checksum % CHECKSUM_MODULUS)
        self._put(schema.revision, [(1, revision.token, f"{revision.checksum:016x}")])
        return revision

    def _put(self, table: Table, rows: list[Row]) -> None:
        try:
            self._connection.exec_driver_sql(
                f"REPLACE INTO {table.name} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )
        except OverflowError as error:
            raise StorageError(f"a number in its {table.name} is too large to store") from error

    def _rows(self, table: Table) -> list[Any]:
        """A small table's rows. SQLite lets any column hold any type, so each value is checked."""
        types = [
            (column.type.python_type, type(None)) if column.nullable else column.type.python_type
            for column in table.columns
        ]
        rows: list[Any] = []
        for row in self._connection.exec_driver_sql(f"SELECT * FROM {table.name} ORDER BY 1"):
            for column, kind, value in zip(table.columns, types, row, strict=True):
                if not isinstance(value, kind):
                    raise DamagedError(f"{column} holds a value of the wrong type")
            if rows and row[0] <= rows[-1][0]:
                raise DamagedError(f"the table {table.name} is out of order")
            rows.append(tuple(row))
        return rows

    def _only_row(self, table: Table) -> Row:
        rows = self._rows(table)
        if [row[0] for row in rows] != [1]:
            raise DamagedError(f"the table {table.name} should have one row, with id 1")
        return rows[0][1:]


def _by_table(rows: set[Row]) -> dict[Table, list[Row]]:
    tables: dict[Table, list[Row]] = {}
    for row in rows:
        tables.setdefault(schema.metadata.tables[row[0]], []).append(row[1:])
    return tables
