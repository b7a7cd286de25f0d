"""From the command to a ready server: the time, and the resident memory of all its processes."""

import math
import subprocess
import sys
import tempfile
import time

import httpx
import psutil

from tests.server import Server

from .timing import best_time, met, print_table, times

PEERS = "import sklearn.neighbors, numba, fastapi"
ROUNDS = 5
MOST_MEGABYTES = 300

COSTLY = {
    "points": [
        {"x": math.sin(i), "y": math.cos(i * i), "label": "ab"[i % 3 % 2]} for i in range(2000)
    ],
    "model": {"kind": "knn", "k": 101, "kernel": "inverse"},
    "view": {"x": [-1, 1], "y": [-1, 1], "width": 1024, "height": 1024},
}
"""Over the budget of a frame, so it goes to the worker process."""


def megabytes(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in [process, *process.children(True)]) / 1e6


def start(cache: str) -> tuple[float, float]:
    """Seconds until /healthz answers, and megabytes by then."""
    began = time.perf_counter()
    with Server(env={"NUMBA_CACHE_DIR": cache}) as server:
        return time.perf_counter() - began, megabytes(server)


def import_peers() -> None:
    subprocess.run([sys.executable, "-c", PEERS], check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        first, first_memory = start(cache)
        # In turns, so that a busy spell on the machine slows both.
        rounds = [(*start(cache), best_time(import_peers, 1)) for _ in range(ROUNDS)]
        with Server(env={"NUMBA_CACHE_DIR": cache}) as server:
            httpx.post(f"{server.url}/api/evaluate", json=COSTLY, timeout=120).raise_for_status()
            with_worker = megabytes(server)
    starts, memories, imports = zip(*rounds, strict=True)
    ours, peers, memory = min(starts), min(imports), max(memories)
    print_table(
        f"Start to ready: at most 2× the peers' import, and {MOST_MEGABYTES} MB",
        ["what", "measured", "target"],
        [
            [f"`{PEERS}`", f"{peers:.2f} s", ""],
            [
                "start, once compiled",
                f"{ours:.2f} s, {times(ours / peers)}",
                met(ours <= 2 * peers),
            ],
            ["resident when ready", f"{memory:.0f} MB", met(memory <= MOST_MEGABYTES)],
            ["resident with the worker process", f"{with_worker:.0f} MB", ""],
            ["first start, which compiles", f"{first:.0f} s, {first_memory:.0f} MB", ""],
        ],
    )


if __name__ == "__main__":
    main()
