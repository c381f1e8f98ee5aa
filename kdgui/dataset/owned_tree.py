"""A dataset's tree, which anyone may query and only the dataset may edit."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from kdgui.errors import KdguiError
from kdgui.index.tree import KDTree


class OwnedTree(KDTree):
    _editing_thread: int | None = None

    def reserved(self) -> AbstractContextManager[Any]:
        """Make any other thread that would edit wait."""
        return self._writing

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Let this thread edit, and make any other that would wait."""
        with self._writing:
            outer, self._editing_thread = self._editing_thread, threading.get_ident()
            try:
                yield
            finally:
                self._editing_thread = outer

    def rebuild(self, *args: Any, **options: Any) -> None:
        self._check_unlocked()
        super().rebuild(*args, **options)

    def _edit(self, *args: Any, **options: Any) -> None:
        self._check_unlocked()
        super()._edit(*args, **options)

    def _defer(self, point: Any) -> bool:
        return False

    def _check_unlocked(self) -> None:
        if self._editing_thread != threading.get_ident():
            raise KdguiError("This tree belongs to a dataset. Edit the dataset, so that labels and undo keep up.")
