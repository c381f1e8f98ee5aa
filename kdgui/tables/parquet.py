"""Opens Parquet files. Their columns keep their types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, get_args

import polars as pl

from kdgui import progress
from kdgui.tables.table import ReadOptions, Role, Table, TableError, as_batch, check_shape

ROLES_KEY = "kdgui.roles"  # Metadata in our own exports: a JSON list with each column's role.

_BATCH_CELLS = 4_000_000


def open_parquet(path: Path, options: ReadOptions) -> Table:
    with _opened(path) as file:
        headings = list(pl.read_parquet_schema(file))
    with _opened(path) as file:
        count = pl.scan_parquet(file).select(pl.len()).collect().item()
    check_shape(count, len(headings))
    with _opened(path) as file:
        roles = json.loads(pl.read_parquet_metadata(file).get(ROLES_KEY, "[]"))
        declared = {column: role for column, role in enumerate(roles[: len(headings)]) if role in get_args(Role)}

    def batches() -> Iterator[pl.DataFrame]:
        size = _BATCH_CELLS // max(1, len(headings))
        for start in range(0, count, size):
            with _opened(path) as file:
                cells = pl.scan_parquet(file).slice(start, size).collect()
            progress.report((start + len(cells)) / count)
            yield as_batch(cells, start + 1)

    return Table(path, headings, batches, options, declared, stores_numbers=True)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    """polars gets the file and not its name, which it would take for a pattern or an address."""
    try:
        with path.open("rb") as file:
            yield file
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, TypeError, KeyError) as error:
        raise TableError(f"{path.name} is a damaged Parquet file: {str(error).splitlines()[0]}") from error
