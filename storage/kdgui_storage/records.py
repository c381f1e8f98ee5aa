"""What a file holds, as plain values."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_CHILD = -1
CHECKSUM_MODULUS = 1 << 64

Signature = tuple[int, ...]
Row = tuple[Any, ...]  # A table's name, then the values of one of its rows.


class Summary(NamedTuple):
    root: int | None
    points: int
    nodes: int
    next_id: int
    leaf_size: int
    split: str
    balance: int
    label_name: str


class Settings(NamedTuple):
    k: int
    metric: str
    p: float
    weights: str
    ties: str
    scale: str


class Label(NamedTuple):
    tag: int
    name: str
    color: str


class Origin(NamedTuple):
    """The file that a recovery file stands in for. Untitled work has no path and no revision."""

    title: str
    path: bytes | None
    revision: str | None


class Revision(NamedTuple):
    token: str
    checksum: int


class Description(NamedTuple):
    """Everything but the nodes."""

    summary: Summary
    settings: Settings
    features: tuple[str, ...]
    labels: tuple[Label, ...]
    names: Mapping[int, str]
    origin: Origin | None = None

    def rows(self) -> set[Row]:
        rows: set[Row] = {("dataset", 1, *self.summary), ("settings", 1, *self.settings)}
        rows.update(("features", *feature) for feature in enumerate(self.features))
        rows.update(("labels", *label) for label in self.labels)
        rows.update(("names", *page) for page in self.names.items())
        if self.origin:
            rows.add(("origin", 1, *self.origin))
        return rows


class NodeHeaders(NamedTuple):
    """Rows of the `nodes` table without their points, a column an array."""

    ids: NDArray[np.int64]
    axes: NDArray[np.int64]
    lefts: NDArray[np.int64]
    rights: NDArray[np.int64]
    sizes: NDArray[np.int64]  # How many bytes of points each row has.

    def part(self, span: slice) -> "NodeHeaders":
        return NodeHeaders(*(column[span] for column in self))


class NodeRows(NamedTuple):
    headers: NodeHeaders
    points: bytes | bytearray  # Each row's, end to end.


def checksum_of(rows: Iterable[Row]) -> int:
    """A file's checksum is a sum over its rows, so a save corrects it without reading the rows that it leaves."""
    digests = (hashlib.sha256(json.dumps(row, default=bytes.hex).encode()).digest() for row in rows)
    return sum(int.from_bytes(digest[:8], "little") for digest in digests) % CHECKSUM_MODULUS
