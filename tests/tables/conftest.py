import pytest

from kdgui.tables.points import LoadedTable
from kdgui.tables.reader import open_table
from kdgui.tables.roles import choose_roles
from kdgui.tables.table import ReadOptions


@pytest.fixture
def read(tmp_path):
    """The points of a file, or of the text or bytes that a file would hold."""

    def read(source, label=None, features=None, name=None, suffix=".csv", **options):
        if isinstance(source, str | bytes):
            path = tmp_path / f"table{suffix}"
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        loaded = LoadedTable(open_table(source, ReadOptions(**options)))
        return loaded.points(choose_roles(loaded.table, loaded.profiles, label, features, name))

    return read
