"""Finds points by id. The tree is ordered by place, so removing or moving a point starts here."""

import numpy as np

from kdgui.errors import BadArgumentError
from kdgui.index.layout import TAG_BITS, Floats, Ints, Version
from kdgui.index.walk import packed


def in_id_order(version: Version) -> tuple[Ints, Floats]:
    """A version's keys, ascending, and its points beside them."""
    coordinates, keys = packed(version)
    order = np.argsort(keys[: version.size])
    points = np.empty((version.size, version.dim))
    for axis, row in enumerate(coordinates):
        points[:, axis] = row[order]
    return keys[order], points


class Catalog:
    """The points of one version in id order. It can follow edits, which is cheaper than listing them anew."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.keys, self.points = in_id_order(version)
        self._present = np.ones(version.size, bool)
        self._length = version.size

    def rows_of(self, ids: Ints) -> Ints:
        rows, known = self._look_up(ids)
        if not known.all():
            raise BadArgumentError(f"There is no point with id {ids[~known][0]}.")
        return rows

    def has(self, ids: Ints) -> np.ndarray:
        return self._look_up(ids)[1]

    def _look_up(self, ids: Ints) -> tuple[Ints, np.ndarray]:
        if self._length == 0:
            return ids, np.zeros(len(ids), bool)
        rows = np.minimum(self.keys[: self._length].searchsorted(ids << TAG_BITS), self._length - 1)
        return rows, (self.keys[rows] >> TAG_BITS == ids) & self._present[rows]

    def append(self, keys: Ints, points: Floats) -> None:
        added = slice(self._length, self._length + len(keys))
        if added.stop > len(self.keys):
            kept = np.flatnonzero(self._present[: self._length])
            rows = np.pad(kept, (0, len(keys) + len(kept) // 4 + 64))
            if self._length:
                self.keys, self.points = self.keys[rows], self.points[rows]
            else:
                self.keys, self.points = np.empty_like(rows), np.empty((len(rows), points.shape[1]))
            self._present = np.ones(len(rows), bool)
            added = slice(len(kept), len(kept) + len(keys))
        self.keys[added], self.points[added], self._length = keys, points, added.stop

    def discard(self, rows: Ints) -> None:
        self._present[rows] = False
