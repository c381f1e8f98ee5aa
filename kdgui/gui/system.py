"""Finds out beforehand whether Qt can open a window, because Qt itself aborts the process when it cannot."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kdgui.errors import KdguiError

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)
WITHOUT_A_WINDOW = "The commands that `kdgui --help` lists need no display."


@contextmanager
def explaining_missing_libraries() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        if "shared object" not in str(error):
            raise
        raise KdguiError(
            f"A system library that Qt needs is missing ({error}). "
            f"On Debian or Ubuntu, run: sudo apt-get install {DEBIAN_PACKAGES}"
        ) from error


def check_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if _has_wayland() else "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return
    if not os.environ.get("DISPLAY"):
        raise KdguiError(f"There is no display to open a window on: DISPLAY is not set. {WITHOUT_A_WINDOW}")

    from PySide6.QtCore import QLibraryInfo

    with explaining_missing_libraries():
        ctypes.CDLL(str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")))
        xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise KdguiError(f"The display {os.environ['DISPLAY']} cannot be opened. {WITHOUT_A_WINDOW}")
    # The connection stays open: a bare X server resets when its last client leaves, and would refuse Qt meanwhile.


def _has_wayland() -> bool:
    socket = os.environ.get("WAYLAND_DISPLAY")
    return socket is not None and Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).is_socket()
