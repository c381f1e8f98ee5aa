"""Finds a dataset's features in another table: to append it, classify it, or test against it."""

from collections.abc import Callable, Sequence

from kdgui.tables.roles import Choice, Column, Profile, Roles, choose_roles
from kdgui.tables.table import Table, TableError
from kdgui.tables.words import counted, listed, names_an_id


def match_features(
    table: Table, wanted: Sequence[str], profiles: Callable[[], list[Profile]], chosen: Sequence[Column] | None = None
) -> list[int]:
    """The column of each wanted feature: as chosen, else by name, else by order in a table with no header."""
    if chosen is not None:
        if len(chosen) != len(wanted):
            raise TableError(f"Choose {counted(len(wanted), 'feature')}, to stand for {listed(wanted)} in that order.")
        return [table.index(column) for column in chosen]
    if not table.has_header:
        return _by_order(table, len(wanted), profiles())
    columns = [table.find(feature) for feature in wanted]
    missing = [
        feature for feature, column in zip(wanted, columns, strict=True) if column is None or columns.count(column) > 1
    ]
    if missing:
        raise TableError(
            f"{table.path.name} has no column for {listed(missing)}. It has {listed(table.columns)}. "
            "Rename its columns, or choose the features."
        )
    return [column for column in columns if column is not None]


def _by_order(table: Table, count: int, profiles: list[Profile]) -> list[int]:
    if len(profiles) == count:
        return list(range(count))
    numeric = [column for column, profile in enumerate(profiles) if profile.is_numeric]
    for columns in (numeric, choose_roles(table, profiles).features, choose_roles(table, profiles, False).features):
        if len(columns) == count:
            return list(columns)
    if len(numeric) == count + 1 and profiles[numeric[-1]].whole and not all(profiles[c].whole for c in numeric[:1]):
        return numeric[:-1]  # Too few rows to see that the last column is a label.
    raise TableError(
        f"{table.path.name} has no header and {counted(len(numeric), 'numeric column')}, but the dataset has "
        f"{counted(count, 'feature')}. Add a header, or choose the features by number."
    )


def match_roles(
    table: Table,
    profiles: list[Profile],
    wanted: Sequence[str],
    label_name: str,
    label: Choice = None,
    features: Sequence[Column] | None = None,
    name: Choice = None,
) -> Roles:
    """The roles that make a table's rows into points of a dataset with these features and this label."""
    columns = match_features(table, wanted, lambda: profiles, features)
    if label is None:
        others = [column for column, profile in enumerate(profiles) if column not in columns and profile.filled]
        if (same := table.find(label_name)) in others:
            label = same + 1
        elif not table.has_header and others and others[-1] > max(columns) and not names_an_id(label_name):
            label = others[-1] + 1
    return choose_roles(table, profiles, label, [column + 1 for column in columns], name)
