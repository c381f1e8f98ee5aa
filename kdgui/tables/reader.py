"""The one way in: opens a table of any format, told by its content."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from kdgui.tables.pasted import parse_points
from kdgui.tables.table import ReadOptions, Table, TableError, as_batch
from kdgui.tables.words import listed, quoted


def open_table(path: str | Path, options: ReadOptions | None = None) -> Table:
    path, options = Path(path), options or ReadOptions()
    try:
        if path.exists() and not path.is_file():
            raise TableError(f"{path} is not a file.")
        with path.open("rb") as file:
            start = file.read(16)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from kdgui.tables.workbook import open_workbook

            return open_workbook(path, options)
        if options.sheet is not None:
            raise TableError(f"{path.name} is not a workbook, so it has no sheets.")
        if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and path.suffix.lower() == ".parquet"):
            from kdgui.tables.parquet import open_parquet

            return open_parquet(path, options)
        if start.startswith(b"SQLite format 3"):
            raise TableError(f"{path.name} is a database, not a table. Export its points first.")
        if start.startswith(b"\x1f\x8b"):
            raise TableError(f"{path.name} is compressed. Unpack it first.")
        from kdgui.tables.delimited import open_delimited

        return open_delimited(path, options)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror or error}.") from error


def table_of_points(texts: Sequence[str], features: Sequence[str]) -> Table:
    """Typed points, such as `1.5,2`, as a table."""
    points: list[list[float]] = []
    for text in texts:
        pasted = parse_points(text, len(features))
        if any(pasted.labels) or any(pasted.names):
            raise TableError(f"{quoted(text)} should be one number for each of {listed(features)}.")
        points += pasted.points.tolist()
    cells = pl.DataFrame(points, orient="row")
    return Table(Path(), list(features), lambda: iter([as_batch(cells, 1)]), ReadOptions())
