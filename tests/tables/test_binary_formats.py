"""Workbooks and Parquet."""

import datetime
import re
import zipfile

import polars as pl
import pytest
import xlsxwriter

from kdgui import KdguiError

ROWS = [["x", "y", "class"], [1 / 4096**3, 1.234, "01"], [2.5, "4,5", 1], [3.5, "6,5", True]]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(row, 0, cells)
    return path


def open_document(path, rows):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><office:body><office:spreadsheet><table:table table:name="Data">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_a_workbook_keeps_every_digit_and_every_labels_spelling(read, tmp_path):
    found = read(workbook(tmp_path / "a.xlsx", Data=ROWS))
    assert found.points.tolist() == [[float(f"{1 / 4096**3:.16g}"), 1.234], [2.5, 4.5], [3.5, 6.5]]
    assert found.classes == ["01", "1", "true"]


def test_text_in_a_workbook_follows_its_decimal_commas_and_numbers_do_not(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["a", "b", "c"], ["1,5", "3.750", 3.751], ["2,5", "950", 4]])
    assert read(path, features=["a", "b"]).points.tolist() == [[1.5, 3750], [2.5, 950]]
    assert read(path, decimal=",").points.tolist() == [[1.5, 3750, 3.751], [2.5, 950, 4]]


def test_skipped_rows_have_the_sheets_row_numbers(read, tmp_path):
    rows = {2: ["Title"], 4: ["", "x", "class"], 5: ["", 1.5, "a"], 7: ["", "?", "a"], 8: ["", 2.5, "b"]}
    found = read(workbook(tmp_path / "a.xlsx", Data=rows))
    assert list(found.skipped) == [(8, "x", "?", "is missing")]


def test_the_sheet_with_the_data_is_found_and_can_be_chosen(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Cover=[["About"], ["Year", 2024]], Data=ROWS, Other=[["z"], [9.5]])
    assert read(path).notices == ["Read sheet 'Data', and not 'Cover', 'Other'."]
    assert read(path, sheet="other").features == read(path, sheet=3).features == ["z"]
    with pytest.raises(KdguiError, match=r"no sheet 'Lost'\. It has 'Cover'"):
        read(path, sheet="Lost")


def test_open_document_is_read(read, tmp_path):
    pandas = pytest.importorskip("pandas")
    pandas.DataFrame({"x": [0.1 + 0.2, 2.5], "class": ["a", "b"]}).to_excel(
        tmp_path / "a.ods", engine="odf", index=False
    )
    found = read(tmp_path / "a.ods")
    assert (found.points.tolist(), found.classes) == ([[0.1 + 0.2], [2.5]], ["a", "b"])


def test_a_cell_in_the_far_corner_is_refused(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data={0: [1, 2], 1_000_000: [None] * 400 + [1]})
    with pytest.raises(KdguiError, match="spans 1,000,001 rows and 401 columns with only 3 values"):
        read(path)


def edited(path, *substitutions):
    copy = path.with_stem("edited")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as archive:
        for name in source.namelist():
            text = source.read(name).decode()
            for pattern, replacement in substitutions:
                text = re.sub(pattern, replacement, text)
            archive.writestr(name, text)
    return copy


def test_claims_in_a_workbook_are_measured_with_or_without_cell_addresses(read, tmp_path):
    path, no_addresses = workbook(tmp_path / "a.xlsx", Data=ROWS), (r'<c r="\w+"', "<c")
    assert len(read(edited(path, no_addresses, ("A1:C4", "A1:XFD1048576"))).points) == 3
    with pytest.raises(KdguiError, match="spans 2,000,000,000 rows"):
        read(edited(path, no_addresses, ('<row r="4"', '<row r="2000000000"')))
    with pytest.raises(KdguiError, match="claims 40,000,000,000 texts"):
        read(edited(path, (r'uniqueCount="\d+"', 'uniqueCount="40000000000"')))


def test_repeat_counts_are_refused_only_when_they_repeat_values(read, tmp_path):
    def row(repeats, value):
        cell = f'<table:table-cell table:number-columns-repeated="{repeats // 2000 + 1}" {value}/>'
        return f'<table:table-row table:number-rows-repeated="{repeats}">{cell}</table:table-row>'

    value = 'office:value-type="float" office:value="1.5"'
    assert len(read(open_document(tmp_path / "a.ods", row(3, value) + row(1_000_000, ""))).points) == 3
    with pytest.raises(KdguiError, match="limit"):
        read(open_document(tmp_path / "b.ods", row(1_000_000, value)))


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(read, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(65 * 2**20))
    with pytest.raises(KdguiError, match="unpacks to"):
        read(path)


def test_parquet_keeps_its_types(read, tmp_path):
    columns = {
        "^x$": pl.Series([10000, 10001, None, 0.1], dtype=pl.Float32),
        "*": pl.Series([0, 255, 1, 2], dtype=pl.UInt8),
        "day": [datetime.date(2024, 1, 2)] * 4,
        "tags": [[1], [2], [1], [2]],
        "class": pl.Series(["a", "b", "a", None], dtype=pl.Categorical),
    }
    pl.DataFrame(columns).write_parquet(tmp_path / "a.parquet")
    found = read(tmp_path / "a.parquet")
    assert (found.features, found.points.tolist()) == (["^x$", "*"], [[10000, 0], [10001, 255]])
    assert [(row.line, row.column) for row in found.skipped] == [(3, "^x$"), (4, "class")]


def test_parquet_past_the_limit_is_refused_from_its_metadata(read, tmp_path):
    pl.select(x=pl.repeat(True, 50_000_001)).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(KdguiError, match="50,000,001 rows"):
        read(tmp_path / "a.parquet")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_truncated_file_is_called_damaged(read, tmp_path, suffix):
    workbook(tmp_path / "a.xlsx", Data=ROWS)
    pl.DataFrame({"x": [1.5] * 100}).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(KdguiError, match="damaged"):
        read((tmp_path / f"a{suffix}").read_bytes()[:-100], suffix=suffix)
