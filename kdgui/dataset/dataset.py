"""Labelled points that can be edited, undone, saved and opened."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass, as_color, as_text, encode, in_order, with_names
from kdgui.dataset.features import as_features, default_features, in_feature_order
from kdgui.dataset.history import History
from kdgui.dataset.names import Names, as_names
from kdgui.dataset.owned_tree import OwnedTree
from kdgui.dataset.state import State
from kdgui.dataset.view import DatasetView
from kdgui.errors import BadArgumentError, KdguiError
from kdgui.index import checks
from kdgui.index.build import build
from kdgui.index.layout import TAG_BITS, Ints
from kdgui.index.walk import compacted


class Dataset(DatasetView):
    """Labelled points in a kd-tree. Every edit is one undo step, and either happens whole or not at all.

    >>> data = Dataset([(0, 0), (1, 0), (5, 5)], ["low", "low", "high"])
    >>> data.classify((4, 4), k=1).labels
    'high'
    >>> data.remove([2])
    >>> data.undo()
    True
    >>> len(data)
    3
    """

    tree: OwnedTree

    def __init__(
        self,
        points: ArrayLike = (),
        labels: Any = (),
        features: Sequence[str] | None = None,
        names: Sequence[str | None] | None = None,
        *,
        label_name: str = "label",
        settings: Settings | None = None,
        leaf_size: int = 32,
        split: str = "widest",
        balance: bool = True,
    ) -> None:
        options = checks.as_options(leaf_size, split, balance)
        if not isinstance(settings, Settings | None):
            raise BadArgumentError(f"settings must be a Settings object; got {settings!r}.")
        named = None if features is None else as_features(features)
        if isinstance(points, list | tuple) and not points:
            points = np.empty((0, 2 if named is None else len(named)))
        rows, _ = checks.as_points(in_feature_order(points, named) if named else points, None)
        dim = rows.shape[1]
        feature_names = default_features(points, dim) if named is None else named
        if len(feature_names) != dim:
            raise BadArgumentError(
                f"The points have {dim} coordinates each, but {len(feature_names)} features are named."
            )
        classes, tags = _tagged((), labels, len(rows))
        ids = np.arange(len(rows))
        given = Names().updated(ids, as_names(names, len(rows)))
        counts = tuple(np.bincount(tags, minlength=len(classes)).tolist())
        version = build(rows, ids << TAG_BITS | tags, options)
        label_name = as_text(label_name, "label_name")
        self._adopt(
            State(version, feature_names, classes, counts, given, settings or Settings(), label_name), len(rows)
        )

    @classmethod
    def from_state(cls, state: State, next_id: int) -> "Dataset":
        data = cls.__new__(cls)
        data._adopt(state, next_id)
        return data

    @staticmethod
    def from_table(path: str | os.PathLike[str], label: Any = None, features: Any = None, **options: Any) -> "Dataset":
        """Read a CSV, Excel, ODS, Parquet, ARFF or .tab file. `import_report` says what was chosen and left out."""
        from kdgui.dataset import importing

        return importing.from_table(path, label=label, features=features, **options)

    @staticmethod
    def open(path: str | os.PathLike[str]) -> "Dataset":
        """Open a .kdtree file: the very tree that was saved."""
        from kdgui.dataset import files

        return files.open_dataset(path)

    def _adopt(self, state: State, next_id: int) -> None:
        self.state = state
        self.tree = OwnedTree.from_version(state.version, next_id)
        self.file: Any = None  # What `files` needs to know in order to save only the changes.
        self.import_report: Any = None
        self._saved: State | None = state
        self._history = History()
        self._open_edits: list[tuple[str, State]] = []
        self._derived = {}

    def __repr__(self) -> str:
        return f"Dataset({len(self):,} points, features={self.features}, {len(self.state.classes)} classes)"

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset.from_state, (replace(self.state, version=compacted(self.state.version)), self.next_id)

    def snapshot(self) -> "Dataset":
        """An independent copy without history or file. It takes no time, whatever the size."""
        copy = Dataset.from_state(self.state, self.next_id)
        copy.tree = OwnedTree.from_version(copy.state.version, copy.next_id, self.tree)
        copy._derived = self._derived
        return copy

    __copy__ = snapshot

    @property
    def next_id(self) -> int:
        return self.tree.next_id

    # The file

    @property
    def path(self) -> Path | None:
        return None if self.file is None else self.file.path

    @property
    def modified(self) -> bool:
        """Whether anything differs from what was last saved, opened or constructed."""
        state, saved = self.state, self._saved
        return saved is None or not state.same_content(saved) or state.settings != saved.settings

    def save(self, path: str | os.PathLike[str] | None = None, **options: Any) -> None:
        """Save to `path`, or write what has changed to the file that the dataset came from."""
        from kdgui.dataset import files

        files.save(self, path, **options)

    def mark_saved(self, state: State | None, link: Any) -> None:
        """Note that the linked file holds `state`. With None, the dataset counts as modified until it is saved."""
        self._saved, self.file = state, link

    # Points

    def insert(self, points: ArrayLike, labels: Any, names: Sequence[str | None] | None = None) -> Ints:
        """Add points, with one label for all or one for each, and return their ids."""
        rows, _ = checks.as_points(self._by_name(points), self.tree.dim)
        with self._changing(_counted("Add", len(rows))) as state:
            classes, tags = _tagged(state.classes, labels, len(rows))
            given = as_names(names, len(rows))
            ids = self.tree.insert(rows, tags)
            self._publish(classes, added=tags, names=state.names.updated(ids, given) if given else state.names)
        return ids

    def remove(self, ids: ArrayLike) -> None:
        removed = checks.as_ids(ids)
        with self._changing(_counted("Remove", len(removed))) as state:
            tags = self.tree.tags_of(removed)
            self.tree.remove(removed)
            self._publish(state.classes, removed=tags, names=state.names.updated(removed, None))

    def move(self, ids: ArrayLike, points: ArrayLike) -> None:
        moved = checks.as_ids(ids)
        with self._changing(_counted("Move", len(moved))) as state:
            self.tree.move(moved, self._by_name(points))
            self._publish(state.classes)

    def relabel(self, ids: ArrayLike, labels: Any) -> None:
        changed = checks.as_distinct_ids(ids)
        with self._changing(_counted("Relabel", len(changed))) as state:
            classes, new = _tagged(state.classes, labels, len(changed))
            old = self.tree.tags_of(changed)
            self.tree.retag(changed[old != new], new[old != new])
            self._publish(classes, added=new, removed=old)

    def rename(self, ids: ArrayLike, names: Any) -> None:
        renamed = checks.as_distinct_ids(ids)
        with self._changing(_counted("Rename", len(renamed))) as state:
            self.tree.tags_of(renamed)  # Refuses an unknown id.
            self._publish(state.classes, names=state.names.updated(renamed, as_names(names, len(renamed))))

    def clear(self) -> None:
        """Remove every point. The classes stay."""
        with self._changing("Clear") as state:
            if state.version.size:
                self.tree.version = build(np.empty((0, self.tree.dim)), np.empty(0, np.int64), self.tree.options)
                self.state = replace(state, version=self.tree.version, counts=(0,) * len(state.counts), names=Names())

    # Classes

    def add_class(self, name: str, color: str | None = None) -> None:
        with self._changing("Add class") as state:
            name = self._unused_name(name)
            self._publish(with_names(state.classes, [name]))
            if color is not None:
                self.recolor_class(name, color)

    def rename_class(self, old: str, new: str) -> None:
        with self._changing("Rename class"):
            self._alter_class(old, name=old if new == old else self._unused_name(new))

    def recolor_class(self, name: str, color: str) -> None:
        with self._changing("Recolour class"):
            self._alter_class(name, color=as_color(color))

    def remove_class(self, name: str) -> None:
        """Remove a class and all of its points."""
        with self._changing("Delete class") as state:
            index = self._index_of(name)
            self.remove(self.ids[self.class_indexes == index])
            self._publish(state.classes[:index] + state.classes[index + 1 :])

    def _alter_class(self, current_name: str, **changes: Any) -> None:
        classes, index = list(self.state.classes), self._index_of(current_name)
        classes[index] = replace(classes[index], **changes)
        self._publish(in_order(classes))

    def _index_of(self, name: str) -> int:
        if name not in self.state.class_names:
            raise BadArgumentError(f"There is no class called {name!r}.")
        return self.state.class_names.index(name)

    def _unused_name(self, name: str) -> str:
        name = as_text(name, "A class's name")
        if name in self.state.class_names:
            raise BadArgumentError(f"There is already a class called {name!r}.")
        return name

    # The tree and the classifier

    def rebuild(self, order: str = "median", **options: Any) -> None:
        """As `KDTree.rebuild`."""
        with self._changing("Rebuild tree") as state:
            self.tree.rebuild(order, **options)
            self._publish(state.classes)

    def set_balance(self, balance: bool) -> None:
        """Switch automatic balancing on or off. No line moves until the next edit."""
        with self._changing("Change balancing") as state:
            self.tree.version = state.version._replace(options=checks.as_options(*state.version.options[:2], balance))
            self._publish(state.classes)

    def configure(self, **settings: Any) -> None:
        """Change the classifier's saved settings. This is not an undo step, and undo leaves them alone."""
        with self.tree.unlocked():
            if (changed := self.state.settings.replace(**settings)) != self.state.settings:
                self.state = replace(self.state, settings=changed)

    # Undo

    @contextmanager
    def edit(self, text: str) -> Iterator[None]:
        """Make all edits inside the block one undo step, and take them back if it raises.

        Other threads' edits wait for the block to end, so that they are not taken back with it.
        """
        with self.tree.reserved():
            self.begin_edit(text)
            try:
                yield
            except BaseException:
                self.cancel_edit()
                raise
            self.end_edit()

    def begin_edit(self, text: str) -> None:
        self._open_edits.append((text, self.state))

    def end_edit(self) -> None:
        text, before = self._close_edit()
        if not self._open_edits and not self.state.same_content(before):
            self._history.record(text, before, self.state)

    def cancel_edit(self) -> None:
        self._restore(self._close_edit()[1])

    def _close_edit(self) -> tuple[str, State]:
        if not self._open_edits:
            raise KdguiError("No edit has begun.")
        return self._open_edits.pop()

    def undo(self) -> bool:
        """Take back the last edit, node for node. Returns whether there was one."""
        return self._travel(self._history.undo)

    def redo(self) -> bool:
        return self._travel(self._history.redo)

    @property
    def undo_text(self) -> str | None:
        return self._history.past[-1].text if self._history.past else None

    @property
    def redo_text(self) -> str | None:
        return self._history.future[-1].text if self._history.future else None

    def _travel(self, step: Any) -> bool:
        with self.tree.unlocked():
            if self._open_edits:
                raise KdguiError(f"{self._open_edits[0][0]} has to finish before anything is undone or redone.")
            state = step(self.state)
            if state is not None:
                self._restore(state)
            return state is not None

    def _restore(self, state: State) -> None:
        self.tree.version = state.version
        self.state = state if state.settings == self.state.settings else replace(state, settings=self.state.settings)

    @contextmanager
    def _changing(self, text: str) -> Iterator[State]:
        with self.tree.unlocked(), self.edit(text):
            yield self.state

    def _publish(self, classes: tuple[LabelClass, ...], added: Any = (), removed: Any = (), **changes: Any) -> None:
        """Move to the state with the tree as it is now, given the tags that it has gained and lost."""
        state = self.state
        counts = dict(zip((each.tag for each in state.classes), state.counts, strict=True))
        for tags, sign in ((added, 1), (removed, -1)):
            for tag, count in enumerate(np.bincount(tags).tolist() if len(tags) else ()):
                counts[tag] = counts.get(tag, 0) + sign * count
        ordered = tuple(counts.get(each.tag, 0) for each in classes)
        self.state = replace(state, version=self.tree.version, classes=classes, counts=ordered, **changes)


def _tagged(classes: tuple[LabelClass, ...], labels: Any, count: int) -> tuple[tuple[LabelClass, ...], Ints]:
    """The classes with any new labels among them, and each point's tag."""
    names, codes = encode(labels, count)
    classes = with_names(classes, names)
    tag_of = {each.name: each.tag for each in classes}
    return classes, np.array([tag_of[name] for name in names], np.int64)[codes]


def _counted(verb: str, count: int) -> str:
    return f"{verb} point" if count == 1 else f"{verb} {count:,} points"
