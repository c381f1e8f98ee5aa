import os
import shutil
import subprocess
import sys

from tests.dataset.files.support import CHECKOUT

CODE = """
import sys
import kdgui
from kdgui.dataset.files import rows
from kdgui.index import jit, walk

data = kdgui.Dataset([(0, 0), (5, 5)], ["low", "high"])
data.save(sys.argv[1])
nodes = walk.live_nodes(data.tree.version)
with jit.compiling():
    rows.pack(data.tree.version, nodes)
print(kdgui.__file__, kdgui.Dataset.open(sys.argv[1]).classify((4, 4), k=1).labels)
"""


def test_nothing_needs_to_be_written_to_the_install_or_the_home_folder(tmp_path, path):
    install = tmp_path / "install"
    shutil.copytree(CHECKOUT / "kdgui", install / "kdgui", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in the place of a folder refuses even root.
    for package in list(install.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    home = install / "home"
    home.touch()
    before = set(install.rglob("*"))

    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "NUMBA_"))}
    command = [sys.executable, "-c", CODE, path]
    printed = subprocess.check_output(command, cwd=install, env=environment | {"HOME": str(home)}, text=True)
    assert printed == f"{install / 'kdgui' / '__init__.py'} high\n"
    assert set(install.rglob("*")) == before
