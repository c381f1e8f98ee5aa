"""Opens a file: the very tree that was saved, with nothing built and nothing taken on trust."""

import os

import numpy as np

import kdgui_storage as storage
from kdgui import limits, progress
from kdgui.dataset.dataset import Dataset
from kdgui.dataset.files import descriptions, points, rows, shape
from kdgui.dataset.files.errors import explained
from kdgui.dataset.files.link import Contents, Link, real_path
from kdgui.dataset.state import State
from kdgui.errors import BadArgumentError
from kdgui.index import pool
from kdgui.index.layout import NONE, Arena, Options, Version
from kdgui_storage import DamagedError, NodeHeaders, NodeReader, Summary, TreeFile
from kdgui_storage.records import CHECKSUM_MODULUS, checksum_of

HEADERS_A_TASK = 8192


def open_dataset(path: str | os.PathLike[str]) -> Dataset:
    """Open a .kdtree file. Raises `FileError`, naming the cause, if it is missing, foreign or damaged."""
    path = real_path(path)
    with explained("open", path), storage.reading(path) as file:
        signature = storage.signature_of(path)
        state, contents = load(file)
    data = Dataset.from_state(state, contents.description.summary.next_id)
    data.mark_saved(state, Link(path, contents.revision.token, contents, signature))
    return data


def load(file: TreeFile) -> tuple[State, Contents]:
    try:
        return _load(file)
    except BadArgumentError as error:
        raise DamagedError(str(error).rstrip(".")) from error


def _load(file: TreeFile) -> tuple[State, Contents]:
    description, revision = file.description(), file.revision()
    summary, dim = description.summary, len(description.features)
    _check_claims(summary, dim, len(description.labels), file.path.stat().st_size)
    options = descriptions.options_of(summary)

    with file.node_reader() as reader:
        with progress.part(0.0, 0.3):
            headers, split_sum = _read_headers(reader, summary)
        version, checksum = _assemble(reader, headers, summary, dim, options)
    counts = points.count_tags(version.arena.arrays.keys[: version.size], summary.next_id)
    state = descriptions.state_of(description, version, counts)
    _check_splits(version, split_sum)
    if (checksum + checksum_of(description.rows())) % CHECKSUM_MODULUS != revision.checksum:
        raise DamagedError("its content does not match its checksum")
    progress.report(1.0)
    return state, Contents(version, description, revision)


def _check_claims(summary: Summary, dim: int, classes: int, file_bytes: int) -> None:
    """Refuse a size before any memory is spent on it."""
    try:
        limits.check_size(summary.points, dim)
        limits.check_classes(classes)
    except BadArgumentError as error:
        raise storage.UnreadableError(str(error).rstrip(".")) from error
    if not dim:
        raise DamagedError("it has no features")
    if not 0 <= summary.nodes <= summary.points or summary.points * rows.point_bytes(dim) > file_bytes:
        raise DamagedError(f"it claims {summary.points:,} points in {summary.nodes:,} nodes, which it cannot hold")


def _read_headers(reader: NodeReader, summary: Summary) -> tuple[NodeHeaders, float]:
    """Every node's header in order of id, and the sum of their splits."""
    id_ranges = reader.ranges(summary.nodes // HEADERS_A_TASK + 1)
    found: dict[tuple[int, int], tuple[NodeHeaders, float]] = {}
    pool.run(lambda id_range: found.update({id_range: reader.headers(id_range, summary.nodes + 1)}), id_ranges)
    parts, split_sums = zip(*(found[id_range] for id_range in id_ranges), strict=True)
    headers = NodeHeaders(*map(np.concatenate, zip(*parts, strict=True)))
    if len(headers.ids) > summary.nodes:
        raise DamagedError(f"it has more than the {summary.nodes:,} nodes that it should")
    if (headers.ids[1:] <= headers.ids[:-1]).any():
        raise DamagedError("its nodes are out of order")
    return headers, sum(split_sums)


def _assemble(
    reader: NodeReader, headers: NodeHeaders, summary: Summary, dim: int, options: Options
) -> tuple[Version, int]:
    """The tree that the rows describe, and their checksum. Each step relies on the checks before it."""
    if not len(headers.ids):
        if summary.root is not None or summary.points:
            raise DamagedError("its nodes are missing")
        return Version(Arena.holding(dim, 0, 0), NONE, 0, 0, options), 0
    held = shape.check_rows(headers, dim, options.leaf_size)
    links = shape.link_rows(headers, summary)
    if len(held) != summary.nodes:
        raise DamagedError(f"it has {len(held):,} nodes, not {summary.nodes:,}")
    if held.sum() != summary.points:
        raise DamagedError(f"the sizes of its blobs add up to {held.sum():,} points, not {summary.points:,}")

    arena = Arena.holding(dim, len(held), summary.points)
    places = shape.lay_out(headers, held, links, arena.arrays.nodes)
    checksums = []

    def read_points(span: slice) -> None:
        batch = reader.rows(headers.part(span))
        points.unpack(batch, places[span], arena.arrays)
        checksums.append(rows.checksum_of(batch))

    with progress.part(0.3, 0.9):
        pool.run(read_points, rows.batches(headers.sizes))
    with progress.part(0.9, 0.95):
        points.summarize_and_check(arena.arrays, len(held))
    version = Version(arena, 0, summary.points, int(arena.arrays.nodes["height"][0]), options, packed=True)
    return version, sum(checksums)


def _check_splits(version: Version, split_sum: float) -> None:
    """The `split` column repeats a coordinate for people who browse the file, and no answer depends on it.

    Comparing sums is enough to tell someone who has edited it that the edit would do nothing.
    """
    splits = np.nan_to_num(rows.splits_of(version, np.arange(version.arena.used_nodes)))
    rounding = 2 * len(splits) * np.finfo(np.float64).eps * np.abs(splits).sum()
    if not abs(splits.sum() - split_sum) <= rounding:
        raise DamagedError("a split is misplaced: it does not pass through its node's point")
