"""Points' names.

They are kept as pages of JSON text. A million names then take a thousand objects, an edit copies one page, and saving
and opening move the pages as they are.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kdgui.errors import BadArgumentError
from kdgui.index.layout import Ints

PAGE_SIZE = 1024


class Names:
    """An immutable map from ids to names. Page p lists the name, or null, of each id from `p * PAGE_SIZE` on."""

    def __init__(self, pages: dict[int, str] | None = None) -> None:
        self.pages = pages or {}

    def __bool__(self) -> bool:
        return bool(self.pages)

    def get(self, ids: Any) -> list[str | None]:
        ids = np.asarray(ids, np.int64).reshape(-1)
        names = np.full(len(ids), None, object)
        if self.pages:
            for number, rows in _by_page(ids):
                names[rows] = self._page(number)[ids[rows] % PAGE_SIZE]
        return names.tolist()

    def updated(self, ids: Ints, names: Sequence[str | None] | None) -> "Names":
        """With these names for these ids; None takes a name, or all of them, away."""
        if names is None and not self.pages:
            return self
        given = np.full(len(ids), None, object)
        given[:] = names
        pages = dict(self.pages)
        for number, rows in _by_page(ids):
            page = self._page(number)
            page[ids[rows] % PAGE_SIZE] = given[rows]
            entries = page.tolist()
            while entries and entries[-1] is None:
                entries.pop()
            pages[number] = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
            if not entries:
                del pages[number]
        return Names(pages)

    def _page(self, number: int) -> np.ndarray:
        page, entries = np.full(PAGE_SIZE, None, object), json.loads(self.pages.get(number, "[]"))
        page[: len(entries)] = entries
        return page


def _by_page(ids: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(ids, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(ids[order] // PAGE_SIZE)) + 1):
        if len(rows):
            yield int(ids[rows[0]]) // PAGE_SIZE, rows


def as_names(names: Any, count: int) -> list[str | None] | None:
    """One name for each point, where a missing value or empty text is no name."""
    if names is None:
        return None
    given = names if np.iterable(names) and not isinstance(names, str) else [names]
    texts = [name or None if type(name) is str else _spelled(name) for name in given]
    if len(texts) != count:
        raise BadArgumentError(f"There are {count} points but {len(texts)} names.")
    try:
        "".join(filter(None, texts)).encode()
    except UnicodeEncodeError:
        raise BadArgumentError("A point's name is not valid Unicode.") from None
    return texts


def _spelled(name: Any) -> str | None:
    text = str(name)
    # Data frames mark a gap with NaN or with an object of their own, never with a string.
    is_missing = not isinstance(name, str) and text in ("None", "nan", "<NA>", "NaT")
    return None if is_missing else text or None


def default_name(point_id: int) -> str:
    """A, B, … Z, AA, AB, … as a spreadsheet names its columns."""
    rest, letter = divmod(point_id, 26)
    return (default_name(rest - 1) if rest else "") + chr(ord("A") + letter)
