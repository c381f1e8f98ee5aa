"""Compiles the kernels that saving needs, so that recording an edit never has to."""

from kdgui.dataset.dataset import Dataset
from kdgui.dataset.files import rows
from kdgui.index import jit
from kdgui.index.walk import live_nodes


def compile_kernels() -> None:
    version = Dataset([(0, 0), (1, 1)], "a").state.version
    with jit.compiling():
        rows.checksum_of(rows.pack(version, live_nodes(version)))
