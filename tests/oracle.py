"""Brute force, which every answer is checked against. It shares no code with the product."""

import math

import numpy as np

EXPONENTS = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf}


def distances(points, query, metric="euclidean", p=2, axis_weights=1.0):
    gaps = np.abs((np.asarray(points, float) - np.asarray(query, float)) * axis_weights).T
    p = EXPONENTS.get(metric, p)
    if p == math.inf:
        return gaps.max(axis=0)
    # Python's sum adds the axes one by one, where numpy's would pair them up.
    if p == 1:
        return sum(gaps)
    if p == 2:
        return np.sqrt(sum(gaps * gaps))
    plain = np.array([total ** (1 / p) for total in sum(gaps**p).tolist()])
    return np.where(np.count_nonzero(gaps, axis=0) == 1, gaps.max(axis=0), plain)


def nearest(points, ids, query, k, **metric):
    """(distances, ids) of the k nearest, in (distance, id) order."""
    measured, ids = distances(points, query, **metric), np.asarray(ids)
    order = np.lexsort((ids, measured))[:k]
    return measured[order], ids[order]


def within(points, ids, query, radius, **metric):
    return np.sort(np.asarray(ids)[distances(points, query, **metric) <= radius])


def inside(points, ids, low, high):
    return np.sort(np.asarray(ids)[np.all((low <= points) & (points <= high), axis=1)])


def axis_weights(points, scale):
    spread = {"none": np.ones(points.shape[1]), "standard": points.std(axis=0), "range": np.ptp(points, axis=0)}[scale]
    return 1 / np.where(np.ptp(points, axis=0) > 0, spread, 1)


def vote(labels, measured, classes, weights="uniform", ties="nearest"):
    """The winner and each class's share, from the neighbours' labels and distances in order."""
    totals = dict.fromkeys(classes, 0.0)
    for label, distance in zip(labels, measured, strict=True):
        totals[label] += 1 if weights == "uniform" else float(distance == 0) if measured[0] == 0 else 1 / distance
    candidates = labels if ties == "nearest" else classes
    winner = next(label for label in candidates if totals[label] == max(totals.values()))
    return winner, np.array(list(totals.values())) / sum(totals.values())


def classify(points, labels, classes, query, k, weights="uniform", ties="nearest", **metric):
    """The winner and the shares, for points that are given in id order."""
    measured, rows = nearest(points, np.arange(len(points)), query, k, **metric)
    return vote([labels[row] for row in rows], measured, classes, weights, ties)


def structure(tree):
    """Everything about a tree's shape, in preorder, for comparing two trees node for node."""
    rows, pending = [], [tree.root]
    while pending:
        node = pending.pop()
        rows.append(node and (node.axis, node.split, node.ids.tolist(), node.points.tolist()))
        if node is not None:
            pending += [node.right, node.left]
    return rows


def check_invariants(tree):
    """Assert that a tree is a kd-tree whose summaries are true."""

    def gather(node):
        if node is None:
            return [], 0
        own = list(zip(node.ids.tolist(), node.points.tolist(), strict=True))
        assert 1 <= len(own) <= (tree.options.leaf_size if node.is_leaf else 1)
        (left, left_height), (right, right_height) = gather(node.left), gather(node.right)
        if not node.is_leaf:
            assert node.split == own[0][1][node.axis]
            assert all((point[node.axis], id_) < (node.split, own[0][0]) for id_, point in left)
            assert all((point[node.axis], id_) > (node.split, own[0][0]) for id_, point in right)
        everything = own + left + right
        points = np.array([point for _, point in everything])
        assert np.array_equal(tree.version.arena.arrays.boxes[node.index].T, [points.min(axis=0), points.max(axis=0)])
        assert (node.count, node.height) == (len(everything), 1 + max(left_height, right_height))
        return everything, node.height

    everything, height = gather(tree.root)
    assert (len(tree), tree.depth) == (len(dict(everything)), height)
