"""Progress and cancelling for long work, without a callback in every signature.

Long work calls `report` between chunks. Whoever started it may `watch`, and cancels by raising from the watcher.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda fraction: None)


@contextmanager
def watch(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` with the fraction done of the work that this thread starts inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(fraction: float) -> None:
    _watcher.get()(fraction)


def part(start: float, stop: float) -> AbstractContextManager[None]:
    """Count the work inside the block as the stretch from `start` to `stop` of the whole."""
    outer = _watcher.get()
    return watch(lambda fraction: outer(start + fraction * (stop - start)))
