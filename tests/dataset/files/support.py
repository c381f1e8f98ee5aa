"""Datasets, comparisons and hand edits for the tests of files."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from kdgui import Dataset

CHECKOUT = Path(__file__).parents[3]
NOBODY = 65534


def sample(count=60, dim=2, seed=0, **options):
    """Points on a coarse grid, so that many share a coordinate."""
    rng = np.random.default_rng(seed)
    points = rng.integers(-20, 20, (count, dim)) / 4
    labels = rng.choice(["ash", "birch", "cedar"], count).tolist()
    return Dataset(points, labels, features=[f"f{axis}" for axis in range(dim)], **{"leaf_size": 4, **options})


def tree_of(data):
    """Every node in preorder, down to the bits of its points."""
    nodes, waiting = [], [data.tree.root]
    while waiting:
        node = waiting.pop()
        if node is None:
            nodes.append(None)
            continue
        points = np.asarray(node.points).tobytes()
        nodes.append((node.axis, node.split, node.count, node.height, list(node.ids), list(node.tags), points))
        waiting += [node.right, node.left]
    return nodes


def everything_in(data):
    return {
        "tree": tree_of(data),
        "options": data.tree.options,
        "features": data.features,
        "classes": data.label_classes,
        "counts": data.counts,
        "names": data.names,
        "label name": data.label_name,
        "settings": data.settings,
        "next id": data.next_id,
    }


def assert_holds(path, data):
    assert everything_in(Dataset.open(path)) == everything_in(data)


def sql(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


@contextmanager
def unprivileged():
    """Permission bits refuse nothing to root."""
    if os.geteuid() != 0:
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def start_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=CHECKOUT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
