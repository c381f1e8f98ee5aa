"""The classifier's options."""

import dataclasses
from typing import Any

from kdgui.choices import METRICS, SCALES, TIES, WEIGHTS, check_choice
from kdgui.errors import BadArgumentError
from kdgui.index.checks import as_count
from kdgui.index.metric import checked_p


@dataclasses.dataclass(frozen=True)
class Settings:
    k: int = 5
    metric: str = "euclidean"
    p: float = 2.0  # Only the Minkowski metric reads it.
    weights: str = "uniform"
    ties: str = "nearest"
    scale: str = "none"

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", as_count(self.k, "k"))
        object.__setattr__(self, "p", checked_p(self.p))
        for option, choices in (("metric", METRICS), ("weights", WEIGHTS), ("ties", TIES), ("scale", SCALES)):
            check_choice(option, getattr(self, option), choices)

    def replace(self, **changes: Any) -> "Settings":
        for option in changes.keys() - vars(self).keys():
            raise BadArgumentError(f"There is no setting called {option}; the settings are {', '.join(vars(self))}.")
        if "p" in changes:  # No other metric reads it.
            changes.setdefault("metric", "minkowski")
        return dataclasses.replace(self, **changes) if changes else self
