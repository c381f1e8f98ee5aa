"""The words that tables use for things, and the phrases that messages about them share."""

import re
import unicodedata
from collections.abc import Sequence

# In a numeric column these mean "no value". In the label column they are labels like any other.
MISSING = frozenset({"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "?", "-", "--", ".", "–", "—"})

# The surest come first.
_LABEL_NAMES = (
    "class|label|target|类别|标签|分类|klasse|classe|clase",
    "species|variety|diagnosis|outcome",
    "category|cluster|group|type|kind",
)
_ID_NAME = re.compile(
    r"(.+ )?(id|uuid|guid|identifier)|id .+|(row ?)?names?|rowid|unnamed 0|index level 0|编号|序号|名称"
)
_COUNTER_NAME = re.compile(r"index|idx|row|key|obs|case|sample|serial|record|(.+ )?(no|nr|num|number|code|name)|")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-=_+:*]+|[%$€£]|°[CF]?|units?|[kcmµμnd]?(m|g|l|s|mol|pa|hz|v|w)[23²³]?(/\w+)?"
    r"|in|ft|lbs?|oz|min|h|days?|years?|yrs?|deg|ppm|usd|eur|count|text|string|float|int|number|numeric",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"[(+\-−–]?[$€£¥]?[+\-−]?[.,]?\d[\d.,'’\s]*([eE][+-]?\d+)?[-)]?\s*(%|°[CF]?|[€$£]|[a-zµμ/²³]{1,5})?"
)


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _words(heading: str) -> str:
    """`PatientID`, `patient_id` and `Patient id` are all "patient id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).casefold()


def label_rank(heading: str) -> int | None:
    """How surely a heading names the label: 0 is surest, and None is not at all."""
    for rank, names in enumerate(_LABEL_NAMES):
        if re.fullmatch(rf"({names})(e?s)?( (name|label|id))?", _words(heading)):
            return rank
    return None


def names_an_id(heading: str) -> bool:
    return bool(_ID_NAME.fullmatch(_words(heading)))


def may_name_an_id(heading: str) -> bool:
    """Headings such as `No.` and `index`, which name an id only if the values bear that out."""
    return bool(_COUNTER_NAME.fullmatch(_words(heading)))


def names_a_quantity(heading: str) -> bool:
    """Headings of measurements that often take few values, and so could pass for classes."""
    return _words(heading) in ("year", "month", "day", "hour", "age", "count", "quantity")


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def is_comment(line: str) -> bool:
    return bool(re.match(r"#(\s+\S|#)", line))


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number in anyone's spelling. Enough to tell data from headings, not to read it."""
    return bool(_NUMBER.fullmatch(cell))


def quoted(text: str) -> str:
    """Users' text for a message: short, on one line, and free of control characters."""
    return repr(text if len(text) <= 60 else text[:57] + "…")


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
