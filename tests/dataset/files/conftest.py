import pytest

from kdgui_storage import connections
from tests.dataset.files.support import sample


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trees.kdtree"


@pytest.fixture
def saved(path):
    data = sample()
    data.save(path)
    return data


@pytest.fixture(autouse=True)
def short_wait_for_locks(monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.05)
