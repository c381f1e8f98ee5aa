"""The errors of saving and opening."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kdgui.errors import KdguiError
from kdgui_storage import StorageError


class FileError(KdguiError):
    """A file cannot be opened or saved. It is as it was, and so is the dataset."""


class FileChangedError(FileError):
    """Saving would overwrite what another writer has put in the file."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return (
            f"Cannot save {self.args[0]}: something else has changed it since it was opened. "
            "Open it again, or save under another name."
        )


@contextmanager
def explained(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise FileError(f"Cannot {action} {path}: {error}.") from error
    except MemoryError as error:
        raise FileError(f"Cannot {action} {path}: there is not enough memory.") from error
