"""What a table would give under the user's present choices. It is worked out on a job's thread."""

from dataclasses import dataclass, replace
from pathlib import Path

from kdgui import progress
from kdgui.dataset.dataset import Dataset
from kdgui.dataset.importing import choose_scale
from kdgui.errors import BadArgumentError
from kdgui.tables.matching import match_features, match_roles
from kdgui.tables.points import LoadedTable, TablePoints
from kdgui.tables.reader import open_table
from kdgui.tables.roles import Roles, choose_roles
from kdgui.tables.table import ReadOptions, Role, Table, TableError


@dataclass(frozen=True)
class Request:
    path: Path
    options: ReadOptions
    roles: Roles | None = None  # None until the user changes one.
    target: Dataset | None = None  # The dataset whose features the table has to supply.
    labelled: bool = True


@dataclass
class Plan:
    """As far as the reading got. `problem` says what stopped it."""

    request: Request
    table: Table | None = None
    loaded: LoadedTable | None = None
    roles: Roles | None = None
    found: TablePoints | None = None
    scale: tuple[str, str | None] = ("none", None)
    problem: str | None = None


def make_plan(request: Request, earlier: Plan | None) -> Plan:
    plan = Plan(request)
    try:
        if earlier and earlier.loaded and earlier.request.options == request.options:
            plan.table, plan.loaded = earlier.table, earlier.loaded
        else:
            with progress.part(0, 0.3):
                plan.table = open_table(request.path, request.options)
            with progress.part(0.3, 0.7):
                plan.loaded = LoadedTable(plan.table)
        plan.roles = request.roles or _suggested(plan.loaded, request)
        if request.target is not None:
            plan.roles = _matched(plan.loaded, request, request.target)
        with progress.part(0.7, 1):
            plan.found = plan.loaded.points(plan.roles)
        plan.scale = choose_scale(plan.found)
    except BadArgumentError as error:
        plan.problem = str(error)
    return plan


def with_role(roles: Roles, columns: list[int], role: Role) -> Roles:
    """Give columns a role. Only one can be the label or the names, and the one that it replaces is left out."""
    columns = columns[:1] if role in ("label", "name") else columns
    features = set(roles.features) | set(columns) if role == "feature" else set(roles.features) - set(columns)
    label = columns[0] if role == "label" else None if roles.label in columns else roles.label
    name = columns[0] if role == "name" else None if roles.name in columns else roles.name
    changed = Roles(tuple(sorted(features)), label, name)
    reasons = dict.fromkeys((*roles.features, roles.label, roles.name), "not chosen") | roles.reasons
    return replace(
        changed,
        reasons={
            column: reason
            for column, reason in reasons.items()
            if column is not None and changed.of(column) == "ignore"
        },
    )


def _suggested(loaded: LoadedTable, request: Request) -> Roles:
    roles = choose_roles(loaded.table, loaded.profiles)
    return roles if request.labelled else Roles(roles.features)


def _matched(loaded: LoadedTable, request: Request, target: Dataset) -> Roles:
    """Roles whose features are in the dataset's order: by name where the names agree, else from left to right."""
    table, chosen = loaded.table, request.roles
    if chosen is None:
        roles = match_roles(table, loaded.profiles, target.features, target.label_name)
        return roles if request.labelled else Roles(roles.features)
    numbers = [column + 1 for column in chosen.features]
    in_order = match_features(table, target.features, lambda: loaded.profiles, numbers)
    try:
        by_name = {feature: table.find(feature) for feature in target.features}
    except TableError:
        by_name = {}
    named = {feature: column for feature, column in by_name.items() if column is not None and column in in_order}
    rest = (column for column in in_order if column not in named.values())
    return replace(chosen, features=tuple(named[name] if name in named else next(rest) for name in target.features))
