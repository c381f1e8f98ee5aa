"""The kd-tree's public face."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kdgui import limits
from kdgui.errors import BadArgumentError
from kdgui.index import checks
from kdgui.index.backlog import BACKLOG_POINTS, WORTH_WAITING, Backlog, reserve
from kdgui.index.build import build
from kdgui.index.catalog import Catalog, in_id_order
from kdgui.index.edit import INSERT, MOVE, REMOVE, RETAG, edit
from kdgui.index.layout import HIGH, LOW, MAX_ID, NONE, TAG_BITS, TAG_MASK, Floats, Ints, Options, Version
from kdgui.index.metric import Metric
from kdgui.index.nearest import nearest, nearest_to_one
from kdgui.index.node import Node, path_of, root_of
from kdgui.index.ranges import within
from kdgui.index.trace import Trace
from kdgui.index.walk import compacted, live_nodes


class KDTree:
    """An exact kd-tree that takes inserts, removals and moves.

    Any number of threads may query it while another edits: a query sees the tree wholly before or wholly after an edit.

    >>> tree = KDTree([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)])
    >>> distances, ids = tree.query((3, 4.5), k=2)
    >>> ids.tolist()
    [0, 1]
    >>> tree.insert([(3, 4)]).tolist()
    [6]
    >>> tree.query_radius((3, 4.5), 2).tolist()
    [0, 6]
    """

    def __init__(self, points: ArrayLike, leaf_size: int = 32, split: str = "widest", balance: bool = True) -> None:
        options = checks.as_options(leaf_size, split, balance)
        rows, _ = checks.as_points(points, None)
        self._adopt(build(rows, None, options), len(rows))

    @classmethod
    def from_version(cls, version: Version, next_id: int, original: "KDTree | None" = None) -> Self:
        """A tree that starts as `version`. Until either is edited, it looks ids up in the `original`'s catalog."""
        tree = cls.__new__(cls)
        tree._adopt(version, next_id)
        tree._original = original if original is None or original._original is None else original._original
        return tree

    def _adopt(self, version: Version, next_id: int) -> None:
        self._backlog, self.next_id = Backlog(version), next_id
        self.dim = version.dim
        self._writing = threading.RLock()
        self._cataloguing = threading.Lock()  # Held briefly, so that a look-up never waits for a long edit.
        self._catalog: Catalog | None = None
        self._original: KDTree | None = None
        self._rebalanced = version, NONE

    def __reduce__(self) -> tuple[Any, ...]:
        return KDTree.from_version, (compacted(self.version), self.next_id)

    def __copy__(self) -> "KDTree":
        return KDTree.from_version(self.version, self.next_id, self)

    def __len__(self) -> int:
        version, start, stop, _ = self._backlog
        return version.size + stop - start

    def __contains__(self, point_id: object) -> bool:
        if not isinstance(point_id, int | np.integer) or not 0 <= point_id <= MAX_ID:
            return False
        with self._catalogued() as catalog:
            return bool(catalog.has(np.array([int(point_id)]))[0])

    def __repr__(self) -> str:
        return f"KDTree({len(self):,} points, {self.dim} features, depth {self.depth})"

    @property
    def version(self) -> Version:
        """The tree as it is now. Later edits do not change it."""
        version, start, stop, _ = self._backlog
        if start == stop:
            return version
        with self._writing:
            points, keys = self._backlog.waiting()
            self._edit(self._backlog.version, INSERT, points, keys, points)
            return self._backlog.version

    @version.setter
    def version(self, version: Version) -> None:
        self._backlog = Backlog(version)

    @property
    def depth(self) -> int:
        """The number of nodes on the longest path."""
        return self.version.depth

    @property
    def options(self) -> Options:
        return self.version.options

    @property
    def root(self) -> Node | None:
        return root_of(self.version)

    @property
    def node_count(self) -> int:
        return len(live_nodes(self.version))

    @property
    def bounds(self) -> tuple[Floats, Floats] | None:
        """The corners of the smallest box around all points."""
        version = self.version
        if version.root == NONE:
            return None
        box = version.arena.arrays.boxes[version.root]
        return box[:, LOW].copy(), box[:, HIGH].copy()

    @property
    def rebalanced(self) -> Node | None:
        """The subtree that the last edit had to rebuild, if any."""
        version, node = self._rebalanced
        if version is not self.version or node == NONE:
            return None
        tree = version.arena.arrays
        slot = tree.nodes[node].start
        return next(
            (step for step in path_of(version, tree.coordinates[:, slot], tree.keys[slot]) if step.index == node), None
        )

    def query(
        self,
        x: ArrayLike,
        k: int = 1,
        metric: str = "minkowski",
        p: float = 2,
        axis_weights: ArrayLike | None = None,
        workers: int | None = None,
    ) -> tuple[Floats, Ints]:
        """Distances and ids of the k nearest points, in (distance, id) order: (m, k) each, or (k,) for one point."""
        measure, cores = Metric.named(metric, p, axis_weights, dim=self.dim), checks.as_workers(workers)
        point, backlog = checks.plain_point(x, self.dim), self._backlog
        if point is not None and type(k) is int and 0 < k <= backlog.version.size:
            return nearest_to_one(backlog, measure, point, k)
        version = self.version
        queries, single = checks.as_points(x, self.dim, "queries")
        k = checks.as_k(k, version.size)
        limits.check_result(len(queries) * k)
        distances, ids = nearest(version, measure, queries, k, TAG_BITS, cores)
        return (distances[0], ids[0]) if single else (distances, ids)

    def query_radius(
        self,
        x: ArrayLike,
        r: ArrayLike,
        metric: str = "minkowski",
        p: float = 2,
        axis_weights: ArrayLike | None = None,
        workers: int | None = None,
    ) -> Any:
        """The ids within distance `r`, ascending: an array for one point, a list of arrays for many."""
        version = self.version
        queries, single = checks.as_points(x, version.dim, "queries")
        measure = Metric.named(metric, p, axis_weights, dim=version.dim)
        answers = within(version, measure, queries, checks.as_radii(r, len(queries)), False, checks.as_workers(workers))
        return answers[0] if single else answers

    def query_box(self, low: ArrayLike, high: ArrayLike, workers: int | None = None) -> Any:
        """The ids between two corners, which may be infinite, ascending: an array for one box, a list for many."""
        version = self.version
        lows, single = checks.as_points(low, version.dim, "low corners", unbounded=True)
        highs, _ = checks.as_points(high, version.dim, "high corners", unbounded=True)
        if len(lows) != len(highs):
            raise BadArgumentError(f"There are {len(lows)} low corners but {len(highs)} high ones.")
        if np.any(lows > highs):
            row, column = np.argwhere(lows > highs)[0]
            raise BadArgumentError(f"In box {row}, low is above high in column {column}.")
        unused = Metric.named("chebyshev", dim=version.dim)
        answers = within(version, unused, lows, highs, True, checks.as_workers(workers))
        return answers[0] if single else answers

    def trace(
        self, x: ArrayLike, k: int = 1, metric: str = "minkowski", p: float = 2, axis_weights: ArrayLike | None = None
    ) -> Trace:
        """Search for one point's neighbours, and record every step."""
        version = self.version
        measure = Metric.named(metric, p, axis_weights, dim=version.dim)
        return Trace(version, measure, checks.as_point(x, version.dim), checks.as_k(k, version.size))

    def path_to(self, point: ArrayLike) -> list[Node]:
        """The nodes that inserting `point` would pass."""
        return path_of(self.version, checks.as_point(point, self.dim), self.next_id << TAG_BITS)

    def node_of(self, point_id: int) -> Node:
        with self._catalogued() as catalog:
            row = catalog.rows_of(checks.as_ids(checks.as_count(point_id, "An id", 0)))[0]
            return path_of(catalog.version, catalog.points[row], catalog.keys[row])[-1]

    def points_of(self, ids: ArrayLike) -> Floats:
        return self._look_up(checks.as_ids(ids))[1]

    def tags_of(self, ids: ArrayLike) -> Ints:
        return self._look_up(checks.as_ids(ids))[0] & TAG_MASK

    def insert(self, points: ArrayLike, tags: Ints | None = None) -> Ints:
        """Add one point or many, in order, and return their new ids."""
        point = checks.plain_point(points, self.dim) if tags is None else None
        with self._writing:
            first = self.next_id
            if point is not None and self._defer(point):
                return np.arange(first, first + 1)
            rows, _ = checks.as_points(points, self.dim)
            version, count = self.version, len(rows)
            if not self._has_room(count):
                limits.check_size(version.size + count, self.dim)
                raise BadArgumentError(f"The tree has used up its {MAX_ID:,} ids.")
            keys = np.arange(first, first + count) << TAG_BITS
            self._edit(version, INSERT, rows, keys if tags is None else keys | (tags & TAG_MASK), rows, new_ids=count)
            return keys >> TAG_BITS

    def _defer(self, point: Floats) -> bool:
        """Put a new point in the backlog, if that is worth it and there is room."""
        version, start, stop, end = self._backlog
        if stop == end:
            if version.size < WORTH_WAITING or not self._has_room(BACKLOG_POINTS):
                return False
            version, start, stop, end = reserve(self.version)
            if stop == end:
                return False
        tree = version.arena.arrays
        tree.coordinates[:, stop], tree.keys[stop] = point, self.next_id << TAG_BITS
        self.next_id += 1
        self._backlog = Backlog(version, start, stop + 1, end)
        return True

    def _has_room(self, count: int) -> bool:
        size = len(self) + count
        return size <= limits.MAX_POINTS and size * self.dim <= limits.MAX_CELLS and self.next_id + count <= MAX_ID

    def remove(self, ids: ArrayLike) -> None:
        with self._writing:
            keys, points = self._look_up(checks.as_distinct_ids(ids))
            self._edit(self.version, REMOVE, points, keys, points)

    def move(self, ids: ArrayLike, points: ArrayLike) -> None:
        """Give points new coordinates. They keep their ids."""
        targets, _ = checks.as_points(points, self.dim)
        with self._writing:
            keys, origins = self._look_up(checks.as_distinct_ids(ids))
            if len(keys) != len(targets):
                raise BadArgumentError(f"There are {len(keys)} ids but {len(targets)} points.")
            self._edit(self.version, MOVE, origins, keys, targets)

    def retag(self, ids: ArrayLike, tags: Ints) -> None:
        with self._writing:
            keys, points = self._look_up(checks.as_distinct_ids(ids))
            self._edit(self.version, RETAG, points, keys & ~TAG_MASK | (tags & TAG_MASK), points)

    def rebuild(
        self, order: str = "median", leaf_size: int | None = None, split: str | None = None, balance: bool | None = None
    ) -> None:
        """Build the tree anew, by medians or by inserting the points in id order, with any options changed."""
        checks.check_choice("order", order, ("median", "insertion"))
        with self._writing:
            changes = zip((leaf_size, split, balance), self.options, strict=True)
            options = checks.as_options(*(old if new is None else new for new, old in changes))
            keys, points = in_id_order(self.version)
            if order == "median" or len(keys) == 0:
                self.version = build(points, keys, options)
            else:
                empty = build(points[:0], keys[:0], options._replace(balance=False))
                self.version = edit(empty, INSERT, points, keys, points)[0]._replace(options=options)

    def _edit(self, old: Version, action: int, points: Floats, keys: Ints, targets: Floats, new_ids: int = 0) -> None:
        if len(keys) == 0:
            return
        new, rebuilt = edit(old, action, points, keys, targets)
        with self._cataloguing:
            self.next_id += new_ids
            self.version, self._rebalanced = new, (new, rebuilt)
            catalog, self._catalog = (
                self._catalog,
                None,
            )  # Left unset if an interrupt comes while it is brought up to date.
            if catalog is not None and catalog.version is old and len(catalog.keys) <= 4 * new.size + 1024:
                if action == INSERT:
                    catalog.append(keys, targets)
                elif action == REMOVE:
                    catalog.discard(catalog.rows_of(keys >> TAG_BITS))
                else:
                    rows = catalog.rows_of(keys >> TAG_BITS)
                    catalog.keys[rows], catalog.points[rows] = keys, targets
                catalog.version, self._catalog = new, catalog

    def _look_up(self, ids: Ints) -> tuple[Ints, Floats]:
        with self._catalogued() as catalog:
            rows = catalog.rows_of(ids)
            return catalog.keys[rows], catalog.points[rows]

    @contextmanager
    def _catalogued(self) -> Iterator[Catalog]:
        version, original = self.version, self._original
        keeper = original if original is not None and original._backlog.version is version else self
        with keeper._cataloguing:
            if keeper._catalog is None or keeper._catalog.version is not version:
                keeper._catalog = Catalog(version)
            yield keeper._catalog
