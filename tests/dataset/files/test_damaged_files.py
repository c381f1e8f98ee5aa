import os
import re
import resource
import struct

import numpy as np
import pytest

from kdgui import Dataset
from kdgui.dataset.files import FileError, opening, rows
from tests.dataset.files.support import everything_in, sample, sql, start_python

ROOT = "(SELECT root FROM dataset)"
LEFT = f"(SELECT left_id FROM nodes WHERE id = {ROOT})"
LEAF = "(SELECT min(id) FROM nodes WHERE split IS NULL AND length(points) > 24)"
CORRUPTIONS = int(os.environ.get("KDGUI_TEST_CORRUPTIONS", 200))


def assert_refused(path, cause):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(FileError, match=cause) as raised:
        Dataset.open(path)
    assert str(path) in str(raised.value)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def overwrite(offset, content):
    """Changes bytes of one leaf's second point."""
    start = 24 + offset
    spliced = f"substr(points, 1, {start}) || x'{content.hex()}' || substr(points, {start + len(content) + 1})"
    return f"UPDATE nodes SET points = CAST({spliced} AS BLOB) WHERE id = {LEAF}"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (f"UPDATE nodes SET left_id = {ROOT} WHERE id = {LEFT}", "cycle"),
        (f"UPDATE nodes SET left_id = id WHERE id = {ROOT}", "cycle"),
        (f"UPDATE nodes SET right_id = left_id WHERE id = {ROOT}", "two parents"),
        (f"UPDATE nodes SET left_id = 9999 WHERE id = {ROOT}", "dangling child"),
        (f"UPDATE nodes SET left_id = -7 WHERE id = {ROOT}", "dangling child"),
        (f"DELETE FROM nodes WHERE id = {LEAF}", "dangling child"),
        (f"UPDATE nodes SET left_id = NULL WHERE id = {ROOT}", "cut off"),
        (f"DELETE FROM nodes WHERE id = {ROOT}", "root node is missing"),
        ("UPDATE dataset SET root = NULL", "root node is missing"),
        ("DELETE FROM nodes", "nodes are missing"),
        ("INSERT INTO nodes SELECT 777, 0, NULL, NULL, NULL, points FROM nodes LIMIT 1", "more than the"),
        (f"UPDATE nodes SET left_id = right_id, right_id = left_id WHERE id = {ROOT}", "misplaced"),
        (f"UPDATE nodes SET axis = 1 - axis WHERE id = {ROOT}", "misplaced"),
        (f"UPDATE nodes SET split = split + 0.001 WHERE id = {ROOT}", "split is misplaced"),
        ("UPDATE nodes SET split = (id % 2 - 0.5) * 9e999", "split is misplaced"),
        (f"UPDATE nodes SET points = zeroblob(24) WHERE id = {ROOT}", "misplaced point"),
        (f"UPDATE nodes SET axis = 2 WHERE id = {ROOT}", "axis that is not a feature"),
        (f"UPDATE nodes SET axis = -1 WHERE id = {ROOT}", "axis that is not a feature"),
        (f"UPDATE nodes SET points = substr(points, 2) WHERE id = {LEAF}", "wrong size"),
        (f"UPDATE nodes SET points = x'' WHERE id = {LEAF}", "wrong size"),
        (f"UPDATE nodes SET points = substr(points, 1, 24) WHERE id = {LEAF}", "sizes of its blobs"),
        (f"UPDATE nodes SET points = zeroblob(2400) WHERE id = {LEAF}", "more points than"),
        (f"UPDATE nodes SET points = zeroblob(48) WHERE id = {ROOT}", "has children"),
        (f"UPDATE nodes SET points = '{'ö' * 24}' WHERE id = {ROOT}", "not a blob"),
        (overwrite(8, struct.pack("<d", float("nan"))), "not finite"),
        (overwrite(16, struct.pack("<d", 1e200)), "not finite"),
        (overwrite(8, b"\1"), "misplaced|checksum"),
        (overwrite(0, b"\7"), "label"),
        (overwrite(7, b"\x80"), "never given out"),
        ("UPDATE dataset SET next_id = 10", "never given out"),
        ("UPDATE dataset SET next_id = 1 << 60", "id counter"),
        ("UPDATE dataset SET next_id = 61", "checksum"),
        ("UPDATE dataset SET leaf_size = 0", "leaf_size"),
        ("UPDATE dataset SET split = 'random'", "split must be"),
        ("UPDATE dataset SET points = 'many'", "dataset.points"),
        ("UPDATE dataset SET points = 40000000", "claims 40,000,000 points"),
        ("UPDATE dataset SET points = 1 << 40", "limit of 50,000,000"),
        ("UPDATE settings SET metric = 'cosine'", "metric must be"),
        ("UPDATE settings SET k = 6", "checksum"),
        ("DELETE FROM settings", "settings should have one row"),
        ("DELETE FROM features", "no features"),
        ("DELETE FROM features WHERE axis = 0", "feature is missing"),
        ("UPDATE features SET name = 'same'", "same"),
        ("DELETE FROM labels WHERE tag = 1", "label"),
        ("UPDATE labels SET name = 'same'", "labels"),
        ("UPDATE labels SET color = 'red'", "colour"),
        ("UPDATE labels SET name = 'oak' WHERE tag = 0", "checksum"),
        ("INSERT INTO labels VALUES (70000, 'far', '#000000')", "tag"),
        ("INSERT INTO names VALUES (0, '[1, 2')", "names"),
        ("UPDATE revision SET checksum = 'none'", "checksum"),
        ("DROP TABLE labels", "labels is missing"),
        ("ALTER TABLE nodes ADD COLUMN note TEXT", "columns of the table nodes"),
        ("CREATE TRIGGER spoil AFTER INSERT ON nodes BEGIN DELETE FROM labels; END", "trigger"),
        ("PRAGMA user_version = 2", r"newer kdgui \(format 2"),
        ("PRAGMA user_version = 0", "no format 0"),
        ("PRAGMA application_id = 5", "another program's"),
    ],
)
def test_a_hand_edit_is_named(saved, path, edit, cause):
    sql(path, edit)
    assert_refused(path, cause)


def test_a_cycle_apart_from_the_tree(path):
    Dataset([(1,), (2,), (3,)], "one", leaf_size=1).save(path)
    sql(path, "UPDATE nodes SET left_id = CASE id WHEN 1 THEN NULL ELSE 2 - id END, right_id = NULL")
    assert_refused(path, "cycle")


def test_equal_coordinates_must_be_in_order_of_id(path):
    Dataset([(1,), (1,), (1,)], "one", leaf_size=1).save(path)
    sql(path, "UPDATE nodes SET left_id = right_id, right_id = left_id")
    assert_refused(path, "wrong side")


@pytest.mark.parametrize("next_id", [0, 2**40])
def test_a_repeated_id(path, next_id):
    data = Dataset.from_state(Dataset(features=["x", "y"]).state, next_id)
    data.insert([(0, 0), (1, 1)], "one")
    data.save(path)
    sql(path, "UPDATE nodes SET points = CAST(substr(points, 1, 24) || substr(points, 1, 24) AS BLOB)")
    assert_refused(path, "two points have the id")


def test_reading_stops_far_past_the_claimed_number_of_nodes(path):
    sample(600).save(path)
    sql(path, "UPDATE dataset SET nodes = 2")
    assert_refused(path, "far more rows")


def test_an_endless_view_in_the_place_of_a_table(saved, path):
    sql(path, "DROP TABLE names")
    endless = "WITH RECURSIVE n(page) AS (SELECT 0 UNION ALL SELECT page + 1 FROM n) SELECT page, '[]' AS names FROM n"
    sql(path, f"CREATE VIEW names AS {endless}")
    assert_refused(path, "names is missing")


@pytest.mark.parametrize("missing", [1, 100, 4096, 20_000])
def test_a_truncated_file(path, missing):
    sample(600).save(path)
    path.write_bytes(path.read_bytes()[:-missing].rstrip(b"\0")[:-1])
    assert_refused(path, "damaged")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"x,y,label\n" * 99, "not an SQLite database")])
def test_a_file_that_is_no_database(path, content, cause):
    path.write_bytes(content)
    assert_refused(path, cause)


def test_another_programs_database_keeps_its_pending_log(path):
    code = """
import os, sqlite3, sys
sqlite3.connect(sys.argv[1]).executescript("PRAGMA journal_mode = WAL; CREATE TABLE nodes (name)")
os._exit(0)
"""
    start_python(code, path).communicate()
    assert path.with_name(f"{path.name}-wal").stat().st_size
    assert_refused(path, "another program's")


def test_paths_that_are_no_file(path):
    assert_refused(path, "no such file")
    with pytest.raises(FileError, match="folder"):
        Dataset.open(path.parent)
    os.mkfifo(path)
    with pytest.raises(FileError, match="not an ordinary file"):
        Dataset.open(path)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("UPDATE dataset SET points = 50000001", "50,000,001 points are more than the limit"),
        ("UPDATE dataset SET points = 50000000, nodes = 50000000", "which it cannot hold"),
        ("INSERT INTO features SELECT n + 1, n FROM numbers LIMIT 1023", "1,025 features are more than the limit"),
        ("INSERT INTO labels SELECT n + 2, n, '#000000' FROM numbers LIMIT 65533", "65,536 classes are more than"),
    ],
)
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="caps another process")
def test_a_huge_claim_is_refused_in_little_memory_and_time(saved, path, edit, message):
    sql(path, f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers) {edit}")
    code = """
import resource, sys
from kdgui.dataset.files import FileError, open_dataset
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    open_dataset(sys.argv[1])
except FileError as error:
    print(error)
"""
    assert message in start_python(code, path).communicate()[0]


def corrupt(content, rng):
    """One of the ways in which disks, networks and careless tools spoil a file."""
    damaged = np.frombuffer(content, np.uint8).copy()
    # Half of the damage goes where it is sure to matter: bytes in use, and the headers of pages.
    places = [len(damaged), np.flatnonzero(damaged), np.flatnonzero(np.arange(len(damaged)) % 4096 < 24), 100]
    place = rng.choice(places[rng.choice(4, p=[0.35, 0.45, 0.15, 0.05])])
    stretch = damaged[place : place + rng.integers(1, 600)]
    pages = damaged.reshape(-1, 4096)
    match rng.integers(8):
        case 0 | 1 | 2:
            damaged[place] ^= 1 << rng.integers(8)
        case 3:
            damaged[place] = rng.integers(256)
        case 4:
            stretch[:] = rng.integers(256, size=len(stretch)) * rng.integers(2)
        case 5:
            damaged = damaged[:place]
        case 6:
            pages[rng.integers(len(pages))] = pages[rng.integers(len(pages))]
        case 7:
            damaged = np.delete(damaged, place)
    return damaged.tobytes()


def test_seeded_corruptions_give_the_original_or_a_clear_error(path, monkeypatch):
    monkeypatch.setattr(rows, "BATCH_BYTES", 4000)
    monkeypatch.setattr(opening, "HEADERS_A_TASK", 64)
    data = sample(300, leaf_size=2)
    data.save(path)
    data.rename([3, 200], ["Ann", "Bo"])
    data.remove(range(50, 90))
    data.save()
    content, original = path.read_bytes(), everything_in(data)

    refusals = []
    for seed in range(CORRUPTIONS):
        damaged = corrupt(content, np.random.default_rng(seed))
        path.write_bytes(damaged)
        try:
            assert everything_in(Dataset.open(path)) == original, f"seed {seed}"
        except FileError as error:
            refusals.append(str(error).removeprefix(f"Cannot open {path}: "))
        assert path.read_bytes() == damaged, f"seed {seed}"
        assert os.listdir(path.parent) == [path.name], f"seed {seed}"
    print(f"{len(refusals)} of {CORRUPTIONS} refused")
    assert len(refusals) > CORRUPTIONS / 2
    assert [cause for cause in refusals if not re.search("damaged|not a .kdtree|newer|limit", cause)] == []
