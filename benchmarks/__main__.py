"""Every benchmark, as Markdown: `python -m benchmarks`. It takes over an hour."""

import os
import subprocess
import sys

PARTS = (
    "knn_grid",
    "interfaces",
    "sweep",
    "page",
    "tasks",
    "growth",
    "dragging",
    "studies",
    "tables",
    "classroom",
    "startup",
    "visit",
)

for part in PARTS:  # Each in a process of its own, so that none leaves a warm cache for the next.
    command = [sys.executable, "-m", f"benchmarks.{part}"]
    subprocess.run(command, check=True, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
