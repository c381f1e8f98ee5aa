"""How a tree lies in memory.

A tree lives in four flat arrays. `nodes` has a record a node, and `boxes` the tightest box around each node's subtree.
`coordinates` and `keys` have a *slot* a point; coordinates are stored a row an axis, so that a leaf is measured with
vector instructions. A node owns the `held` slots from `start` on: one for an inner node, up to `leaf_size` for a leaf.
A leaf is a node without children.

A key is a point's id shifted left over a 16-bit *tag*, which the tree carries but never reads. Keys therefore sort as
ids do, and whoever owns the tree finds its tag beside each point with no second lookup.

The invariants, which every kernel relies on and none checks:

* Points to the left of a node come before the node's point in (coordinate on the node's axis, key) order, and points
  to the right come after it.
* `split` is the coordinate of the node's first point on its `axis`. Leaves have an axis too: the one that follows
  their parent's.
* `count`, `height`, `lowest`, `identical`, `tied` and the box follow from the subtree: `walk.refresh` derives them.
* The slot arrays end in at least `PADDING` unused slots, so a vector load may run past a node's last point.
* Nothing that a published `Version` can reach is ever written again. An edit appends copies of the nodes on its path
  and publishes a new root. So a reader needs no lock, a failed edit leaves no trace, and undo is going back to an
  older root. When the arrays fill up, the live nodes are copied to new ones, and older versions keep the old.
"""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Nodes = NDArray[Any]

NONE = -1
LOW, HIGH = 0, 1
PADDING = 32
TAG_BITS = 16
TAG_MASK = (1 << TAG_BITS) - 1
MAX_ID = (1 << 46) - 1

NODE = np.dtype(
    (
        np.record,
        [
            ("split", np.float64),
            ("lowest", np.int64),  # The lowest key in the subtree.
            ("left", np.int32),
            ("right", np.int32),
            ("start", np.int32),
            ("held", np.int32),
            ("room", np.int32),  # Slots reserved from `start` on; at least `held`.
            ("count", np.int32),
            ("height", np.int32),  # A leaf has height 1.
            ("axis", np.int16),
            ("identical", np.int8),  # 1 if the subtree has several points, all with the same coordinates.
            ("tied", np.int8),  # 1 if the subtree is large and points on its left share the split's coordinate.
        ],
    ),
    align=True,
)


def plain_array(array: Any, dtype: Any = None) -> NDArray[Any]:
    """An array of the one kind that kernels are compiled for: contiguous, aligned and writable."""
    return np.require(array, dtype, ("C", "A", "W", "E"))


class Arrays(NamedTuple):
    nodes: Nodes
    coordinates: Floats
    keys: Ints
    boxes: Floats  # [node, axis, LOW or HIGH]


class Arena:
    """The arrays that successive versions of a tree share, and how much of them is taken."""

    def __init__(self, dim: int, nodes: int, slots: int) -> None:
        # An odd number of cache lines a row keeps the rows of a wide table from evicting each other.
        slots = ((slots + PADDING + 7) // 8 | 1) * 8
        self.arrays = Arrays(
            np.zeros(nodes, NODE), np.zeros((dim, slots)), np.zeros(slots, np.int64), np.zeros((nodes, dim, 2))
        )
        self.used_nodes = 0
        self.used_slots = 0
        self.lock = threading.Lock()  # Held while appending.

    def __getstate__(self) -> tuple[Arrays, int, int]:
        return self.arrays, self.used_nodes, self.used_slots

    def __setstate__(self, state: tuple[Arrays, int, int]) -> None:
        arrays, self.used_nodes, self.used_slots = state
        # joblib hands workers read-only memory maps, and numba would compile each kernel again for those.
        self.arrays = Arrays(plain_array(arrays.nodes, NODE), *map(plain_array, arrays[1:]))
        self.lock = threading.Lock()

    @classmethod
    def holding(cls, dim: int, nodes: int, slots: int) -> "Arena":
        """An arena whose first `nodes` and `slots` the caller will fill, with some space left for edits."""
        arena = cls(dim, nodes + nodes // 4 + 256, slots + slots // 8 + 256)
        arena.used_nodes, arena.used_slots = nodes, slots
        return arena

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)


class Options(NamedTuple):
    leaf_size: int = 32
    split: str = "widest"
    balance: bool = True


class Version(NamedTuple):
    """A tree at one moment. It never changes."""

    arena: Arena
    root: int
    size: int
    depth: int
    options: Options
    packed: bool = False  # Whether the first `size` slots are exactly its points.

    @property
    def dim(self) -> int:
        return len(self.arena.arrays.coordinates)
