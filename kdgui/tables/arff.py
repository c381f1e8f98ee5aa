"""Opens Weka's ARFF files, whose header declares each column."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from kdgui.tables.lines import Dialect, count_lines, lines_of, open_text, read_batches
from kdgui.tables.table import ReadOptions, Role, Table, TableError, check_shape
from kdgui.tables.words import label_rank, names_an_id

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:(['"])((?:\\.|[^\\])*?)\1|([^\s{]+))\s*(\S.*)""", re.IGNORECASE)


def starts_like_arff(head: list[str]) -> bool:
    first = next((line.strip() for line in head if line.strip() and not line.lstrip().startswith("%")), "")
    return first.lower().startswith("@relation")


def open_arff(path: Path, options: ReadOptions) -> Table:
    headings: list[str] = []
    nominal = []
    with open_text(path, options.encoding) as stream:
        for number, line in enumerate(map(str.strip, lines_of(stream)), 1):
            if line.lower().startswith("@data"):
                break
            if line.lower().startswith("@attribute"):
                attribute = _ATTRIBUTE.fullmatch(line)
                if attribute is None or attribute[4].lower().startswith("relational"):
                    raise TableError(f"Line {number} of {path.name} is not a plain attribute with a name and a type.")
                if attribute[4].startswith("{"):
                    nominal.append(len(headings))
                headings.append(re.sub(r"\\(.)", r"\1", attribute[2] or attribute[3] or ""))
                check_shape(0, len(headings))
        else:
            raise TableError(f"{path.name} has no @data line.")
        rows = [line for line in map(str.strip, islice(lines_of(stream), 1000)) if line and line[0] != "%"]
    if not headings:
        raise TableError(f"{path.name} has no @attribute lines.")
    if any(row.startswith("{") for row in rows):
        raise TableError(f"{path.name} is sparse ARFF. Only dense ARFF can be read.")

    # Nominal values are no coordinates even when they are digits. Weka takes the last attribute for the class.
    declared: dict[int, Role] = dict.fromkeys(nominal, "ignore")
    named = [column for column in nominal if label_rank(headings[column]) == 0]
    if candidates := named or [column for column in nominal if not names_an_id(headings[column])]:
        declared[candidates[-1]] = "label"
    quote = re.search(r"""['"]""", "".join(rows))
    separator = options.separator or next((mark for mark in ",\t " if rows and mark in rows[0]), ",")
    dialect = Dialect(separator, quote[0] if quote else "'", escape="\\", comment="%")
    return Table(
        path,
        headings,
        partial(read_batches, path, options.encoding, dialect, len(headings), number + 1),
        replace(options, separator=separator, decimal=options.decimal or "."),
        declared,
        missing="?",
        count_rows=partial(count_lines, path),
    )
