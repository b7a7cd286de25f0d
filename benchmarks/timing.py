"""Timing and tables, shared by the benchmarks."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Sequence

PATIENCE = 4  # Seconds.


def best_time(work: Callable[[], object], repeats: int = 3, at_least: float = 0.1) -> float:
    """The quickest run, in seconds: other programs can only ever slow one down.

    Quick work is repeated until `at_least` seconds have been spent, and very slow work is not repeated.
    """
    best, spent, runs = math.inf, 0.0, 0
    while (runs < repeats and spent < PATIENCE) or spent < at_least:
        start = time.perf_counter()
        work()
        elapsed = time.perf_counter() - start
        best, spent, runs = min(best, elapsed), spent + elapsed, runs + 1
    return best


def geometric_mean(ratios: Iterable[float]) -> float:
    return statistics.geometric_mean(ratios)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.2f}" if seconds < 0.01 else f"{seconds * 1e3:.0f}"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 10 else f"{ratio:.0f}×"


def met(reached: bool) -> str:
    return "met" if reached else "missed"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table under a heading, each row as soon as it is ready."""
    print(f"### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
