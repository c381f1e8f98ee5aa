"""Translates everything but the tree between a dataset's state and the file's records."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

import kdgui_storage as storage
from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass, as_color, as_text, in_order
from kdgui.dataset.files import rows
from kdgui.dataset.names import PAGE_SIZE, Names
from kdgui.dataset.state import State
from kdgui.index.checks import as_options
from kdgui.index.layout import MAX_ID, TAG_MASK, Ints, Options, Version
from kdgui_storage import DamagedError, Description, Label, Origin, Summary


def describe(state: State, next_id: int, node_count: int, origin: Origin | None) -> Description:
    version = state.version
    root = int(rows.ids_of(version, np.array(version.root))) if version.size else None
    leaf_size, split, balance = version.options
    return Description(
        Summary(root, version.size, node_count, int(next_id), leaf_size, split, int(balance), state.label_name),
        storage.Settings(**vars(state.settings)),
        state.features,
        tuple(sorted(Label(each.tag, each.name, each.color) for each in state.classes)),
        state.names.pages,
        origin,
    )


def options_of(summary: Summary) -> Options:
    return as_options(summary.leaf_size, summary.split, bool(summary.balance))


def state_of(description: Description, version: Version, tag_counts: Ints) -> State:
    """Values that no edit could have made raise `DamagedError`, or the `BadArgumentError` that the edit would."""
    if not 0 <= description.summary.next_id <= MAX_ID:
        raise DamagedError("its id counter is out of range")
    _check_distinct(description.features, "features")
    _check_distinct((label.name for label in description.labels), "labels")
    classes = in_order(map(_class_of, description.labels))
    counts = tuple(int(tag_counts[each.tag]) for each in classes)
    if sum(counts) != version.size:
        raise DamagedError("a point has a label that is not in the table of labels")
    return State(
        version,
        tuple(as_text(name, "a feature's name") for name in description.features),
        classes,
        counts,
        _names_of(description.names, description.summary.next_id),
        Settings(**description.settings._asdict()),
        as_text(description.summary.label_name, "label_name"),
    )


def _class_of(label: Label) -> LabelClass:
    if not 0 <= label.tag <= TAG_MASK:
        raise DamagedError(f"the tag {label.tag} is out of range")
    return LabelClass(label.tag, as_text(label.name, "a label's name"), as_color(label.color))


def _check_distinct(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise DamagedError(f"two {what} are both called {name[:80]!r}")


def _names_of(pages: Mapping[int, str], next_id: int) -> Names:
    for number, page in pages.items():
        try:
            names = json.loads(page)
        except (ValueError, RecursionError):
            names = None
        is_page = isinstance(names, list) and len(names) <= PAGE_SIZE and set(map(type, names)) <= {str, type(None)}
        if not is_page or not 0 <= number * PAGE_SIZE <= next_id - len(names):
            raise DamagedError(f"page {number} of the points' names is malformed")
    return Names(dict(pages))
