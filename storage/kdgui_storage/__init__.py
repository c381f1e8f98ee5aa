"""The SQLite file: schema, transactions and format versions. It trades in arrays and frozen records."""

from kdgui_storage.errors import DamagedError, ForeignError, MissingError, NewerError, StorageError, UnreadableError
from kdgui_storage.lock import Lock
from kdgui_storage.node_reader import NodeReader
from kdgui_storage.records import (
    NO_CHILD,
    Description,
    Label,
    NodeHeaders,
    NodeRows,
    Origin,
    Revision,
    Settings,
    Signature,
    Summary,
)
from kdgui_storage.transactions import creating, delete, reading, signature_of, updating
from kdgui_storage.tree_file import TreeFile

__all__ = [
    "NO_CHILD",
    "DamagedError",
    "Description",
    "ForeignError",
    "Label",
    "Lock",
    "MissingError",
    "NewerError",
    "NodeHeaders",
    "NodeReader",
    "NodeRows",
    "Origin",
    "Revision",
    "Settings",
    "Signature",
    "StorageError",
    "Summary",
    "TreeFile",
    "UnreadableError",
    "creating",
    "delete",
    "reading",
    "signature_of",
    "updating",
]
