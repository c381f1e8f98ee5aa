"""Decides which columns are the features, the label and the points' names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import polars as pl

from kdgui.tables import words
from kdgui.tables.numbers import NumberReader
from kdgui.tables.table import MISFIT, Role, Table, TableError, cells_of, empty_rows, trimmed, without_rows
from kdgui.tables.words import quoted

Column = str | int  # A name, or a number from 1.
Choice = Column | Literal[False] | None  # None lets the reader choose; False says that there is no such column.

_SAMPLE_ROWS = 4_000
_SAMPLE_CELLS = 400_000
_MOST_TEXT_CLASSES = 1_000
_MOST_NUMBERED_CLASSES = 50
_DATE_OR_TIME = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|^\d{1,2}:\d\d"


@dataclass(frozen=True)
class Roles:
    features: tuple[int, ...]
    label: int | None = None
    name: int | None = None
    reasons: dict[int, str] = field(default_factory=dict)  # Why each of the other columns is left out.

    def of(self, column: int) -> Role:
        if column in self.features:
            return "feature"
        return "label" if column == self.label else "name" if column == self.name else "ignore"


@dataclass(frozen=True)
class Profile:
    """What a sample of one column holds."""

    heading: str
    rows: int
    filled: int  # Cells with any text.
    present: int  # Cells with a value, so not NA.
    numbers: int
    distinct: int
    whole: bool  # Every number is an integer.
    counts_up: bool  # The column numbers the rows.
    dates: bool

    @property
    def is_numeric(self) -> bool:
        bad = self.present - self.numbers
        return self.numbers > 0 and (5 * bad <= self.present or bad <= min(2, self.numbers))

    @property
    def is_sparse(self) -> bool:
        return 2 * self.present < self.rows

    @property
    def is_unique(self) -> bool:
        return 20 * self.distinct >= 19 * self.filled and not self.is_sparse


def profile_columns(table: Table, rows: pl.DataFrame) -> list[Profile]:
    """Profile a sample from the whole table, since tables are often sorted by class."""
    size = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(table.columns) + 50)
    positions = np.sort(np.random.default_rng(0).choice(len(rows), min(size, len(rows)), replace=False))
    sample = rows[positions].filter(pl.col(MISFIT).is_null())
    if len(table.columns) > 2:  # Footnotes fill the first column alone.
        wide = without_rows(sample, empty_rows(cells_of(sample).drop("0")))
        sample = wide if len(wide) > max(1, len(sample) / 4) else sample
    reader = NumberReader(table)
    first = reader.read(rows.head(50), [0], guess=True)[0].drop_nulls()
    counts_up = len(first) >= 10 and first[0] in (0, 1) and 10 * (first.diff() == 1).sum() >= 8 * len(first)
    profiles = []
    for column, numbers in enumerate(reader.read(sample, range(len(table.columns)), guess=True)):
        text = trimmed(sample[str(column)])
        filled = text.filter(text != "")
        numbers = numbers.drop_nulls().drop_nans()
        profiles.append(
            Profile(
                table.headings[column],
                rows=len(sample),
                filled=len(filled),
                present=len(filled) - int(filled.str.to_lowercase().is_in(list(words.MISSING)).sum()),
                numbers=len(numbers),
                distinct=filled.n_unique(),
                whole=bool((numbers == numbers.floor()).all()),
                counts_up=column == 0 and counts_up,
                dates=2 * filled.str.contains(_DATE_OR_TIME).sum() > len(filled),
            )
        )
    return profiles


def choose_roles(
    table: Table,
    profiles: list[Profile],
    label: Choice = None,
    features: Sequence[Column] | None = None,
    name: Choice = None,
) -> Roles:
    """Give each column its role. Whatever the caller chose stands, and the rest is chosen around it."""
    if isinstance(features, str):
        features = [features]
    chosen = None if features is None else [table.index(column) for column in features]
    label_column = None if label is None or label is False else table.index(label)
    name_column = None if name is None or name is False else table.index(name)
    taken = [column for column in (*(chosen or ()), label_column, name_column) if column is not None]
    if len(set(taken)) < len(taken):
        twice = next(column for column in taken if taken.count(column) > 1)
        raise TableError(f"Column {quoted(table.columns[twice])} is chosen twice. A column has one role.")

    free = {column: profile for column, profile in enumerate(profiles) if column not in taken}
    ids = [column for column in free if _is_id(table, profiles, column)]
    if label is None:
        label_column = _find_label(table, free, ids, len(chosen or ()))
        free = {column: profile for column, profile in free.items() if column != label_column}
    if name is None:
        name_column = _find_name(free, ids)
        free = {column: profile for column, profile in free.items() if column != name_column}
    reasons = {column: _objection(table, column, profile, column in ids) for column, profile in free.items()}
    if chosen is None:
        chosen = [column for column, reason in reasons.items() if reason is None]
    left_out = {column: reason or "not chosen" for column, reason in reasons.items() if column not in chosen}
    return Roles(tuple(chosen), label_column, name_column, left_out)


def _objection(table: Table, column: int, profile: Profile, is_id: bool) -> str | None:
    """Why a column is no feature, if it is none."""
    if table.declared.get(column) == "feature":
        return None
    if not profile.present:
        return "empty"
    if is_id:
        return "an id"
    if not profile.is_numeric:
        return "dates" if profile.dates else "partly text" if 2 * profile.numbers > profile.present else "text"
    if column in table.declared:
        return "not declared as a feature"
    return "mostly empty" if profile.is_sparse else None


def _is_id(table: Table, profiles: list[Profile], column: int) -> bool:
    profile = profiles[column]
    if column in table.declared:
        return table.declared[column] == "name"
    if not profile.filled or (profile.is_numeric and not profile.whole):
        return False
    if words.names_an_id(profile.heading):
        return True
    if profile.heading:
        if words.may_name_an_id(profile.heading):
            return profile.is_unique and (profile.counts_up or column == 0 or not profile.is_numeric)
    elif table.has_header and not any(other.filled for other in profiles[:column]):
        return profile.is_unique  # The row names of R or pandas.
    others = sum(other.is_numeric for other in profiles) - 1
    return profile.counts_up and profile.is_unique and others >= 2 and not _is_coordinate(profiles, profile)


def _is_coordinate(profiles: Sequence[Profile], profile: Profile) -> bool:
    """`y` is a label beside `x1` and `x2`, but a coordinate beside `x`."""
    headings = {other.heading.casefold() for other in profiles}
    return profile.heading.casefold() in ("x1", "x2", "x3") or (
        profile.heading.casefold() in ("x", "y", "z") and {"x", "y"} <= headings
    )


def _find_label(table: Table, free: dict[int, Profile], ids: list[int], chosen_features: int) -> int | None:
    for column in free:
        if table.declared.get(column) == "label":
            return column
    candidates = {
        column: profile for column, profile in free.items() if profile.filled and column not in table.declared
    }
    ranks = {
        column: rank
        for column, profile in candidates.items()
        if (rank := words.label_rank(profile.heading)) is not None
        and (profile.whole or not profile.is_numeric or 3 * profile.distinct <= min(profile.rows, 60))
    }
    if ranks:
        return min(ranks, key=lambda column: (ranks[column], -column))

    candidates = {
        column: profile
        for column, profile in candidates.items()
        if column not in ids and not profile.dates and 2 * profile.filled > profile.rows
    }
    numeric = chosen_features or sum(profile.is_numeric for profile in candidates.values()) - 1
    for column, profile in reversed(candidates.items()):
        if profile.is_numeric:
            few = profile.whole and profile.distinct <= min(_MOST_NUMBERED_CLASSES, (profile.rows + 1) / 2.5)
            is_quantity = words.names_a_quantity(profile.heading) or _is_coordinate(list(free.values()), profile)
            plausible = few and numeric >= 2 and not is_quantity
        else:
            # In a handful of rows, even classes do not repeat.
            handful = profile.rows <= 12 and (column == max(candidates) or profile.distinct < profile.filled)
            plausible = handful or profile.distinct <= min(_MOST_TEXT_CLASSES, profile.rows / 2)
        if plausible and profile.distinct > 1:
            return column
    constant = [column for column, profile in candidates.items() if profile.distinct == 1 and not profile.is_numeric]
    return constant[-1] if constant else None


def _find_name(free: dict[int, Profile], ids: list[int]) -> int | None:
    """The id column that tells most: words before numbers. Without one, text that differs in every row."""
    if ids := [column for column in ids if column in free]:
        return min(ids, key=lambda column: (not free[column].is_unique, free[column].is_numeric))
    texts = (column for column, profile in free.items() if not profile.is_numeric and not profile.dates)
    return next((column for column in texts if free[column].filled and free[column].is_unique), None)
