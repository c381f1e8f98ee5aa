"""A dataset at one moment, and what can be worked out from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kdgui.classify.settings import Settings
from kdgui.dataset.classes import LabelClass
from kdgui.dataset.names import Names
from kdgui.index.layout import Ints, Version


@dataclass(frozen=True, eq=False)
class State:
    """Everything that a file holds, but for the id counter. It never changes, so threads and undo simply keep one."""

    version: Version
    features: tuple[str, ...]
    classes: tuple[LabelClass, ...]
    counts: tuple[int, ...]  # Beside `classes`.
    names: Names
    settings: Settings
    label_name: str = "label"

    @cached_property
    def class_of_tag(self) -> Ints:
        """For each tag, the index of its class."""
        tags = [each.tag for each in self.classes]
        indexes = np.zeros(max(tags, default=0) + 1, np.int64)
        indexes[tags] = np.arange(len(tags))
        return indexes

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    def same_content(self, other: "State") -> bool:
        """Whether nothing but the settings can differ."""
        return self.version == other.version and self.classes == other.classes and self.names.pages == other.names.pages
