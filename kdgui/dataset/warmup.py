"""Compiles the core's kernels ahead of their first large job."""

import numpy as np

from kdgui.dataset.dataset import Dataset
from kdgui.index import jit


def compile_kernels() -> None:
    """Run each kernel once, the most urgent first. Those that are in the cache are only loaded."""
    random = np.random.default_rng(0)
    with jit.compiling():
        data = Dataset(random.random((40, 2)), ["a", "b"] * 20, leaf_size=4)
        data.regions((0, 0), (1, 1), (2, 2))
        data.classify(random.random((600, 2)), scale="standard")
        data.remove(data.insert((0.5, 0.5), "a"))
        data.tree.query_radius((0.5, 0.5), 0.1)
        data.evaluate()
        data.tree.query((0.5, 0.5))
        data.trace((0.5, 0.5))
        Dataset(random.random((40, 8)), "a").classify(random.random((60, 8)))
