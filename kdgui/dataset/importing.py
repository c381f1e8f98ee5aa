"""Makes a dataset from a table, or adds a table's rows to one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kdgui import progress
from kdgui.classify.settings import Settings
from kdgui.dataset.classes import Coded
from kdgui.dataset.dataset import Dataset
from kdgui.errors import BadArgumentError
from kdgui.tables.matching import match_roles
from kdgui.tables.points import LoadedTable, SkippedRows, TablePoints, lookalike_notices
from kdgui.tables.reader import open_table
from kdgui.tables.roles import Choice, Column, choose_roles
from kdgui.tables.table import ReadOptions, TableError
from kdgui.tables.words import counted, listed, quoted

# When one feature's range is more than this many times another's, it would decide every distance alone.
RANGE_RATIO = 20


@dataclass(frozen=True)
class ImportReport:
    """What an import chose, and what it left out. `print` it."""

    path: Path
    points: int
    features: list[str]  # These three are the table's names for its columns.
    label: str | None
    name: str | None
    classes: list[str]
    options: ReadOptions
    notices: list[str]
    skipped: SkippedRows

    def lines(self, most_skipped: int = 20) -> list[str]:
        classes = counted(len(self.classes), "class")
        lines = [
            f"Read {counted(self.points, 'point')} from {self.path.name} ({self.options.describe()}).",
            f"Features: {listed(self.features)}.",
            f"Label: {quoted(self.label)}, with {classes}." if self.label else "No label: all points get one class.",
            *([f"Point names: {quoted(self.name)}."] if self.name else []),
            *self.notices,
        ]
        if self.skipped:
            lines.append(f"Skipped {counted(len(self.skipped), 'row')}" + (":" if most_skipped else "."))
            lines += [f"  {self.skipped[index]}" for index in range(min(most_skipped, len(self.skipped)))]
            if 0 < most_skipped < len(self.skipped):
                lines.append(f"  and {len(self.skipped) - most_skipped:,} more")
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())


def from_table(
    path: str | os.PathLike[str],
    label: Choice = None,
    features: Sequence[Column] | None = None,
    *,
    name: Choice = None,
    scale: str | None = None,
    **options: Any,
) -> Dataset:
    """Read a table into a new dataset. `options` are those of `ReadOptions` and of the tree."""
    reading = {field: options.pop(field) for field in ReadOptions.__dataclass_fields__ if field in options}
    loaded = _load(path, ReadOptions(**reading))
    with progress.part(0.4, 0.6):
        found = loaded.points(choose_roles(loaded.table, loaded.profiles, label, features, name))
    del loaded  # The table's text is larger than the tree that is about to be built.
    with progress.part(0.6, 1):
        return new_dataset(found, scale, **options)


def read_like(
    data: Dataset,
    path: str | Path,
    label: Choice = None,
    features: Sequence[Column] | None = None,
    *,
    name: Choice = None,
    **options: Any,
) -> TablePoints:
    """A table's points with the features of `data`, matched by column name. `options` are those of `ReadOptions`."""
    loaded = _load(path, ReadOptions(**options))
    roles = match_roles(loaded.table, loaded.profiles, data.features, data.label_name, label, features, name)
    with progress.part(0.4, 1):
        found = loaded.points(roles)
    if label is None:
        check_labelled(data, found)
    return found


def new_dataset(found: TablePoints, scale: str | None = None, **tree_options: Any) -> Dataset:
    check_any(found)
    chosen, reason = choose_scale(found) if scale is None else (scale, None)
    if chosen != "none" and (reason or choose_scale(found)[1]):
        # The widest spread is in raw units, so it would seldom split the narrow features that scaling makes count.
        tree_options.setdefault("split", "cycle")
    data = Dataset(
        found.points,
        Coded(found.classes, found.codes),
        features=found.features if found.has_header else None,
        names=_names(found),
        label_name=found.label if found.label and found.has_header else "label",
        settings=Settings(scale=chosen),
        **tree_options,
    )
    data.import_report = report_on(found, reason)
    return data


def append_points(data: Dataset, found: TablePoints) -> ImportReport:
    """Add the points as one undo step."""
    check_any(found)
    report = report_on(found, known_classes=data.classes)
    with data.edit(f"Append {found.path.name}"):
        data.insert(found.points, Coded(found.classes, found.codes), _names(found))
    return report


def choose_scale(found: TablePoints) -> tuple[str, str | None]:
    """The scale for a new dataset, and why if it is not "none". Constant features have no say."""
    ranges = np.array([np.ptp(column) if len(column) else 0.0 for column in found.points.T])
    widest, narrowest = np.argmax(ranges), np.argmin(np.where(ranges > 0, ranges, np.inf))
    if ranges[widest] <= RANGE_RATIO * ranges[narrowest]:
        return "none", None
    return "standard", (
        f"Chose the standard scale, because {quoted(found.features[widest])} has a range of {ranges[widest]:.4g} "
        f"and {quoted(found.features[narrowest])} only {ranges[narrowest]:.4g}."
    )


def report_on(found: TablePoints, notice: str | None = None, known_classes: Sequence[str] = ()) -> ImportReport:
    new_classes = sorted(set(found.classes) - set(known_classes))
    notices = [*found.notices, *lookalike_notices([*known_classes, *new_classes]), *filter(None, [notice])]
    if known_classes and new_classes:
        notices.append(f"New to the dataset: {'class' if len(new_classes) == 1 else 'classes'} {listed(new_classes)}.")
    return ImportReport(
        found.path,
        len(found.points),
        found.features,
        found.label,
        found.name,
        found.classes,
        found.options,
        notices,
        found.skipped,
    )


def check_labelled(data: Dataset, found: TablePoints) -> None:
    if found.label is None and data.classes not in ([], found.classes):
        raise TableError(f"{found.path.name} has no label column to match {quoted(data.label_name)}. Choose the label.")


def _load(path: str | os.PathLike[str], options: ReadOptions) -> LoadedTable:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise BadArgumentError(f"{path!r} is not a file name.")
    with progress.part(0, 0.2):
        table = open_table(Path(path), options)
    with progress.part(0.2, 0.4):
        return LoadedTable(table)


def check_any(found: TablePoints) -> None:
    if not len(found.points):
        raise TableError(f"No row of {found.path.name} can be a point. {found.skipped[0]}.")


def _names(found: TablePoints) -> list[str | None] | None:
    return None if found.names is None else found.names.to_list()
