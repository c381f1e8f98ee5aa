"""The three ways to use a file. Whatever fails, the file keeps its old content or gets the new, whole."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kdgui_storage import schema
from kdgui_storage.connections import BEGIN_READING, begin, connect
from kdgui_storage.errors import DamagedError, ForeignError, MissingError, StorageError, UnreadableError, translated
from kdgui_storage.records import Signature
from kdgui_storage.tree_file import TreeFile

# Large pages are read faster, but each table takes at least one, and a small save writes several.
LARGE_FILE_BYTES = 1 << 20
SMALL_PAGE, LARGE_PAGE = 4096, 16384


def signature_of(path: Path) -> Signature | None:
    """Changes whenever anything writes to the file, even an SQLite client, which knows nothing of revisions."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def reading(path: Path) -> Iterator[TreeFile]:
    """Read one revision of a file. A save that was interrupted is rolled back first."""
    with _transaction(path, None, *BEGIN_READING) as file:
        yield file


@contextmanager
def updating(path: Path, last_seen: Signature | None) -> Iterator[TreeFile]:
    """Change a file in place. No other writer gets in between the block's first read and its commit."""
    with _transaction(
        path,
        last_seen,
        "PRAGMA journal_mode = DELETE",  # With a write-ahead log, a copy of the file could miss saved rows.
        "PRAGMA synchronous = EXTRA",  # Deleting the journal is the commit, so that must reach the disk too.
        "PRAGMA fullfsync = ON",
        "PRAGMA secure_delete = ON",
        "BEGIN IMMEDIATE",
    ) as file:
        yield file


@contextmanager
def creating(path: Path, expected_bytes: int) -> Iterator[TreeFile]:
    """Write a new file beside `path`, and put it in the place of `path` once all of it is on the disk."""
    draft = path.with_name(f"{path.name[:40]}.{secrets.token_hex(4)}.partial")
    with translated():
        _check_replaceable(path)
        draft.touch(exist_ok=False)
        try:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            with connect(draft) as connection:
                begin(
                    connection,
                    f"PRAGMA page_size = {LARGE_PAGE if expected_bytes > LARGE_FILE_BYTES else SMALL_PAGE}",
                    "PRAGMA journal_mode = MEMORY",  # A draft that fails is thrown away.
                    "PRAGMA auto_vacuum = FULL",
                    "PRAGMA secure_delete = ON",  # Or growing tables leave copies of rows that no later removal erases.
                    "PRAGMA synchronous = FULL",
                    "PRAGMA fullfsync = ON",
                    "BEGIN",
                )
                schema.create(connection)
                yield TreeFile(connection, draft)
                connection.commit()
            _replace(path, draft)
        finally:
            draft.unlink(missing_ok=True)


def delete(path: Path) -> None:
    with translated():
        path.unlink(missing_ok=True)
        _delete_journals(path)


@contextmanager
def _transaction(path: Path, last_seen: Signature | None, *opening: str) -> Iterator[TreeFile]:
    def untouched() -> bool:
        return last_seen is not None and last_seen == signature_of(path)

    with translated():
        if not untouched():
            _check_is_ours(path)
        with connect(path) as connection:
            begin(connection, *opening)
            file = TreeFile(connection, path, untouched())  # Asked again, now that nobody else can write.
            if not file.untouched:
                schema.check(connection)
            yield file
            connection.commit()


def _check_is_ours(path: Path) -> None:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise MissingError from None
    _check_is_file(status)
    if not status.st_size:
        raise ForeignError("it is empty")
    # An ordinary connection would replay another program's journal into its file, so look without touching.
    # A file of ours that still needs its own journal replayed may look damaged from here.
    with suppress(DamagedError), translated(), connect(path, "mode=ro&immutable=1") as connection:
        schema.check_application(connection)


def _check_is_file(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise StorageError("it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not an ordinary file")


def _check_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise StorageError("its folder does not exist")
    exists = path.exists()
    if exists:
        _check_is_file(path.stat())
    if not os.access(path.parent, os.W_OK):
        raise StorageError("its folder is read-only")
    if exists and not os.access(path, os.W_OK):  # Renaming would ignore the protection.
        raise StorageError("it is read-only")


def _replace(path: Path, draft: Path) -> None:
    with ExitStack() as old_file:
        if path.exists():
            # Locking the old file waits for its users, and finishes any rollback that a crash left to do.
            with suppress(UnreadableError), translated():
                connection = old_file.enter_context(connect(path))
                begin(connection, "PRAGMA journal_mode = DELETE", "BEGIN EXCLUSIVE")
        _delete_journals(path)  # SQLite would replay them into the new file.
        if os.name == "nt":
            old_file.close()  # Windows replaces no file that is open, which keeps other writers out just as well.
        draft.replace(path)
    _sync_folder(path.parent)


def _delete_journals(path: Path) -> None:
    for suffix in ("-journal", "-wal", "-shm"):
        journal = path.with_name(path.name + suffix)
        if os.path.lexists(journal):
            journal.unlink()


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks cannot, and the file is already in its place.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
