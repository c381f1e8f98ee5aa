"""Undo and redo. States never change, so a step is just the state to go back to."""

from collections import deque
from typing import NamedTuple

from kdgui import limits
from kdgui.dataset.state import State


class Entry(NamedTuple):
    text: str
    state: State
    nbytes: int  # What keeping it costs, beyond its neighbour.


class History:
    """Forgets its oldest steps when they grow too many or too large, but never the latest."""

    def __init__(self) -> None:
        self.past: deque[Entry] = deque()
        self.future: deque[Entry] = deque()
        self._nbytes = 0

    def record(self, text: str, before: State, after: State) -> None:
        self._nbytes -= sum(entry.nbytes for entry in self.future)
        self.future.clear()
        self._push(self.past, text, before, after)
        while len(self.past) > limits.MAX_UNDO_STEPS or (self._nbytes > limits.MAX_UNDO_BYTES and len(self.past) > 1):
            self._nbytes -= self.past.popleft().nbytes

    def undo(self, current: State) -> State | None:
        return self._step(self.past, self.future, current)

    def redo(self, current: State) -> State | None:
        return self._step(self.future, self.past, current)

    def _step(self, source: deque[Entry], target: deque[Entry], current: State) -> State | None:
        if not source:
            return None
        entry = source.pop()
        self._nbytes -= entry.nbytes
        self._push(target, entry.text, current, entry.state)
        return entry.state

    def _push(self, target: deque[Entry], text: str, kept: State, neighbor: State) -> None:
        nbytes = 0 if kept.version.arena is neighbor.version.arena else kept.version.arena.nbytes
        nbytes += 16 * len(kept.classes)
        if kept.names is not neighbor.names:
            pages = kept.names.pages.items()
            nbytes += sum(40 if neighbor.names.pages.get(number) is page else len(page) for number, page in pages)
        target.append(Entry(text, kept, nbytes))
        self._nbytes += nbytes
