"""Runs every benchmark, each in a process of its own."""

import subprocess
import sys

for name in ("index", "classifier", "storage", "commands", "features", "canvas", "window", "startup"):
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
