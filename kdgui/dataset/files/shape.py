"""Checks that the rows of a file form one tree, and gives each its place in an arena."""

import numpy as np

from kdgui.dataset.files.rows import point_bytes
from kdgui.index.jit import kernel
from kdgui.index.layout import NONE, Ints, Nodes
from kdgui_storage import NO_CHILD, DamagedError, NodeHeaders, Summary


def refuse_any(faulty: np.ndarray, ids: Ints, fault: str) -> None:
    if faulty.any():
        raise DamagedError(f"node {ids[faulty.argmax()]} {fault}")


def check_rows(headers: NodeHeaders, dim: int, leaf_size: int) -> Ints:
    """Check what each row says of itself. Returns how many points each holds."""
    held, spare_bytes = np.divmod(headers.sizes, point_bytes(dim))
    is_leaf = (headers.lefts == NO_CHILD) & (headers.rights == NO_CHILD)
    refuse_any((spare_bytes != 0) | (held == 0), headers.ids, "has a blob of points of the wrong size")
    refuse_any((headers.axes < 0) | (headers.axes >= dim), headers.ids, "has an axis that is not a feature")
    refuse_any(is_leaf & (held > leaf_size), headers.ids, "has a blob of more points than the size of a leaf")
    refuse_any(~is_leaf & (held > 1), headers.ids, "has children but is the size of a leaf")
    return held


def link_rows(headers: NodeHeaders, summary: Summary) -> tuple[int, Ints, Ints]:
    """The root's row, and each row's children as rows. No row is reached twice by following them from the root."""
    ids = headers.ids
    root = int(np.searchsorted(ids, summary.root or 0))
    if root == len(ids) or ids[root] != summary.root:
        raise DamagedError("its root node is missing")
    lefts, rights = _rows_of(np.stack([headers.lefts, headers.rights]), ids)
    parents = np.bincount(np.concatenate([lefts, rights, [root]]) - NONE, minlength=len(ids) + 1)[1:]
    refuse_any(parents > 1, ids, "is reached twice: it is in a cycle, or has two parents")
    refuse_any(parents == 0, ids, "is cut off from the root")
    return root, lefts, rights


def _rows_of(children: Ints, ids: Ints) -> Ints:
    if 0 <= ids[0] <= ids[-1] < 64 * len(ids):  # The usual case, in which a table is several times as fast.
        row_of_id = np.zeros(ids[-1] + 1, np.int32)
        row_of_id[ids] = np.arange(len(ids))
        rows = row_of_id.take(children, mode="clip").astype(np.int64)
    else:
        rows = np.searchsorted(ids, children).clip(max=len(ids) - 1)
    present = children != NO_CHILD
    refuse_any((present & (ids[rows] != children)).any(axis=0), ids, "has a dangling child, which is not in the file")
    return np.where(present, rows, NONE)


def lay_out(headers: NodeHeaders, held: Ints, links: tuple[int, Ints, Ints], nodes: Nodes) -> Ints:
    """Fill `nodes` in preorder, with slots in order, which is how searches read them. Returns each row's node."""
    places = np.full(len(held), NONE, np.int64)
    _lay_out.sized(20 * len(held))(*links, headers.axes, held, nodes, places, np.empty(len(held), np.int64))
    refuse_any(places == NONE, headers.ids, "is cut off from the root by a cycle")
    return places


@kernel
def _lay_out(
    root: int, lefts: Ints, rights: Ints, axes: Ints, held: Ints, nodes: Nodes, places: Ints, path: Ints
) -> None:
    row, waiting, next_node, next_slot = root, 0, 0, 0
    while row != NONE or waiting:
        if row != NONE:
            places[row] = next_node
            next_node += 1
            path[waiting] = row
            waiting += 1
            row = lefts[row]
        else:  # The left side of the last waiting row is done.
            waiting -= 1
            row = path[waiting]
            node = nodes[places[row]]
            node.left = NONE if lefts[row] == NONE else places[row] + 1
            node.right = NONE if rights[row] == NONE else next_node
            node.axis = axes[row]
            node.start = next_slot
            node.held = node.room = held[row]
            next_slot += held[row]
            row = rights[row]
