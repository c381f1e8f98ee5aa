"""Turns nodes into rows of the file.

A row is known by the id of its node's first point, and names its children in the same way. So it depends on nothing
but the node's content: it is the same whichever arena holds the node, and whatever else was edited.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kdgui.index.jit import inlined, kernel
from kdgui.index.lanes import unsigned
from kdgui.index.layout import NONE, TAG_BITS, Floats, Ints, Version
from kdgui_storage import NO_CHILD, NodeHeaders, NodeRows

BATCH_BYTES = 1 << 20
ROW_BYTES = 40  # What a row takes besides its points.
WORD_BYTES = 8
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Words = NDArray[np.uint64]


def point_bytes(dim: int) -> int:
    """A point is a word for its key, then a word for each coordinate."""
    return WORD_BYTES * (1 + dim)


def batches(sizes: Ints) -> list[slice]:
    """Cut rows of these sizes into runs that are small enough to stay in the cache, and to hear Cancel soon."""
    if not len(sizes):
        return []
    batch_numbers = (np.cumsum(sizes + ROW_BYTES) - sizes) // BATCH_BYTES
    starts = (np.flatnonzero(batch_numbers[1:] != batch_numbers[:-1]) + 1).tolist()
    return [slice(*ends) for ends in pairwise([0, *starts, len(sizes)])]


def sizes_of(version: Version, nodes: Ints) -> Ints:
    return version.arena.arrays.nodes["held"][nodes].astype(np.int64) * point_bytes(version.dim)


def ids_of(version: Version, nodes: NDArray[np.integer]) -> Ints:
    arrays = version.arena.arrays
    return np.where(nodes == NONE, NO_CHILD, arrays.keys[arrays.nodes["start"][nodes]] >> TAG_BITS)


def headers_of(version: Version, nodes: Ints) -> NodeHeaders:
    records = version.arena.arrays.nodes
    ids, lefts, rights = ids_of(version, np.array([nodes, records["left"][nodes], records["right"][nodes]]))
    return NodeHeaders(ids, records["axis"][nodes].astype(np.int64), lefts, rights, sizes_of(version, nodes))


def splits_of(version: Version, nodes: Ints) -> Floats:
    """NaN for a leaf of several slots, which splits nothing."""
    records = version.arena.arrays.nodes
    splitting = (records["height"][nodes] > 1) | (version.options.leaf_size == 1)
    return np.where(splitting, records["split"][nodes], np.nan)


def pack(version: Version, nodes: Ints) -> NodeRows:
    headers = headers_of(version, nodes)
    records, coordinates, keys = version.arena.arrays.nodes, version.arena.arrays.coordinates, version.arena.arrays.keys
    points = bytearray(int(headers.sizes.sum()))
    words = np.frombuffer(points, np.uint64)
    starts, held = records["start"][nodes], records["held"][nodes]
    _pack.sized(len(words))(coordinates.view(np.uint64), keys.view(np.uint64), starts, held, words)
    if not np.little_endian:
        words.byteswap(inplace=True)
    return NodeRows(headers, points)


def words_of(rows: NodeRows) -> Words:
    words = np.frombuffer(rows.points, "<u8").astype(np.uint64, copy=False)
    words.flags.writeable = False  # Kernels are compiled again for arrays that differ in this.
    return words


def checksum_of(rows: NodeRows) -> int:
    words = words_of(rows)
    ids, axes, lefts, rights, sizes = rows.headers
    columns = np.column_stack([ids, axes, lefts, rights]).view(np.uint64)
    return int(_checksum.sized(2 * (len(words) + columns.size))(columns, sizes // WORD_BYTES, words))


@kernel
def _pack(coordinates: Words, keys: Words, starts: NDArray[np.int32], held: NDArray[np.int32], words: Words) -> None:
    position, stride = 0, 1 + len(coordinates)
    for row in range(len(starts)):
        for slot in range(starts[row], starts[row] + held[row]):
            words[unsigned(position)] = keys[unsigned(slot)]
            for axis in range(len(coordinates)):
                words[unsigned(position + 1 + axis)] = coordinates[axis, unsigned(slot)]
            position += stride


@inlined
def _mix(digest: np.uint64, word: np.uint64) -> np.uint64:
    """Each step can be undone, so a change to one word always changes the digest."""
    product = (digest ^ word) * MULTIPLIER
    return product ^ (product >> np.uint64(32))


@kernel
def _checksum(columns: Words, lengths: Ints, words: Words) -> np.uint64:
    total = np.uint64(0)
    position = 0
    for row in range(len(columns)):
        digest = MULTIPLIER
        for column in range(columns.shape[1]):
            digest = _mix(digest, columns[row, column])
        for offset in range(lengths[row]):
            digest = _mix(digest, words[unsigned(position + offset)])
        position += lengths[row]
        # Two more rounds spread the last word, or like changes to two rows could cancel in the sum.
        total += _mix(_mix(digest, np.uint64(0)), np.uint64(0))
    return total
