"""Delimited text, however it was saved, gives the clean table or a message that names the cause."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kdgui import KdguiError
from kdgui.tables import lines

POINTS = [[1.5, 1200], [2.25, -30], [3.5, 4500.5], [4, 60]]
LABELS = ["a", "b", "a", "b"]
BODY = "1.5,1200,a\n2.25,-30,b\n3.5,4500.5,a\n4,60,b\n"
CLEAN = "width,mass,kind\n" + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

FORMS = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no final line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "repeated tabs": CLEAN.replace(",", "\t").replace("\t-30", "\t\t-30"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  " + CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "padded cells": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",a", ', "a"'),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "separator line": "sep=;\n" + EUROPEAN,
    "title lines": "Survey of 2024\nBy hand, in the rain\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "notes with numbers": "Rows:,4\nYear,2024\n" + CLEAN,
    "a long comment": "# A comment, of many lines\n" * 1500 + CLEAN,
    "footnotes": CLEAN + "Source: a survey\nNote: 4 rows\nWeighed at noon\nAll were released\nThe end\n",
    "comment header": "# " + CLEAN,
    "units row": "width,mass,kind\ncm,g,\n" + BODY,
    "bracketed units": "width,mass,kind\n[furlongs],[stone],[-]\n" + BODY,
    "rule": "width,mass,kind\n-----,----,----\n" + BODY,
    "groups above the header": "Size,,Result\n" + CLEAN,
    "empty rows": CLEAN.replace("b\n", "b\n,,\n\n   \n"),
    "empty columns": "," + CLEAN.strip().replace(",", ",,").replace("\n", ",\n,") + ",",
    "trailing separators": "width,mass,kind\n" + BODY.replace("\n", ",\n"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": 'width,mass,kind\n"1,5",1200,a\n"2,25",-30,b\n"3,5","4500,5",a\n4,60,b\n',
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("4500.5", '"4,500.5"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("4500", "4.500"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u00a0200").replace("4500", "4 500"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200"),
    "minus sign": CLEAN.replace("-", "−"),
    "bracketed negative": CLEAN.replace("-30", "(30)"),
    "full-width digits": CLEAN.replace("60", "６０"),
    "units in cells": CLEAN.replace(",a", " g,a").replace(",b", " g,b"),
    "totals row": CLEAN + "11.25,5730.5,Total\n",
    "totals and means": CLEAN + "\n11.25,5730.5,Sum\n2.81,1432.6,Average\n",
    "subtotals": CLEAN.replace("-30,b\n", "-30,b\n3.75,1170,Subtotal\n") + "7.5,4560.5,Subtotal\n",
}


def labels_of(found):
    return [found.classes[code] for code in found.codes]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    found = read(FORMS[form])
    assert (found.features, found.label) == (["width", "mass"], "kind")
    assert (found.points.tolist(), labels_of(found)) == (POINTS, LABELS)


@pytest.mark.parametrize(
    ("form", "notice"),
    [
        ("title lines", "2 lines above the table"),
        ("units row", "line 2, which holds units"),
        ("empty rows", "2 empty rows"),
        ("units in cells", "'mass' without its unit, 'g'"),
    ],
)
def test_what_is_left_out_is_said(read, form, notice):
    assert notice in " ".join(read(FORMS[form]).notices)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x,y,kind\n", "no rows of data"),
        ("city,kind\nOslo,a\nRome,b\n", "no numeric column"),
        ('x,y\n1,"1,234"\n2,"5,678"\n', "Line 2, column 'y'.*'1,234'.*decimal mark"),
        ("x;y\n1;950\n2;1.234\n", "Line 3, column 'y'.*'1.234'.*decimal mark"),
        ("x\n1,5\n2,5\n", "one number or two"),
        ("x,y,kind\n1,5,2,5,a\n1,5,3,5,b\n", "header on line 1 has 3 cells, but the rows have 5"),
        ("x,y\n1,2,a\n3,4,b\n", "has 2 cells, but the rows have 3"),
        ("x y kind\n1 2 red oak\n3 4 red elm\n", "has 3 cells, but the rows have 4"),
        (CLEAN.replace("-30,b", '-30,"b'), "Line 3 opens a quote"),
        (CLEAN.replace(",b", ',"b'), "Line 3 opens a quote"),
        (CLEAN.replace(",a", ",é").encode("cp1252"), "not UTF-8 text. Name its encoding"),
        (CLEAN.encode("utf-16"), "encoding"),
        (CLEAN.encode("utf-16-le"), "encoding"),
        ('[{"x": 1}]', "JSON"),
        (b"\x1f\x8b\x08", "compressed"),
        ("1," * 20_000, "columns are more than the limit"),
        (("1," * 99 + "1\n") * 1001 + "1\n" * 100_000, "far shorter than the 100 columns"),
        ("1" * 5_000_000, "line is longer than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_is_refused_by_cause(read, text, cause):
    with pytest.raises(KdguiError, match=cause):
        read(text)


def test_each_choice_can_be_overridden(read):
    assert read('x,y\n1,"1,234"\n', decimal=",").points.tolist() == [[1, 1.234]]
    assert read('x,y\n1,"1,234"\n', decimal=".").points.tolist() == [[1, 1234]]
    assert read("x\n1,5\n2,5\n", separator=";").points.tolist() == [[1.5], [2.5]]
    assert read(CLEAN.replace(",", ":"), separator=":").points.tolist() == POINTS
    assert read(CLEAN.replace(",a", ",é").encode("cp1252"), encoding="cp1252").classes == ["é", "b"]
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").points.tolist() == POINTS
    assert read("400,410\n1.5,2\n", header_row=1).features == ["400", "410"]
    assert read("0,1\n1.5,2\n", header_row=0).points.tolist() == [[0, 1], [1.5, 2]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "no text encoding"),
        ({"encoding": "hex"}, "no text encoding"),
        ({"separator": "::"}, "one ASCII character"),
        ({"decimal": ";"}, "point or a comma"),
        ({"header_row": 99}, "Line 99 cannot be the header"),
        ({"sheet": "One"}, "not a workbook"),
    ],
)
def test_bad_options_are_refused(read, options, cause):
    with pytest.raises(KdguiError, match=cause):
        read(CLEAN, **options)


@pytest.mark.parametrize("chunk", [7, 60, 2**22])
def test_bad_rows_are_reported_by_line_column_and_value(read, monkeypatch, chunk):
    monkeypatch.setattr(lines, "CHUNK_CHARACTERS", chunk)
    bad = '5,NA,a\n\n6,7,"two\nlines"\noops,8,b\n9,10,\n1,2,a,3\n1e200,1,a\n2,inf,b\n3\n7,8,5" pipe\n'
    found = read("Title\n" + CLEAN + bad + BODY * 3)
    assert list(found.skipped) == [
        (7, "mass", "NA", "is missing"),
        (11, "width", "oops", "is not a number"),
        (12, "kind", "", "is empty"),
        (13, None, "1,2,a,3", "does not fit the 3 columns"),
        (14, "width", "1e200", "is past the limit of 1e+150"),
        (15, "mass", "inf", "is past the limit of 1e+150"),
        (16, "mass", "", "is missing"),
    ]
    assert found.points.tolist() == [*POINTS, [6, 7], [7, 8], *POINTS * 3]
    assert found.classes == ["a", "b", "two\nlines", '5" pipe']


def test_a_short_row_among_spaces_is_not_shifted(read):
    found = read("x y note\n1.5 2.5 7.5\n3.5 8.5\n5.5 6.5 9.5\n1.5 0.5 2.5\n", features=["x", "y"])
    assert [row.line for row in found.skipped] == [3]


def test_spaces_between_tabs_separate_only_numbers(read):
    assert read("who\tx\nBird 1\t1.5\nBird 2\t2.5\n", name="who").names.to_list() == ["Bird 1", "Bird 2"]
    assert read("1.5 2.5\ta\n3.5 4.5\tb\n").points.tolist() == [[1.5, 2.5], [3.5, 4.5]]


def test_an_empty_cell_between_tabs_is_missing(read):
    found = read(CLEAN.replace(",", "\t").replace("-30", ""))
    assert list(found.skipped) == [(3, "mass", "", "is missing")]


def test_one_odd_cell_does_not_change_a_columns_decimal_mark(read):
    found = read('x,y\n1.125,1\n2.375,2\n"3,5",3\n4.625,4\n')
    assert found.points[:, 0].tolist() == [1.125, 2.375, 4.625]
    assert [row.value for row in found.skipped] == ["3,5"]


def test_labels_keep_their_spelling(read):
    labels = ["NA", "01", "1", "1.0", "山鸢尾", "<b>x</b>", "=1+1", "é", "e\u0301", " 1 "]
    found = read("x,class\n" + "".join(f"{index}.5,{label}\n" for index, label in enumerate(labels)))
    assert found.classes == labels[:8]


def test_repeated_headings_are_completed_from_the_row_above(read):
    found = read("Sepal,,Petal,,\nlength,width,length,width,class\n1.5,2,3,4,a\n")
    assert found.features == ["Sepal length", "Sepal width", "Petal length", "Petal width"]


@pytest.mark.parametrize("header", ["0,1", "0,1,label", "400,410,class", "2019,2020"])
def test_numbers_can_be_headings(read, header):
    label = ",a" * (header.count(",") - 1)
    assert read(f"{header}\n1.5,2.5{label}\n3.5,4.5{label}\n").points.tolist() == [[1.5, 2.5], [3.5, 4.5]]


def test_arff_declares_its_columns(read):
    found = read(
        "% A comment\n@RELATION r\n@attribute 'the width' real\n@attribute code {1,2}\n@attribute mass NUMERIC\n"
        "@attribute result {'it\\'s, so', no}\n@data\n"
        "1.5,1,2,'it\\'s, so'\n% Another\n3, 2, 4, no\n?,1,5,no\n6,1,7,?\n",
        suffix=".arff",
    )
    assert (found.features, found.label, found.classes) == (["the width", "mass"], "result", ["it's, so", "no"])
    assert found.points.tolist() == [[1.5, 2], [3, 4]]
    assert [(row.line, row.column) for row in found.skipped] == [(11, "the width"), (12, "result")]


def test_sparse_arff_is_refused(read):
    with pytest.raises(KdguiError, match="sparse"):
        read("@relation r\n@attribute x real\n@data\n{0 1}\n")


def test_orange_declares_its_columns(read):
    found = read(
        "grade\tx\tw\tlegs\twho\nd\tc\tc\t2 4\ts\nclass\t\tweight\t\tmeta\n1\t1.5\t9\t2\tAnt\n2\t2.5\t8\t4\tBee\n"
    )
    assert (found.features, found.label, found.name) == (["x"], "grade", "who")
    assert not found.skipped


def test_too_many_rows_are_refused_before_they_are_read(read, monkeypatch):
    monkeypatch.setattr("kdgui.tables.table.MAX_POINTS", 100)
    monkeypatch.setattr(lines, "_split_regular", None)
    with pytest.raises(KdguiError, match="rows are more than the limit of 100"):
        read(CLEAN + BODY * 30)


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.text('ab,;"\n \t', min_size=1, max_size=5).map(lambda text: f"<{text}>"), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.integers(1, 80),
)
def test_any_quoted_text_comes_back_however_the_file_is_chunked(read, monkeypatch, labels, separator, chunk):
    monkeypatch.setattr(lines, "CHUNK_CHARACTERS", chunk)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [("x", "class"), *((row + 0.5, label) for row, label in enumerate(labels))]
    )
    assert labels_of(read(text.getvalue(), separator=separator)) == labels
