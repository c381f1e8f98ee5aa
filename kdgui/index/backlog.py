"""Points that were inserted one at a time, and are not yet in the tree.

One insert copies a whole path, and calling a kernel costs more than the insert itself. So single points wait in a run
of the arena's slots, which a single query scans besides searching the tree. Anything else first has them inserted as
one batch. A batch grows the very tree that its points would one by one, so the wait cannot be seen.
"""

from typing import NamedTuple

import numpy as np

from kdgui.index.layout import PADDING, Floats, Ints, Version

BACKLOG_POINTS = 1024
WORTH_WAITING = 256  # A smaller tree takes its points at once.


class Backlog(NamedTuple):
    """A version, and the slots from `start` to `stop` that wait to join it. Those up to `end` are reserved."""

    version: Version
    start: int = 0
    stop: int = 0
    end: int = 0

    def waiting(self) -> tuple[Floats, Ints]:
        tree = self.version.arena.arrays
        return np.ascontiguousarray(tree.coordinates[:, self.start : self.stop].T), tree.keys[
            self.start : self.stop
        ].copy()


def reserve(version: Version) -> Backlog:
    """An empty backlog, with no room in it if the arena is full."""
    arena = version.arena
    with arena.lock:
        start = arena.used_slots
        arena.used_slots = min(start + BACKLOG_POINTS, len(arena.arrays.keys) - PADDING)
        return Backlog(version, start, start, arena.used_slots)
