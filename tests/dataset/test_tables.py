"""Importing, appending, classifying and exporting tables."""

import csv
import itertools

import numpy as np
import polars as pl
import pytest

from kdgui import Dataset, KdguiError, progress
from kdgui.dataset.exporting import export_points
from kdgui.dataset.importing import append_points, read_like
from kdgui.dataset.predicting import classify_table
from kdgui.errors import CancelledError


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return write


@pytest.fixture
def data():
    data = Dataset([[0, 0], [10, 20]], ["low", "high"], features=["width", "top speed"], label_name="level")
    data.configure(k=1)
    return data


@pytest.mark.parametrize(
    ("name", "points", "features", "label", "classes", "skipped"),
    [
        ("penguins.csv", 342, 5, "species", 3, 2),
        ("iris.data", 150, 4, "column 5", 3, 0),
        ("Iris.csv", 150, 4, "Species", 3, 0),
        ("iris.tab", 150, 4, "iris", 3, 0),
        ("winequality-red.csv", 1599, 11, "quality", 6, 0),
        ("datingTestSet.txt", 1000, 3, "column 4", 3, 0),
        ("seeds_dataset.txt", 210, 7, "column 8", 3, 0),
        ("glass.arff", 214, 9, "Type", 6, 0),
        ("Heart.csv", 299, 11, "AHD", 2, 4),
        ("Raisin_Dataset.xlsx", 900, 7, "Class", 2, 0),
        ("optdigits.tra", 3823, 64, "column 65", 10, 0),
        ("optdigits.tes", 1797, 64, "column 65", 10, 0),
        ("input5.txt", 5, 2, None, 1, 0),
    ],
)
def test_public_tables_import_with_no_options(shared_data, name, points, features, label, classes, skipped):
    data = Dataset.from_table(shared_data / name)
    report = data.import_report
    assert data.points.shape == (points, features)
    assert (report.label, len(data.classes), len(report.skipped)) == (label, classes, skipped)


@pytest.mark.parametrize(("far", "scale"), [("20.0", "none"), ("20.5", "standard")])
def test_ranges_more_than_twenty_times_apart_choose_the_standard_scale(write, far, scale):
    path = write(f"a,b,constant\n0,0,7.5\n1,{far},7.5\n")
    data = Dataset.from_table(path)
    assert data.settings.scale == scale
    assert ("standard scale" in str(data.import_report)) == (scale == "standard")
    assert Dataset.from_table(path, scale="range").settings.scale == "range"


def test_a_table_with_no_usable_row_is_refused_with_the_first_cause(write):
    with pytest.raises(KdguiError, match="Line 2: b is missing"):
        Dataset.from_table(write("a,b\n1,\n,2\n"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_an_export_imports_back_unchanged(tmp_path, suffix):
    labels = ["NA", "01", "1", "山鸢尾", "<b>x</b>", "=1+1"]
    names = ["a", None, "@c", "d", "e", "f"]
    data = Dataset(np.random.default_rng(0).normal(size=(6, 2)), labels, features=["u", "v"], names=names)
    export_points(data, tmp_path / f"a{suffix}")
    back = Dataset.from_table(tmp_path / f"a{suffix}")
    assert back.points.tobytes() == data.points.tobytes()
    assert (list(back.labels), back.names, list(back.features)) == (labels, names, ["u", "v"])


def test_parquet_remembers_roles_that_the_headings_belie(tmp_path):
    export_points(Dataset([[1, 2]], ["3.5"], features=["id", "class"], label_name="x"), tmp_path / "a.parquet")
    back = Dataset.from_table(tmp_path / "a.parquet")
    assert (list(back.features), back.classes) == (["id", "class"], ["3.5"])


@pytest.mark.parametrize("text", ["Level,Top_Speed,extra,WIDTH\nLow,2,9,1\n", "1,2,Low\n"])
def test_appending_matches_columns_and_is_one_undo_step(data, write, text):
    report = append_points(data, read_like(data, write(text)))
    assert (data.points[-1].tolist(), data.labels[-1]) == ([1, 2], "Low")
    assert "'low' and 'Low'" in str(report)
    data.undo()
    assert (len(data), data.classes) == (2, ["high", "low"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("width,height,level\n1,2,a\n", "no column for 'top speed'"),
        ("width,top speed\n1,2\n", "no label column to match 'level'"),
        ("1.5,2.5,3.5,4.5,a\n", "no header and 4 numeric columns"),
    ],
)
def test_a_table_that_does_not_match_is_refused(data, write, text, cause):
    with pytest.raises(KdguiError, match=cause):
        read_like(data, write(text))


def classified(data, path, **choices):
    classify_table(data, path, path.with_name("out.csv"), **choices)
    return path.with_name("out.csv").read_text().splitlines()


def test_a_streamed_table_gets_the_apis_answers_in_order(write, monkeypatch):
    monkeypatch.setattr("kdgui.tables.lines.CHUNK_CHARACTERS", 900)
    monkeypatch.setattr("kdgui.dataset.predicting._RESULT_CELLS", 40)
    random = np.random.default_rng(0)
    data = Dataset(random.random((50, 2)), list("abcde") * 10)
    queries = random.random((100, 2))
    text = "".join(f"{y!r},{'?' if row % 7 == 0 else repr(x)}\n" for row, (x, y) in enumerate(queries.tolist()))
    rows = list(csv.DictReader(classified(data, write("y,x\n" + text), k=3)))
    expected = data.classify(queries, k=3).labels
    assert [row["predicted"] for row in rows] == ["" if row % 7 == 0 else expected[row] for row in range(100)]


def test_rows_that_cannot_be_classified_stay(data, write):
    assert classified(data, write("width,top speed,predicted\n,,\n\n1,2,x,y\n9,19,z\n")) == [
        "width,top speed,predicted,predicted (2),vote_share,reason",
        ",,,,,width is missing",
        "1,2,x,,,\"the row does not fit the 3 columns ('1,2,x,y')\"",
        "9,19,z,high,1.0,",
    ]


def test_semicolons_and_decimal_commas_are_answered_in_kind(data, write):
    assert classified(data, write("width;top speed\n9,5;19\n"))[1] == "9,5;19;high;1,0;"


def test_parquet_columns_keep_their_types_through_classifying(data, tmp_path):
    table = pl.DataFrame({"top speed": pl.Series([19], dtype=pl.Int8), "width": [9.5], "tags": [["a"]]})
    table.write_parquet(tmp_path / "in.parquet")
    classify_table(data, tmp_path / "in.parquet", tmp_path / "out.parquet")
    result = pl.read_parquet(tmp_path / "out.parquet")
    assert result.select(table.columns).equals(table)
    assert result["predicted"].to_list() == ["high"]


def test_appending_can_be_cancelled_at_any_moment_and_changes_nothing(data, write):
    path, before = write("width,top speed,level\n1,2,a\n"), data.state
    for patience in itertools.count():
        reports = iter(range(patience))

        def watcher(fraction, reports=reports):
            if next(reports, None) is None:
                raise CancelledError

        try:
            with progress.watch(watcher):
                append_points(data, read_like(data, path))
            break
        except CancelledError:
            assert data.state is before
    assert (patience > 2, len(data)) == (True, 3)
