"""What a dataset remembers of its file."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kdgui.errors import BadArgumentError
from kdgui.index.layout import Version
from kdgui_storage import Description, Revision, Signature


class Contents(NamedTuple):
    """What one revision of a file holds. The next save writes only what differs from it."""

    version: Version
    description: Description
    revision: Revision


@dataclass(frozen=True)
class Link:
    path: Path
    token: str  # The revision that a save may replace.
    contents: Contents | None = None  # Unknown for recovered work.
    signature: Signature | None = None


def real_path(path: str | os.PathLike[str]) -> Path:
    """The file itself, wherever the working folder moves, and not a symbolic link that a save would replace."""
    try:
        return Path(os.path.realpath(os.path.expanduser(Path(path))))
    except (TypeError, ValueError) as error:
        raise BadArgumentError(f"{path!r} is not a file name.") from error
