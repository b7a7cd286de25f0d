"""The vote of `models.knn`, held at many places at once.

Arrays have a row for each voter and a column, or lane, for each place. Every inner loop runs along
the lanes without branching, so the processor does several places in one instruction.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import kernel
from ..decision import TOLERANCE
from .loops import inner_loop, loop
from .rule import GAUSSIAN, INVERSE, UNIFORM

TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
# ln 2 in two parts. The first is short enough for its multiples to be exact.
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to a whole number n, and leaves the exponent field of 2^n in the lowest bits.
ROUNDER = 1.5 * 2**52 + 1023


class Ballot(NamedTuple):
    distance: Floats
    """Infinite where the voter has no copies."""
    copies: Floats
    labels: Ints
    tally: Floats
    """A row for each class."""
    scratch: Floats


def blank_ballot(voters: int, classes: int, lanes: int) -> Ballot:
    return Ballot(
        np.empty((voters, lanes)),
        np.empty((voters, lanes)),
        np.empty(voters, np.int64),
        np.zeros((classes, lanes)),
        np.empty((7, lanes)),
    )


@kernel(_nrt=False, forceinline=True, fastmath={"contract"})
def fade(t: float) -> float:
    """exp(-t) for t >= 0, as 2^n exp(r) with a small r. A call to `exp` would not vectorise."""
    rounded = ROUNDER - t * (1 / math.log(2))
    n = rounded - ROUNDER
    r = (-t - n * LN2_HIGH) - n * LN2_LOW
    series = 0.0
    for coefficient in TAYLOR:
        series = series * r + coefficient
    power = np.int64(np.float64(rounded).view(np.int64) << 52).view(np.float64)
    return series * power if t < 600 else 0.0


@inner_loop
def _find_kth(ballot: Ballot, first: int, rows: int, lanes: int, k: Floats, low: Floats) -> None:
    """Bisect for each lane's k-th distance, and leave it in `low`.

    Both ends of the interval move to actual distances, so they meet after about log2(rows) passes.
    """
    distance, copies, scratch = ballot.distance, ballot.copies, ballot.scratch
    high, middle, count, below, above = scratch[2], scratch[3], scratch[4], scratch[5], scratch[6]
    for i in range(lanes):
        low[i], high[i] = np.inf, 0.0
    for row in range(first, rows):
        for i in range(lanes):
            d = distance[row, i]
            low[i] = min(low[i], d)
            high[i] = max(high[i], d if d < np.inf else 0.0)
    while True:
        unfinished = 0
        for i in range(lanes):
            high[i] = high[i] if k[i] > 1 else low[i]
            unfinished += low[i] < high[i]
            half = (low[i] + high[i]) / 2
            middle[i] = half if half < high[i] else low[i]
        if not unfinished:
            return
        for i in range(lanes):
            count[i], below[i], above[i] = 0.0, 0.0, np.inf
        for row in range(first, rows):
            for i in range(lanes):
                d, present = distance[row, i], copies[row, i]
                within = d <= middle[i]
                count[i] += present if within else 0.0
                below[i] = max(below[i], d if within else 0.0)
                above[i] = min(above[i], np.inf if within else d)
        for i in range(lanes):
            missing, under, over = k[i] - count[i], below[i], above[i]
            least, most = low[i], high[i]
            low[i] = over if missing > 0 else under if missing == 0 else least
            high[i] = under if missing <= 0 else over if missing == 1 else most


@inner_loop
def _seat(ballot: Ballot, sure: int, rows: int, lanes: int, k: int) -> None:
    """Turn each voter's copies into its votes, as `knn.seats` does."""
    distance, copies, scratch = ballot.distance, ballot.copies, ballot.scratch
    left, kth, tied = scratch[0], scratch[1], scratch[2]
    for i in range(lanes):
        left[i] = k
    for row in range(sure):
        for i in range(lanes):
            left[i] -= copies[row, i]
    _find_kth(ballot, sure, rows, lanes, left, kth)
    for i in range(lanes):
        tied[i] = 0.0
    for row in range(sure, rows):
        for i in range(lanes):
            d, present = distance[row, i], copies[row, i]
            inside, seated = d < kth[i] * (1 - TOLERANCE), d <= kth[i] * (1 + TOLERANCE)
            left[i] -= present if inside else 0.0
            tied[i] += present if seated & ~inside else 0.0
    for i in range(lanes):
        left[i] /= tied[i]
    for row in range(sure, rows):
        for i in range(lanes):
            d, share = distance[row, i], left[i]
            inside, seated = d < kth[i] * (1 - TOLERANCE), d <= kth[i] * (1 + TOLERANCE)
            copies[row, i] *= 1.0 if inside else share if seated else 0.0


@inner_loop
def _count(ballot: Ballot, rows: int, lanes: int, weighting: int, sigma: Floats) -> None:
    """Add up the votes, weighed as `knn.kernel_weights` does."""
    distance, votes = ballot.distance, ballot.copies
    nearest, sharpness = ballot.scratch[0], ballot.scratch[1]
    if weighting != UNIFORM:
        for i in range(lanes):
            nearest[i], sharpness[i] = np.inf, 1 / (2 * sigma[i] * sigma[i])
        for row in range(rows):
            for i in range(lanes):
                nearest[i] = min(nearest[i], distance[row, i])
    for row in range(rows):
        tally = ballot.tally[ballot.labels[row]]
        if weighting == UNIFORM:
            for i in range(lanes):
                tally[i] += votes[row, i]
        elif weighting == GAUSSIAN:
            for i in range(lanes):
                d, least = distance[row, i], nearest[i]
                weight = fade((d * d - least * least) * sharpness[i])
                tally[i] += votes[row, i] * (1.0 if d <= least * (1 + TOLERANCE) else weight)
        else:
            for i in range(lanes):
                d, least = distance[row, i], nearest[i]
                ratio = least / d if d > least else 1.0
                tally[i] += votes[row, i] * (ratio if weighting == INVERSE else ratio * ratio)


@loop
def vote(
    ballot: Ballot, sure: int, rows: int, lanes: int, k: int, weighting: int, sigma: Floats
) -> None:
    """Add k votes to the tally, and turn it into shares.

    The first `sure` of the rows are known to be nearer than the k-th distance in every lane.
    """
    _seat(ballot, sure, rows, lanes, k)
    _count(ballot, rows, lanes, weighting, sigma)
    tally, total = ballot.tally, ballot.scratch[0]
    for i in range(lanes):
        total[i] = 0.0
    for c in range(len(tally)):
        for i in range(lanes):
            total[i] += tally[c, i]
    for c in range(len(tally)):
        for i in range(lanes):
            tally[c, i] /= total[i]
