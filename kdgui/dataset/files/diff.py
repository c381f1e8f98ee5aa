"""Finds the rows in which two versions of a tree differ."""

import numpy as np

from kdgui.dataset.files import rows
from kdgui.index.layout import NONE, Ints, Version
from kdgui.index.walk import live_nodes


def changed_nodes(old: Version, new: Version) -> tuple[Ints, Ints]:
    """The nodes of `old` whose rows must go, and the nodes of `new` whose rows must come."""
    if old.arena is new.arena:
        going, coming = _unshared(old, new)
    else:
        going, coming = live_nodes(old), live_nodes(new)

    # An edit copies its whole path, though most of those copies give the same row as before.
    _, in_going, in_coming = np.intersect1d(
        rows.ids_of(old, going), rows.ids_of(new, coming), assume_unique=True, return_indices=True
    )
    same = _same_rows(old, going[in_going], new, coming[in_coming])
    return np.delete(going, in_going[same]), np.delete(coming, in_coming[same])


def _unshared(old: Version, new: Version) -> tuple[Ints, Ints]:
    """Walk two versions in one arena side by side, a level at a time, skipping every subtree that they share."""
    records = old.arena.arrays.nodes
    lefts, rights = records["left"], records["right"]
    pairs = np.array([[old.root, new.root]], np.int64)
    levels = [pairs[:0]]
    while len(pairs := pairs[pairs[:, 0] != pairs[:, 1]]):
        levels.append(pairs)
        absent = pairs == NONE
        pairs = np.concatenate([np.where(absent, NONE, lefts[pairs]), np.where(absent, NONE, rights[pairs])])
    going, coming = np.concatenate(levels).T
    return going[going != NONE], coming[coming != NONE]


def _same_rows(old: Version, old_nodes: Ints, new: Version, new_nodes: Ints) -> np.ndarray:
    same = np.all(np.equal(rows.headers_of(old, old_nodes), rows.headers_of(new, new_nodes)), axis=0)
    alike = np.flatnonzero(same)
    for batch in rows.batches(rows.sizes_of(old, old_nodes[alike])):
        before, after = rows.pack(old, old_nodes[alike[batch]]), rows.pack(new, new_nodes[alike[batch]])
        first_words = (np.cumsum(before.headers.sizes) - before.headers.sizes) // rows.WORD_BYTES
        same[alike[batch]] = np.logical_and.reduceat(rows.words_of(before) == rows.words_of(after), first_words)
    return same
