"""Writes a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kdgui.errors import KdguiError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes the place of `path` if the block succeeds."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".kdgui-{secrets.token_hex(6)}{path.suffix}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise KdguiError(f"Cannot write {path}: it is {'read-only' if target.is_file() else 'not a file'}.")
        scratch.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise KdguiError(f"Cannot write {path}: {error.strerror or error}.") from error
