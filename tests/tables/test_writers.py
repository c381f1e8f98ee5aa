import csv

import numpy as np
import openpyxl
import polars as pl
import pytest

from kdgui import KdguiError
from kdgui.errors import CancelledError
from kdgui.tables.writers import Output, write_table

FORMATS = [".csv", ".tsv", ".xlsx", ".parquet"]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "'=1+1", "''=x"]
LABELS = [*FORMULAS, "-1", "+", "'quoted'", "NA", "01", "1", "山鸢尾", "<b>x</b>", 'a,"b"', "http://x.y", "_x0041_"]


def labelled(labels):
    return Output(["=x", "class"], [pl.DataFrame({"x": np.arange(len(labels)) + 0.5, "class": labels})])


@pytest.mark.parametrize("suffix", FORMATS)
def test_numbers_survive_bit_for_bit(read, tmp_path, suffix):
    random = np.random.default_rng(0)
    numbers = random.normal(size=500) * 10.0 ** random.integers(-300, 149, 500)
    numbers = np.concatenate([numbers, random.random(500), [0.1 + 0.2, 5e-324, 1e150, 2.0**53 + 2, -0.0, 1.234]])
    write_table(Output(["x"], [pl.DataFrame(numbers)]), tmp_path / f"a{suffix}")
    assert read(tmp_path / f"a{suffix}").points.tobytes() == numbers.tobytes()


@pytest.mark.parametrize("suffix", FORMATS)
def test_text_comes_back_unchanged_under_any_file_name(read, tmp_path, suffix):
    path = tmp_path / f"~数据 [1]*?#%20{suffix}"
    write_table(labelled(LABELS), path)
    found = read(path)
    assert (found.features, found.classes) == (["=x"], LABELS)


def test_no_cell_is_a_formula_to_a_spreadsheet(tmp_path):
    write_table(labelled(FORMULAS), tmp_path / "a.csv")
    header, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert [header[0], *(row[1] for row in rows)] == ["'" + text for text in ["=x", *FORMULAS]]
    write_table(labelled(FORMULAS), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B"][1:]
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", text) for text in FORMULAS]


def test_copied_text_becomes_numbers_only_where_nothing_is_lost(tmp_path):
    batch = pl.DataFrame({"a": ["1.5", "2"], "b": ["007", "8"], "c": ["12345678901234567890", "1"]})
    write_table(Output(batch.columns, [batch], copied=3), tmp_path / "a.parquet")
    assert pl.read_parquet(tmp_path / "a.parquet").row(0) == (1.5, "007", "12345678901234567890")
    write_table(Output(batch.columns, [batch], copied=3), tmp_path / "a.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1] == (1.5, "007", "12345678901234567890")


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("fault", [CancelledError(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, suffix, fault):
    def batches():
        yield pl.DataFrame({"x": [1.5]})
        raise fault

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    with pytest.raises(KdguiError):
        write_table(Output(["x"], batches()), path)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {path.name: "old"}


def test_a_replaced_file_keeps_its_privacy_and_its_links(tmp_path):
    (tmp_path / "real.csv").touch(mode=0o600)
    (tmp_path / "link.csv").symlink_to("real.csv")
    write_table(labelled(["a"]), tmp_path / "link.csv")
    assert (tmp_path / "real.csv").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "real.csv").read_text().endswith("0.5,a\n")


@pytest.mark.parametrize(
    ("name", "output", "cause"),
    [
        ("a.doc", labelled(["a"]), "which format"),
        ("lost/a.csv", labelled(["a"]), "No such file"),
        ("a.xlsx", labelled(["a" * 40_000]), "32,767 characters"),
        ("a.xlsx", Output(["x"], [pl.DataFrame(np.zeros(2**20))]), "1,048,575 rows"),
    ],
)
def test_what_cannot_be_written_is_refused_by_cause(tmp_path, name, output, cause):
    with pytest.raises(KdguiError, match=cause):
        write_table(output, tmp_path / name)
