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
        self._hold(*in_id_order(version), coming=0)

    def _hold(self, keys: Ints, points: Floats, coming: int) -> None:
        self._length, rows = len(keys), coming + len(keys) * 9 // 8 + 64
        self.keys, self.points = np.empty(rows, np.int64), np.empty((rows, points.shape[1]))
        self.keys[: self._length], self.points[: self._length] = keys, points
        self._present = np.ones(rows, bool)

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
        if self._length + len(keys) > len(self.keys):
            kept = np.flatnonzero(self._present[: self._length])
            self._hold(self.keys[kept], self.points.take(kept, axis=0), coming=len(keys))
        added = slice(self._length, self._length + len(keys))
        self.keys[added], self.points[added], self._length = keys, points, added.stop

    def discard(self, rows: Ints) -> None:
        self._present[rows] = False
