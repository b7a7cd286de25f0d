"""Estimates of the work, in the operations of `limits`, for points spread over the plane."""

import math

CALL = 50_000.0
"""Setting up the arrays of one call."""
WEIGHING = {"uniform": 0.0, "inverse": 0.7, "inverse_square": 0.7, "gaussian": 1.1}
"""Finding one sure voter's weight at one place."""


def fit(n: int) -> float:
    return CALL + 20.0 * n


def predict(n: int, classes: int, places: int, k: int, metric: str, kernel: str) -> float:
    if metric == "hamming":
        return 2 * CALL + 200.0 * n + (500.0 + 40.0 * classes) * places
    search = min(400 * _undecided(n, k, places), 10.0 * n * places)
    return CALL + 30.0 * n + search + (100.0 + 3.0 * classes + _weighing(k, kernel)) * places


def paint(n: int, classes: int, cells: int, k: int, metric: str, kernel: str) -> float:
    if metric == "hamming":
        return 2 * CALL + 200.0 * n + 0.3 * cells
    search = 130 * _undecided(n, k, cells)
    return CALL + 300.0 * n + search + (0.3 + 0.15 * classes + _weighing(k, kernel)) * cells


def _undecided(n: int, k: int, places: int) -> float:
    """In proportion to the undecided voters, summed over the places.

    They lie in a ring through the k-th neighbour. Measured in gaps between points, its length goes
    as sqrt(k), and its width, which is a box's, as sqrt(n / places). The ring shortens again as k
    nears n, and at k = 1 it is hardly a ring at all.
    """
    return math.sqrt(max(min(k, n - k) - 1, 0.2) * n * places)


def _weighing(k: int, kernel: str) -> float:
    return WEIGHING[kernel] * max(k - 1, 0)
