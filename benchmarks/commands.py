"""Whole commands, start-up included, beside the pandas and scikit-learn scripts that do the same jobs.

Run `python -m benchmarks.commands [classify] [import] [export] [--rows N]`. It needs `os.wait4`, so not Windows.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best_of, duration, print_table

# A child's peak memory is never reported below its parent's, so all heavy work happens in children.
MAKE_TABLES = """
import sys, numpy as np, polars as pl
random, rows = np.random.default_rng(0), int(sys.argv[1])
centres = random.normal(size=(5, 3))
for name in ("train", "new"):
    classes = random.integers(5, size=rows)
    frame = pl.DataFrame((centres[classes] + random.normal(size=(rows, 3))).round(6), schema=["a", "b", "c"])
    labels = pl.Series(["ash", "birch", "cedar", "elm", "fir"]).gather(classes)
    frame = frame.with_columns(label=labels) if name == "train" else frame.with_row_index("id")
    frame.write_csv(f"{name}.csv")
"""

# The scripts get every advantage: the fitted model is loaded and not refitted, it uses every core, and one search
# gives both the class and its share.
PEER_IMPORT = """
import pickle, pandas as pd
from sklearn.neighbors import KNeighborsClassifier
table = pd.read_csv("train.csv", dtype={"label": "category"})
points, labels = table[["a", "b", "c"]].to_numpy(), table["label"].cat
model = KNeighborsClassifier(5, algorithm="kd_tree", n_jobs=-1).fit(points, labels.codes)
with open("model.pickle", "wb") as file:
    pickle.dump((model, labels.categories), file, protocol=5)
"""
PEER_CLASSIFY = """
import pickle, pandas as pd
with open("model.pickle", "rb") as file:
    model, classes = pickle.load(file)
table = pd.read_csv("new.csv")
shares = model.predict_proba(table[["a", "b", "c"]].to_numpy())
table["predicted"] = pd.Categorical.from_codes(shares.argmax(axis=1), classes)
table["vote_share"] = shares.max(axis=1)
table.to_csv("peer-classify.csv", index=False)
"""
PEER_EXPORT = """
import pickle, pandas as pd
with open("model.pickle", "rb") as file:
    model, classes = pickle.load(file)
table = pd.DataFrame(model._fit_X, columns=["a", "b", "c"])
table["label"] = pd.Categorical.from_codes(model._y, classes)
table.to_csv("peer-export.csv", index=False)
"""
COMPARE = """
import sys, polars as pl
ours, peer = (pl.read_csv(f"{who}-{sys.argv[1]}.csv") for who in ("our", "peer"))
assert ours.select(peer.columns).equals(peer), "the two outputs differ"
"""

JOBS = {
    "import": ("import train.csv -o model.kdtree --force", PEER_IMPORT),
    "classify": ("classify model.kdtree new.csv -k 5 --ties label -o our-classify.csv --force", PEER_CLASSIFY),
    "export": ("export model.kdtree -o our-export.csv --force", PEER_EXPORT),
}


def python(folder: Path, *arguments: str) -> int:
    """Run Python to its end, and return its peak memory in bytes."""
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(messages)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(folder: Path, job: str, repeats: int) -> list[str]:
    command, script = JOBS[job]
    python(folder, "-m", "kdgui", *command.split())  # Fills the cache of compiled kernels.
    ours, our_peak = best_of(lambda: python(folder, "-m", "kdgui", *command.split()), repeats)
    peer, peer_peak = best_of(lambda: python(folder, "-c", script), repeats)
    if job != "import":
        python(folder, "-c", COMPARE, job)
    peaks = (f"{peak / 2**20:.0f} MiB" for peak in (our_peak, peer_peak))
    return [f"`kdgui {job}`", duration(ours), duration(peer), f"{peer / ours:.1f}x", *peaks]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed kdgui has its bytecode, as the peers do.
    with TemporaryDirectory() as name:
        folder = Path(name)
        python(folder, "-c", MAKE_TABLES, str(arguments.rows))
        jobs = [job for job in JOBS if job == "import" or job in arguments.jobs]  # The others need its files.
        rows = [measure(folder, job, arguments.repeats) for job in jobs]
    title = f"{arguments.rows:,} rows, 3 features"
    print_table([title, "kdgui", "pandas and scikit-learn", "Speed-up", "Our peak", "Their peak"], rows)


if __name__ == "__main__":
    main()
