"""Moves rows of the `nodes` table in bulk.

Crossing between Python and SQLite once a row would take most of the time of opening and saving, and would queue for
the interpreter's lock at every row while a window is drawing. So each statement carries many rows.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from kdgui_storage.errors import DamagedError
from kdgui_storage.records import NO_CHILD, NodeRows

ROWS_A_STATEMENT = 128

_BATCH = "FROM (SELECT * FROM nodes WHERE id >= ? ORDER BY id LIMIT ?)"
# SQLite joins each column of a batch into one value. `| 0` makes an integer of whatever a column holds.
_READ = f"""
    SELECT count(*), total(split), CAST(group_concat(points, '') AS BLOB), group_concat(id | 0), group_concat(axis | 0),
        group_concat(ifnull(left_id | 0, {NO_CHILD})), group_concat(ifnull(right_id | 0, {NO_CHILD})),
        group_concat(length(points))
    {_BATCH}
"""
_VALUES = f"(?, ?, ?, nullif(?, {NO_CHILD}), nullif(?, {NO_CHILD}), ?)"
_LOWEST_ID, _HIGHEST_ID = -(1 << 63), (1 << 63) - 1


def read(connection: Connection, batch_size: int) -> Iterator[tuple[NodeRows, float]]:
    """Every row in order of id, a batch at a time, each batch with the sum of its splits."""
    first = _LOWEST_ID
    while first <= _HIGHEST_ID:
        count, split_sum, points, *joined = connection.exec_driver_sql(_READ, (first, batch_size)).one()
        if not count:
            return
        ids, axes, lefts, rights, sizes = columns = [np.fromstring(text or "", np.int64, sep=",") for text in joined]
        if any(len(column) != count for column in columns):
            raise DamagedError("a node lacks its axis or its points")
        if ids[0] < first or (ids[1:] <= ids[:-1]).any():
            raise DamagedError("its nodes are out of order")
        if len(points or b"") != sizes.sum():  # Older versions of SQLite stop joining at the first zero byte.
            blobs = connection.exec_driver_sql(f"SELECT CAST(points AS BLOB) {_BATCH}", (first, batch_size))
            points = b"".join(blobs.scalars())
            if len(points) != sizes.sum():
                raise DamagedError("a node's points are not a blob")
        yield NodeRows(ids, axes, lefts, rights, sizes, points or b""), split_sum
        first = int(ids[-1]) + 1


def insert(connection: Connection, rows: NodeRows, splits: NDArray[np.float64]) -> None:
    """Add rows. SQLite stores a split of NaN as NULL."""
    blobs = [rows.points[start:stop] for start, stop in pairwise([0, *np.cumsum(rows.sizes).tolist()])]
    columns = [column.tolist() for column in (rows.ids, rows.axes, splits, rows.lefts, rows.rights)] + [blobs]
    # OR FAIL spares SQLite a journal for each statement; the whole transaction is rolled back anyway.
    _execute_in_groups(connection, "INSERT OR FAIL INTO nodes VALUES {}", _VALUES, columns)


def delete(connection: Connection, ids: NDArray[np.int64]) -> None:
    _execute_in_groups(connection, "DELETE FROM nodes WHERE id IN ({})", "?", [ids.tolist()])


def _execute_in_groups(connection: Connection, statement: str, row_marks: str, columns: list[list[Any]]) -> None:
    width = len(columns)
    values: list[Any] = [None] * (width * len(columns[0]))
    for position, column in enumerate(columns):
        values[position::width] = column
    for start in range(0, len(values), width * ROWS_A_STATEMENT):
        group = tuple(values[start : start + width * ROWS_A_STATEMENT])
        connection.exec_driver_sql(statement.format(", ".join([row_marks] * (len(group) // width))), group)
