"""A persistent kd-tree and an exact k-nearest-neighbour classifier."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kdgui.errors import KdguiError

if TYPE_CHECKING:
    from kdgui.classify.settings import Settings
    from kdgui.dataset.dataset import Dataset
    from kdgui.index.tree import KDTree

__all__ = ["Dataset", "KDTree", "KdguiError", "Settings"]

# Loaded on first use, so that `kdgui --help` does not wait for numpy.
_HOMES = {"Dataset": "kdgui.dataset.dataset", "KDTree": "kdgui.index.tree", "Settings": "kdgui.classify.settings"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kdgui' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
