import numpy as np
import pytest

from kdgui import Dataset, KdguiError
from kdgui.choices import METRICS, SCALES, TIES, WEIGHTS


def centres(low, high, shape):
    xs, ys = (
        low[axis] + (np.arange(cells) + 0.5) * ((high[axis] - low[axis]) / cells)
        for axis, cells in enumerate(shape[::-1])
    )
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def check_against_classify(seed, sizes, side):
    random = np.random.default_rng(seed)
    count, dim = int(random.choice(sizes)), int(random.choice([2, 2, 2, 4]))
    points = random.uniform(0, 8, (count, dim)) if seed % 2 else random.integers(0, [3, 9][seed // 2 % 2], (count, dim))
    labels = np.where(
        random.random(count) < random.choice([0, 0.2, 1]), random.integers(0, 4, count), points[:, 0] // 3
    )
    data = Dataset(points, labels.astype(int), leaf_size=int(random.choice([1, 32])))
    data.configure(k=min(count, int(random.choice([1, 2, 4, 15, 70]))), p=float(random.choice([1.5, 3, 7])))
    for option, choices in (("metric", METRICS), ("weights", WEIGHTS), ("ties", TIES), ("scale", SCALES)):
        data.configure(**{option: choices[random.integers(len(choices))]})

    # Cell centres fall on eighths, so that many lie on a point or on a boundary.
    shape, step = (side, side + 3), random.choice([2.0**-9, 1 / 8, 1 / 8, 1])
    low = random.integers(-3, 4, 2) - step / 2
    high = low + step * np.array(shape[::-1])
    axes, through = random.permutation(dim)[:2], random.integers(0, 8, dim).astype(float)
    queries = np.tile(through, (shape[0] * shape[1], 1))
    queries[:, axes] = centres(low, high, shape)
    expected = data.classify(queries)
    view = {"axes": tuple(axes), "through": through}
    assert np.array_equal(data.regions(low, high, shape, **view).ravel(), expected.class_indexes)
    grid, shares = data.shaded_regions(low, high, shape, **view)
    assert np.array_equal(grid.ravel(), expected.class_indexes)
    assert np.array_equal(shares.ravel(), expected.shares.astype(np.float32))


@pytest.mark.usefixtures("both_tiers")
def test_small_grids_equal_classify():
    for seed in range(6):
        check_against_classify(seed, sizes=[1, 7, 30], side=6)


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("first_seed", range(10, 130, 20))
def test_regions_equal_classify_at_every_cell(first_seed):
    for seed in range(first_seed, first_seed + 20):
        check_against_classify(seed, sizes=[2, 7, 40, 300, 5000], side=[50, 50, 131][seed % 3])


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize(("origin", "width"), [(1e9, 1e-5), (0, 1e-170), (0, 1e140)])
def test_regions_stay_exact_at_the_ends_of_precision(origin, width):
    random = np.random.default_rng(0)
    data = Dataset(origin + width * random.random((30, 2)), random.integers(0, 3, 30))
    view = (origin, origin), (origin + width, origin + width), (150, 150)
    assert np.array_equal(data.regions(*view, k=3).ravel(), data.classify(centres(*view), k=3).class_indexes)


def test_row_zero_lies_at_the_low_end_and_one_feature_gives_stripes():
    assert Dataset([(0, 0), (0, 1)], ["low", "top"]).regions((0, 0), (1, 1), (2, 1), k=1).tolist() == [[0], [1]]
    assert Dataset([(0,), (1,)], ["a", "b"]).regions((0,), (1,), (2, 2), k=1).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("shape", "axes", "message"),
    [((0, 5), (0, 1), "rows"), ((10**5, 10**5), (0, 1), "limit"), ((2, 2), (0, 2), "axes")],
)
def test_bad_grids_are_refused(shape, axes, message):
    with pytest.raises(KdguiError, match=message):
        Dataset([(0, 0)], "a").regions((0, 0), (1, 1), shape, axes=axes, k=1)


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("k", [1, 15, 64, 65])
@pytest.mark.parametrize("classes", [3, 900])
def test_regions_between_tight_clusters_equal_classify(k, classes):
    random = np.random.default_rng(k)
    points = random.random((6, 2)).repeat(200, axis=0) + random.normal(0, 0.002, (1200, 2))
    data = Dataset(points, random.integers(0, classes, 1200))
    view = (0, 0), (1, 1), (200, 200)
    expected = data.classify(centres(*view), k=k)
    grid, shares = data.shaded_regions(*view, k=k)
    assert np.array_equal(grid.ravel(), expected.class_indexes)
    assert np.array_equal(shares.ravel(), expected.shares.astype(np.float32))


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("seed", range(6))
def test_slices_far_from_the_points_equal_classify(seed, metric):
    random = np.random.default_rng(seed)
    centres_of_clusters, widths = random.random((8, 1, 12)), 10 ** random.uniform(-3, -1, (8, 1, 1))
    points = (centres_of_clusters + widths * random.normal(size=(8, 1000, 12))).reshape(-1, 12)
    points = (points.round(2) if seed % 2 else points) * random.uniform(0.3, 3, 12)
    data = Dataset(points, random.integers(0, 3, len(points)))
    data.configure(k=[1, 5, 20][seed % 3], metric=metric, scale=SCALES[seed // 2], weights=WEIGHTS[seed // 3])
    view, through = ((0, 0), (1, 1), (90, 100)), np.median(points, axis=0)
    queries = np.tile(through, (9000, 1))
    queries[:, [7, 2]] = centres(*view)
    assert np.array_equal(
        data.regions(*view, axes=(7, 2), through=through).ravel(), data.classify(queries).class_indexes
    )
