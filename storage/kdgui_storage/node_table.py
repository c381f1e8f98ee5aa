"""Moves rows of the `nodes` table in bulk.

Crossing between Python and SQLite once a row would take most of the time of opening and saving, and would queue for
the interpreter's lock at every row while a window is drawing. So each statement carries many rows.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from kdgui_storage.connections import step_limit
from kdgui_storage.errors import DamagedError
from kdgui_storage.records import NO_CHILD, NodeHeaders, NodeRows

ROWS_A_STATEMENT = 128

STEPS_A_ROW = 100  # Several times as many instructions as SQLite needs to read a header.

_IN_RANGE = "FROM nodes NOT INDEXED WHERE id BETWEEN ? AND ?"
# SQLite joins each column into one value. `| 0` makes an integer of whatever a column holds.
_READ_HEADERS = f"""
    SELECT count(*), ifnull(total(split), 9e999), group_concat(id), group_concat(axis | 0),
        group_concat(ifnull(left_id | 0, {NO_CHILD})), group_concat(ifnull(right_id | 0, {NO_CHILD})),
        group_concat(length(points))
    {_IN_RANGE}
"""
_VALUES = f"(?, ?, ?, nullif(?, {NO_CHILD}), nullif(?, {NO_CHILD}), ?)"

IdRange = tuple[int, int]  # Both ends are in it.


def ranges(connection: Connection, count: int) -> list[IdRange]:
    lowest, highest = connection.exec_driver_sql(
        "SELECT (SELECT min(id) FROM nodes), (SELECT max(id) FROM nodes)"
    ).one()
    if lowest is None or highest is None or highest < lowest:
        return [(0, -1)]
    step = (highest - lowest) // count + 1
    return [(first, min(first + step - 1, highest)) for first in range(lowest, highest + 1, step)]


def read_headers(connection: Connection, id_range: IdRange, most: int) -> tuple[NodeHeaders, float]:
    """Rows in order of id, and the sum of their splits. It gives up if there are far more than `most`."""
    # Pages that point at each other can make a small file all but endless. A LIMIT would double the time of reading.
    with step_limit(connection, STEPS_A_ROW * most):
        count, split_sum, *joined = connection.exec_driver_sql(_READ_HEADERS, id_range).one()
    headers = NodeHeaders(*(np.fromstring(text or "", np.int64, sep=",") for text in joined))
    if any(len(column) != count for column in headers):
        raise DamagedError("a node lacks its axis or its points")
    return headers, split_sum


def read_points(connection: Connection, headers: NodeHeaders) -> NodeRows:
    """Complete a run of consecutive rows."""
    id_range, size = (int(headers.ids[0]), int(headers.ids[-1])), headers.sizes.sum()
    joined = connection.exec_driver_sql(f"SELECT CAST(group_concat(points, '') AS BLOB) {_IN_RANGE}", id_range)
    points = joined.scalar() or b""
    if len(points) != size:  # Older versions of SQLite stop joining at the first zero byte.
        blobs = connection.exec_driver_sql(f"SELECT CAST(points AS BLOB) {_IN_RANGE}", id_range)
        points = b"".join(filter(None, blobs.scalars()))
    if len(points) != size:
        raise DamagedError("a node's points are not a blob")
    return NodeRows(headers, points)


def insert(connection: Connection, rows: NodeRows, splits: NDArray[np.float64]) -> None:
    """Add rows. SQLite stores a split of NaN as NULL."""
    ids, axes, lefts, rights, sizes = rows.headers
    blobs = [rows.points[start:stop] for start, stop in pairwise([0, *np.cumsum(sizes).tolist()])]
    columns = [column.tolist() for column in (ids, axes, splits, lefts, rights)] + [blobs]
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
