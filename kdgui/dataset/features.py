"""Features' names, and finding their columns in a data frame."""

from collections.abc import Iterable, Sequence
from typing import Any

from kdgui.dataset.classes import as_text
from kdgui.errors import BadArgumentError


def as_features(features: Any) -> tuple[str, ...]:
    if not isinstance(features, Iterable):
        raise BadArgumentError(f"features must be a list of names; got {features!r}.")
    names = tuple(as_text(name, "A feature's name") for name in ([features] if isinstance(features, str) else features))
    for name in names:
        if names.count(name) > 1:
            raise BadArgumentError(f"Two features are both called {name!r}.")
    return names


def default_features(points: Any, dim: int) -> tuple[str, ...]:
    """A data frame's column names, or else x, y and z."""
    if hasattr(points, "columns"):
        return as_features(points.columns)
    return ("x", "y", "z")[:dim] if dim <= 3 else tuple(f"x{number}" for number in range(1, dim + 1))


def in_feature_order(points: Any, features: Sequence[str]) -> Any:
    """A data frame with a column for every feature is read by name, and anything else by position."""
    columns = {str(column): column for column in getattr(points, "columns", ())}
    if columns and all(feature in columns for feature in features):
        return points[[columns[feature] for feature in features]]
    return points
