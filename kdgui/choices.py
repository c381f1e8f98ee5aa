"""The values that each option takes. Importing them costs nothing, so `--help` can list them."""

from collections.abc import Sequence

from kdgui.errors import BadArgumentError

SPLITS = ("cycle", "variance-first", "widest")
METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski")
WEIGHTS = ("uniform", "distance")
TIES = ("nearest", "label")
SCALES = ("none", "standard", "range")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|"}


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise BadArgumentError(f"{option} must be one of {', '.join(choices)}; got {value!r}.")
