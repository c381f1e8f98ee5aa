import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from kdgui.index import jit

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
pytest.register_assert_rewrite("tests.oracle")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep recovery files and window settings out of the real user's folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public tables, which are not part of the project."""
    folder = os.environ.get("KDGUI_TEST_DATA")
    if not folder:
        pytest.skip("KDGUI_TEST_DATA does not name a folder of public tables")
    return Path(folder)


@pytest.fixture
def compiled():
    """Run kernels as machine code, however small the job."""
    with jit.compiling():
        yield


@pytest.fixture(params=["interpreted", "compiled"])
def both_tiers(request, monkeypatch):
    """Run a test once in the interpreter, where an index out of bounds raises, and once as machine code."""
    if request.param == "interpreted":
        monkeypatch.setattr(jit.Kernel, "sized", lambda kernel, work: kernel._interpret)
    else:
        request.getfixturevalue("compiled")
