"""version1.kdtree was saved by the first release. It must open for ever: never write it again."""

import re
import shutil
from pathlib import Path

import pytest

from kdgui import Dataset, Settings
from kdgui_storage import schema
from tests.dataset.files.support import CHECKOUT, assert_holds, sql

VERSION_1 = Path(__file__).with_name("version1.kdtree")
PAGE = (CHECKOUT / "docs" / "file-format.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_first_format_opens_and_takes_edits(path):
    data = Dataset.open(shutil.copy(VERSION_1, path))
    assert data.points.tolist() == [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
    assert list(data.labels) == ["west", "west", "east", "west", "east", "east"]
    assert data.names == ["Åse", None, None, None, None, "根"]
    assert [(label.name, label.color) for label in data.label_classes] == [("east", "#d55e00"), ("west", "#0072b2")]
    assert (list(data.features), data.label_name, data.tree.options) == (["x", "y"], "side", (1, "cycle", True))
    assert data.settings == Settings(k=3, metric="minkowski", p=2.5, weights="distance", ties="label", scale="range")
    root = data.tree.root
    assert [list(node.ids) for node in (root, root.left, root.right, root.right.left)] == [[5], [1], [2], [4]]

    assert data.insert([(1, 1)], "west").tolist() == [7]
    data.save()
    assert_holds(path, data)


def test_new_files_have_the_tables_of_the_first_format(saved, path):
    for query in [f"PRAGMA table_xinfo({table})" for table in schema.metadata.tables] + ["PRAGMA user_version"]:
        assert sql(path, query) == sql(VERSION_1, query)


def test_every_column_is_documented():
    assert f"`PRAGMA application_id` is {schema.APPLICATION_ID} " in PAGE
    for table in schema.metadata.tables.values():
        assert all(f"`{name}`" in PAGE for name in [table.name, *table.columns.keys()])


@pytest.mark.parametrize("example", examples("sql"), ids=lambda example: example[:24])
def test_an_sql_example_prints_what_it_says(example):
    printed = ["|".join(map(str, row)) for row in sql(VERSION_1, example.partition(";")[0])]
    assert printed == re.findall("^-- (.*)", example, re.MULTILINE)


def test_the_python_examples_read_the_points_and_the_checksum(monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    names = {}
    exec("\n".join(examples("python")), names)
    assert len(names["points"]) == 6
    assert names["total"]
