import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from kdgui import Dataset

CLASSIFY = ("classify", "penguins.csv")


def rows_of(text):
    return list(csv.reader(text.splitlines()))


def test_import_saves_the_table_and_says_what_it_did(run):
    result = run("import", "penguins.csv", "-o", "a b?#%数.kdtree")
    data = Dataset.open("a b?#%数.kdtree")
    assert (len(data), list(data.features)) == (30, ["bill_length", "bill_depth", "mass"])
    assert result.stdout == ""
    for notice in ("Label: 'species'", "'island' (text)", "standard scale", "Line 32: bill_length is missing ('NA')"):
        assert notice in result.stderr


def test_import_takes_choices_appends_and_lists_skipped_rows(run):
    run("import", "penguins.csv", "-o", "a.kdtree", "--label", "2", "--features", "mass,bill depth", "--leaf-size", "1")
    run("import", "penguins.csv", "-o", "a.kdtree", "--append", "--skipped", "skipped.csv")
    data = Dataset.open("a.kdtree")
    assert (data.counts, data.tree.options.leaf_size) == ({"Biscoe": 30, "Dream": 30}, 1)
    assert Path("skipped.csv").read_text().splitlines()[1] == '32,mass,"",is missing'


def test_classify_keeps_every_row_and_column_as_typed(run):
    result = run(*CLASSIFY, "new.csv")
    assert rows_of(result.stdout) == [
        ["MASS", "tag", "Bill Depth", "bill_length", "predicted", "vote_share", "reason"],
        ["5000", "007", "15.0", "47", "Gentoo", "1.0", ""],
        ["NA", "'=b", "18", "39", "", "", "MASS is missing ('NA')"],
        ["3650", "c", "18", "38.50", "Adelie", "1.0", ""],
    ]
    assert "Kept 1 row with a reason" in result.stderr


def test_classify_a_point_gives_the_apis_neighbours(run):
    result = run(*CLASSIFY, "--point", "44,17,4000", "-k", "2", "-p", "3", "--weights", "distance", "--neighbors")
    (row,) = csv.DictReader(result.stdout.splitlines())
    data = Dataset.from_table("penguins.csv")
    expected = data.classify([44, 17, 4000], k=2, metric="minkowski", p=3, weights="distance")
    assert (row["predicted"], float(row["vote_share"])) == (expected.labels, expected.shares)
    assert [int(row["neighbor_1"]), int(row["neighbor_2"])] == expected.ids.tolist()
    assert [float(row["distance_1"]), float(row["distance_2"])] == expected.distances.tolist()


def test_export_prints_csv_or_writes_a_file(run):
    run("export", "penguins.csv", "-o", "a.parquet")
    printed = pl.read_csv(run("export", "penguins.csv").stdout_bytes)
    assert printed.shape == (30, 4)
    assert printed.equals(pl.read_parquet("a.parquet"))


def test_info_as_text_and_json(run):
    facts = json.loads(run("info", "penguins.csv", "--json").stdout)
    assert (facts["points"], facts["classes"]["Gentoo"], facts["settings"]["scale"]) == (30, 10, "standard")
    assert ["Gentoo", "10"] in [line.split() for line in run("info", "penguins.csv").stdout.splitlines()]


def test_an_empty_dataset_can_be_described_and_exported(run):
    Dataset(features=["x", "y"]).save("empty.kdtree")
    assert "Points: 0" in run("info", "empty.kdtree").stdout
    assert run("export", "empty.kdtree").stdout == "x,y,label\n"


def test_labels_cannot_steer_the_terminal(run):
    Path("a.csv").write_text("x,class\n1.5,\x1b]0;title\x07\n2.5,[bold]b\n")
    output = run("info", "a.csv").output
    assert "\\x1b]0;title\\x07" in output
    assert "[bold]b" in output


def test_evaluate_gives_the_apis_figures(run):
    facts = json.loads(run("evaluate", "penguins.csv", "--ks", "1-2,25", "--scale", "none", "--json").stdout)
    report = Dataset.from_table("penguins.csv").evaluate([1, 2, 25], scale="none")
    assert {score["k"]: score["correct"] for score in facts["scores"]} == {k: report.correct[k] for k in (1, 2, 25)}
    assert facts["confusion"] == report.confusion(report.best_k).tolist()


def test_evaluate_fits_its_default_ks_to_a_small_dataset(run):
    facts = json.loads(run("evaluate", "penguins.csv", "--folds", "2", "--json").stdout)
    assert facts["scores"][-1]["k"] == 15


def test_evaluate_prints_the_published_optdigits_table(run, shared_data):
    train, test = (str(shared_data / f"optdigits.{part}") for part in ("tra", "tes"))
    lines = run("evaluate", train, "--test", test, "--ks", "1-11", "--ties", "label").stdout.splitlines()
    _, percent, correct, _ = zip(*(line.split() for line in lines[1:12]), strict=True)
    assert " ".join(percent) == "98.00 97.38 97.83 97.61 97.89 97.77 97.66 97.66 97.72 97.55 97.89"
    assert " ".join(correct) == "1761 1750 1758 1754 1759 1757 1755 1755 1756 1753 1759"


@pytest.mark.parametrize(
    "command",
    [
        "import penguins.csv -o old.kdtree",
        "classify penguins.csv new.csv -o old.csv",
        "export penguins.csv -o old.xlsx",
        "render penguins.csv --size 400x200 -o old.png",
        "evaluate penguins.csv --plot old.svg",
    ],
)
def test_nothing_is_overwritten_without_force(run, command):
    old = Path(command.split()[-1])
    old.write_text("old")
    assert "--force" in run(*command.split(), status=1).stderr
    assert old.read_text() == "old"
    run(*command.split(), "--force")
    assert old.stat().st_size > 100


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("info lost.kdtree", 2, "does not exist"),
        ("lost.csv", 2, "does not exist"),
        ("clasify", 2, "No such command"),
        ("classify penguins.csv", 2, "TABLE or --point"),
        ("classify penguins.csv --point 1,2", 1, "3 coordinates"),
        ("classify penguins.csv --point 1,2,3,4", 1, "one number for each"),
        ("classify penguins.csv new.csv -k 31", 1, "31"),
        ("classify penguins.csv new.csv -k 0", 1, "k"),
        ("classify penguins.csv new.csv --metric manhattan -p 3", 2, "minkowski"),
        ("classify penguins.csv penguins.csv --features 1,2,3", 1, "No row could be classified"),
        ("classify penguins.csv new.csv -o new.csv --force", 1, "is an input"),
        ("import new.csv -o lost/a.kdtree", 1, "no folder"),
        ("import new.csv -o lost.kdtree --append", 1, "lost.kdtree"),
        ("import new.csv -o a.kdtree --label colour", 1, "no column 'colour'"),
        ("export penguins.csv -o a.pdf", 1, "which format"),
        ("evaluate penguins.csv --ks 5-1", 2, "1-25"),
        ("evaluate penguins.csv --ks 1-999999999999", 2, "limit"),
        ("render penguins.csv -o a.png --size 99999x99999", 1, "10000"),
        ("render penguins.csv -o a.png --axes mass,wing", 2, "no feature 'wing'"),
    ],
)
def test_a_failure_ends_with_its_cause_and_leaves_nothing(run, command, status, cause):
    last_line = run(*command.split(), status=status).stderr.splitlines()[-1]
    assert last_line.startswith("Error: ")
    assert cause in last_line
    assert sorted(os.listdir()) == ["new.csv", "penguins.csv"]


@pytest.mark.parametrize(("arguments", "path"), [((), None), (("penguins.csv",), Path("penguins.csv"))])
def test_with_no_command_the_window_opens(run, monkeypatch, arguments, path):
    opened = []
    monkeypatch.setattr("kdgui.gui.app.run", lambda path: opened.append(path) or 0)
    run(*arguments)
    assert opened == [path]


def test_help_loads_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kdgui", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "PySide6", "polars", "sqlalchemy"}


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(run):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "kdgui", "export", "penguins.csv", "-o", "a.csv"]
    subprocess.run(command, stderr=theirs, check=True, env=os.environ | {"TERM": "xterm"})
    shown = os.read(ours, 2**16).decode(errors="replace")
    os.close(ours)
    os.close(theirs)
    assert "Importing" in shown
    assert "Importing" not in run("export", "penguins.csv").stderr


def test_table_options_are_refused_when_neither_file_is_a_table(run):
    run("import", "penguins.csv", "-o", "a.kdtree")
    result = run("evaluate", "a.kdtree", "--test", "a.kdtree", "--label", "island", status=2)
    assert "--label is for tables" in result.stderr
