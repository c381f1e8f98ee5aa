"""Saves a dataset: only the changed rows to its own file, or all of them to another."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import kdgui_storage as storage
from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.dataset.files import descriptions, rows
from kdgui.dataset.files.diff import changed_nodes
from kdgui.dataset.files.errors import FileChangedError, explained
from kdgui.dataset.files.link import Contents, Link, real_path
from kdgui.dataset.files.opening import load
from kdgui.dataset.state import State
from kdgui.errors import BadArgumentError
from kdgui.index.layout import Floats, Ints, Version
from kdgui.index.walk import live_nodes
from kdgui_storage import NodeRows, Origin, TreeFile, signature_of


def save(data: Dataset, path: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> None:
    """Save `data` as it is now. Another thread may go on editing it, and those edits stay unsaved.

    Another .kdtree file at `path` is replaced. Only with `overwrite` is a file of another kind, or the dataset's own
    file once something else has changed it (`FileChangedError`). After any error, the file and the dataset are as they
    were.
    """
    state, link = data.state, data.file
    next_id = data.next_id  # Read after the state, so that it is past every id in it.
    if path is not None:
        target = real_path(path)
    elif link is not None:
        target = link.path
    else:
        raise BadArgumentError("This dataset has no file yet: give save() a path.")

    with explained("save", target):
        if link is None or overwrite or not _same_file(link.path, target):
            if not overwrite and target.suffix.lower() != ".kdtree" and os.path.isfile(target):
                raise storage.StorageError("it exists and is not a .kdtree file; overwrite=True replaces it")
            link = write_whole(target, state, next_id)
        else:
            link = write_changes(link, state, next_id)
    data.mark_saved(state, link)


def write_whole(path: Path, state: State, next_id: int, origin: Origin | None = None) -> Link:
    version = state.version
    nodes = live_nodes(version)
    description = descriptions.describe(state, next_id, len(nodes), origin)
    with storage.creating(path, version.size * rows.point_bytes(version.dim)) as file:
        with progress.part(0.0, 0.95):
            checksum = _insert(file, version, nodes)
        revision = file.seal(checksum + file.describe(None, description))
        progress.report(0.95)  # The last chance to cancel: once committed, a save must be acknowledged.
    return Link(path, revision.token, Contents(version, description, revision), signature_of(path))


def write_changes(link: Link, state: State, next_id: int, origin: Origin | None = None) -> Link:
    try:
        with storage.updating(link.path, link.signature) as file:
            contents = _update(file, _contents_now(file, link), state, next_id, origin)
    except storage.MissingError:
        return write_whole(link.path, state, next_id, origin)
    except storage.UnreadableError as error:
        raise FileChangedError(link.path) from error
    return Link(link.path, contents.revision.token, contents, signature_of(link.path))


def _contents_now(file: TreeFile, link: Link) -> Contents:
    """What the file holds, which must be the revision that the dataset came from."""
    if file.revision().token != link.token:
        raise FileChangedError(link.path)
    if link.contents is not None and file.untouched:
        return link.contents
    # It may only have been touched or copied back. But rows written over a hand edit would make a damaged file.
    with progress.part(0.0, 0.1):
        return load(file)[1]


def _update(file: TreeFile, old: Contents, state: State, next_id: int, origin: Origin | None) -> Contents:
    going, coming = changed_nodes(old.version, state.version)
    node_count = old.description.summary.nodes - len(going) + len(coming)
    description = descriptions.describe(state, next_id, node_count, origin)
    if not len(going) and not len(coming) and description == old.description:
        return old._replace(version=state.version)  # With no new revision, others who have it open can still save.

    checksum = old.revision.checksum
    with progress.part(0.1, 0.4):
        checksum -= _delete(file, old.version, going)
    with progress.part(0.4, 0.95):
        checksum += _insert(file, state.version, coming)
    revision = file.seal(checksum + file.describe(old.description, description))
    progress.report(0.95)
    return Contents(state.version, description, revision)


class _Batch(NamedTuple):
    rows: NodeRows
    splits: Floats
    checksum: int


def _insert(file: TreeFile, version: Version, nodes: Ints) -> int:
    checksum = 0
    for batch in _packed(version, nodes):
        file.insert_nodes(batch.rows, batch.splits)
        checksum += batch.checksum
    return checksum


def _delete(file: TreeFile, version: Version, nodes: Ints) -> int:
    checksum = 0
    for batch in _packed(version, nodes):
        file.delete_nodes(batch.rows.headers.ids)
        checksum += batch.checksum
    return checksum


def _packed(version: Version, nodes: Ints) -> Iterator[_Batch]:
    """Rows by rising id, in which order SQLite fills each page once. A batch is packed while the last is written."""
    nodes = nodes[np.argsort(rows.ids_of(version, nodes))]

    def pack(span: slice) -> _Batch:
        packed = rows.pack(version, nodes[span])
        return _Batch(packed, rows.splits_of(version, nodes[span]), rows.checksum_of(packed))

    spans = rows.batches(rows.sizes_of(version, nodes))
    if len(spans) < 2:
        yield from map(pack, spans)
        return
    batch = pack(spans[0])
    with ThreadPoolExecutor(1) as packer:
        for span in spans[1:]:
            following = None
            with suppress(RuntimeError):  # Once the main thread has ended, executors take no work.
                following = packer.submit(pack, span)
            yield batch
            progress.report(span.start / len(nodes))
            batch = following.result() if following else pack(span)
    yield batch


def _same_file(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one == other or one.samefile(other)  # Some disks ignore the case of names.
    return False
