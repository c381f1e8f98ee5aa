"""Run by an installed copy's Python, outside the checkout: is everything there, and does it work?"""

import os
import subprocess
import sys
from pathlib import Path

import kdgui
import kdgui_storage

checkout = Path(sys.argv[1])
installed = Path(kdgui.__file__).parent
assert checkout not in installed.parents, "this is the checkout, not an installed copy"

homes = {"kdgui": installed, "resources": installed / "resources", "storage/kdgui_storage": kdgui_storage.__path__[0]}
for folder, home in homes.items():
    tracked = subprocess.check_output(["git", "ls-files"], cwd=checkout / folder, text=True).splitlines()
    missing = [name for name in tracked if not Path(home, name).exists()]
    assert not missing, f"not installed from {folder}: {missing}"

data = kdgui.Dataset([(0, 0), (1, 0), (9, 9)], ["near", "near", "far"])
data.save("installed.kdtree")
assert kdgui.Dataset.open("installed.kdtree").classify((8, 8), k=1).labels == "far"

command = Path(sys.executable).with_name("kdgui")
assert "Usage" in subprocess.check_output([command, "--help"], text=True)

# The window is still open when the time is up, unless it failed to start.
environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
environment |= {f"XDG_{kind}_HOME": str(Path(kind).absolute()) for kind in ("CACHE", "CONFIG", "DATA")}
try:
    subprocess.run([command, "installed.kdtree"], env=environment, capture_output=True, timeout=6, check=True)
except subprocess.TimeoutExpired as still_open:
    if b"Traceback" in (still_open.stderr or b""):
        sys.exit(f"the window reported an error:\n{still_open.stderr.decode()}")
except subprocess.CalledProcessError as failure:
    sys.exit(f"the window failed to start:\n{failure.stderr.decode()}")
else:
    sys.exit("the window closed by itself")
print(f"{installed} works")
