"""Saving and opening .kdtree files. docs/file-format.md describes what they hold."""

from kdgui.dataset.files.errors import FileChangedError, FileError
from kdgui.dataset.files.link import Link
from kdgui.dataset.files.opening import open_dataset
from kdgui.dataset.files.saving import save

__all__ = ["FileChangedError", "FileError", "Link", "open_dataset", "save"]
