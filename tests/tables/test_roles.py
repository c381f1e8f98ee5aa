"""Which columns become the features, the label and the names."""

import numpy as np
import pytest

from kdgui import KdguiError
from kdgui.tables.points import ONLY_CLASS, lookalike_notices

ROWS = 40
_random = np.random.default_rng(0)
VALUES = {
    "real": lambda: _random.normal(size=ROWS).round(2),
    "counter": lambda: range(1, ROWS + 1),
    "serial": lambda: _random.permutation(ROWS) * 7 + 1000,
    "codes": lambda: np.arange(ROWS) % 3,
    "words": lambda: ["red", "green"] * (ROWS // 2),
    "unique": lambda: [f"bird {row}" for row in range(ROWS)],
    "dates": lambda: ["2024-01-02", "2024-01-03"] * (ROWS // 2),
    "sparse": lambda: [1.5, "", "", ""] * (ROWS // 4),
}


def table(columns, header=True):
    """A table from `heading:kind` pairs. Without a kind, a column holds real numbers."""
    headings, kinds = zip(*(column.partition(":")[::2] for column in columns.split(",")), strict=True)
    rows = zip(*(VALUES[kind or "real"]() for kind in kinds), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [*[headings] * header, *rows])


@pytest.mark.parametrize(
    ("columns", "features", "label", "name"),
    [
        ("a,b", "a,b", None, None),
        ("Species:words,a,year:codes", "a,year", "Species", None),
        ("type:words,a,Class Label:codes", "a", "Class Label", None),
        ("a,b,colour:words,grade:codes", "a,b", "grade", None),
        ("colour:words,a,b,day:dates", "a,b", "colour", None),
        ("a,b,year:codes", "a,b,year", None, None),
        ("a,b,target", "a,b,target", None, None),
        ("x1,x2,y:codes", "x1,x2", "y", None),
        ("x:codes,y:codes,z:codes", "x,y,z", None, None),
        ("x:counter,y,z", "x,y,z", None, None),
        ("Id:counter,a,b", "a,b", None, "Id"),
        ("a,PatientID:serial,acid:serial", "a,acid", None, "PatientID"),
        ("bird:counter,a,b", "a,b", None, "bird"),
        ("No.:serial,a,NO", "a,NO", None, "No."),
        (":counter,a", "a", None, "column 1"),
        ("id:counter,name:unique,a", "a", None, "name"),
        ("a,who:unique", "a", None, "who"),
        ("a,a,rare:sparse", "a,a (2)", None, None),
    ],
)
def test_roles_are_found(read, columns, features, label, name):
    found = read(table(columns))
    assert (found.features, found.label, found.name) == (features.split(","), label, name)


def test_a_table_with_no_header_has_roles_too(read):
    found = read(table("n:counter,a,b,c:codes", header=False))
    assert (found.features, found.label, found.name) == (["column 2", "column 3"], "column 4", "column 1")


def test_r_writes_no_heading_above_its_row_names(read):
    found = read('"a" "b"\n"1" 0.5 1.5\n"2" 2.5 3.5\n')
    assert (found.features, found.names.to_list()) == (["a", "b"], ["1", "2"])


def test_every_column_that_is_left_out_is_named_with_the_reason(read):
    found = read(table("id:counter,name:unique,a,day:dates,rare:sparse,colour:words,class:codes"))
    assert found.notices == ["Left out 'id' (an id); 'day' (dates); 'rare' (mostly empty); 'colour' (text)."]


def test_roles_can_be_chosen_by_name_or_number(read):
    text = table("id:counter,Bill Length,b,colour:words,class:codes")
    found = read(text, label="COLOUR", features=["3", "bill_length", "id"], name=5)
    assert (found.features, found.label, found.name) == (["b", "Bill Length", "id"], "colour", "class")
    found = read(text, label=False, name=False)
    assert (found.classes, found.names) == ([ONLY_CLASS], None)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"label": "c"}, "no column 'c'. It has 'a', 'b', 'b \\(2\\)'"),
        ({"label": "a", "features": ["a"]}, "chosen twice"),
        ({"features": ["b"]}, "several columns called 'b'"),
    ],
)
def test_bad_choices_are_refused(read, choices, cause):
    with pytest.raises(KdguiError, match=cause):
        read(table("a,b,b"), **choices)


def test_the_label_is_found_in_a_long_table_sorted_by_class(read):
    found = read("".join(f"{row}.5,{row % 97}.5,{row // 10_000}\n" for row in range(20_000)))
    assert found.classes == ["0", "1"]


def test_a_totals_row_is_told_by_its_sums_when_it_has_no_word(read):
    found = read("a,b\n" + "1.5,2\n" * 6 + "9,12\n")
    assert [(row.line, row.reason) for row in found.skipped] == [(8, "sums up the rows above it")]
    assert not read("a,b,class\n" + "1.5,2,x\n" * 6 + "9,12,x\n").skipped


def test_words_for_totals_can_be_classes_and_names(read):
    found = read("name,a,class\nTotal Recall,1.5,Good\nUp,2.5,Average\nJaws,7.5,Good\nMax,3.5,Average\n")
    assert len(found.points) == 4


def test_too_many_features_or_classes_are_refused(read):
    with pytest.raises(KdguiError, match="1,025 features"):
        read(",".join(["1.5"] * 1025))
    with pytest.raises(KdguiError, match="65,536 classes"):
        read("x,class\n" + "".join(f"1.5,c{row}\n" for row in range(65_536)))


def test_labels_that_look_alike_get_a_notice_naming_both():
    notices = lookalike_notices(["Setosa", "setosa", "no", "no.", "1", "1.0"])
    assert [notice.split(" differ")[0] for notice in notices] == [
        "The labels 'Setosa' and 'setosa'",
        "The labels 'no' and 'no.'",
    ]
