"""Compiles the kernels that saving needs, so that recording an edit never has to."""

from kdgui.dataset.dataset import Dataset
from kdgui.dataset.files import rows
from kdgui.dataset.files.diff import changed_nodes
from kdgui.index import jit
from kdgui.index.walk import live_nodes


def compile_kernels() -> None:
    version = Dataset([(0, 0), (1, 1)], "a").state.version
    with jit.compiling():
        changed_nodes(version, version)
        rows.checksum_of(rows.pack(version, live_nodes(version)))
