"""Which voters matter in a box: those surely among the k nearest, and those still undecided.

A box hands its lists down to the smaller boxes inside it. See docs/knn-grid.md.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..decision import TOLERANCE
from .bounds import Box, combine, excess, reach
from .loops import inner_loop
from .rule import EUCLIDEAN, UNIFORM, Rule
from .vote import Ballot, vote
from .voters import Places, Voters

# Covers the tie on both sides of the k-th distance, squared, and all rounding in the bounds.
MARGIN = 8 * TOLERANCE
ROUNDING = 2e-15
UNDERFLOW = 1e-300
SURE, UNDECIDED, SEATS = range(3)


class Shortlist(NamedTuple):
    """Row d of each table belongs to the box last visited at depth d. Row 0 is the whole plane."""

    sure: Ints
    """One list serves every depth, since a smaller box only adds to its end."""
    undecided: Ints
    sizes: Ints
    """The lengths of the SURE and UNDECIDED lists, and the SEATS that the sure voters leave."""
    sure_votes: Floats
    scratch: Floats
    leaving_out: bool


def everyone(voters: Voters, classes: int, k: int, depths: int, leaving_out: bool) -> Shortlist:
    n = len(voters.x)
    undecided, sizes = np.empty((depths + 1, n), np.int64), np.empty((depths + 1, 3), np.int64)
    undecided[0] = np.arange(n)
    # An example that is left out is at distance 0 from its place, and so fills one more seat.
    sizes[0] = 0, n, k + leaving_out
    sure_votes = np.zeros((depths + 1, classes))
    return Shortlist(
        np.empty(n, np.int64), undecided, sizes, sure_votes, np.empty((4, n)), leaving_out
    )


@inner_loop
def _kth_smallest(values: Floats, copies: Floats, n: int, k: int) -> float:
    """The bisection of `vote`, for one place."""
    low, high = np.inf, 0.0
    for i in range(n):
        low, high = min(low, values[i]), max(high, values[i])
    while k > 1 and low < high:
        half = (low + high) / 2
        middle = half if half < high else low
        missing, below, above = float(k), 0.0, np.inf
        for i in range(n):
            value, within = values[i], values[i] <= middle
            missing -= copies[i] * within
            below = max(below, value if within else 0.0)
            above = min(above, np.inf if within else value)
        low = above if missing > 0 else below if missing == 0 else low
        high = below if missing <= 0 else above if missing == 1 else high
    return low


@inner_loop
def narrow(
    voters: Voters, lists: Shortlist, depth: int, box: Box, rule: Rule, shares: Floats
) -> bool:
    """Make the lists of a box at `depth` from its parent's.

    True if the vote is the same all over the box. The first lane of `shares` then holds it.
    """
    metric, sizes, scratch = rule.metric, lists.sizes, lists.scratch
    candidates, undecided = lists.undecided[depth - 1], lists.undecided[depth]
    sure, n, seats = sizes[depth - 1, SURE], sizes[depth - 1, UNDECIDED], sizes[depth - 1, SEATS]
    central, copies, low, high = scratch[0], scratch[1], scratch[2], scratch[3]

    # The k-th neighbour of the centre is the yardstick: `low` and `high` are relative to it.
    centre_x, centre_y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    for i in range(n):
        j = candidates[i]
        low[i], high[i], copies[i] = voters.x[j], voters.y[j], voters.copies[j]
    for i in range(n):
        across, up = box.stretch_x * abs(low[i] - centre_x), box.stretch_y * abs(high[i] - centre_y)
        central[i] = combine(across, up, metric)
    kth, yardstick = _kth_smallest(central, copies, n, seats), 0
    for i in range(n):
        yardstick = i if central[i] == kth else yardstick
    x0, y0 = low[yardstick], high[yardstick]
    for i in range(n):
        x, y = low[i], high[i]
        low[i], high[i] = -excess(x0, y0, x, y, box, metric), excess(x, y, x0, y0, box, metric)

    # The voters up to the yardstick can fill the seats, and those before it cannot. So anywhere in
    # the box, the k-th distance is between the floor and the ceiling.
    floor, ceiling = 0.0, 0.0
    for i in range(n):
        floor = min(floor, low[i] if central[i] >= kth else 0.0)
        ceiling = max(ceiling, high[i] if central[i] <= kth else 0.0)
    nearest, farthest = reach(x0, y0, box, metric)
    distortion = combine(box.distortion, 0.0, metric) - 1
    slack = (MARGIN + distortion * (1 + MARGIN)) * (farthest + ceiling) + UNDERFLOW

    inherited, kept, spread = sure, 0, 0.0
    for i in range(n):
        inside, outside = high[i] < floor - slack, low[i] > ceiling + slack
        contested = not (inside | outside)
        # Writing to both lists and advancing one is quicker than a branch that is hard to predict.
        lists.sure[sure] = undecided[kept] = candidates[i]
        sure += inside
        kept += contested
        spread = max(spread, max(high[i], -low[i]) if contested else 0.0)

    votes = lists.sure_votes[depth]
    for c in range(len(votes)):
        votes[c], shares[c, 0] = lists.sure_votes[depth - 1, c], 0.0
    for i in range(inherited, sure):
        j = lists.sure[i]
        votes[voters.labels[j]] += voters.copies[j]
        seats -= int(voters.copies[j])
    sizes[depth, SURE], sizes[depth, UNDECIDED], sizes[depth, SEATS] = sure, kept, seats

    contenders = 0.0
    for i in range(kept):
        j = undecided[i]
        shares[voters.labels[j], 0] += voters.copies[j]
        contenders += voters.copies[j]
    one_class, unanimous, k = False, False, sizes[0, SEATS]
    for c in range(len(votes)):
        one_class |= shares[c, 0] == contenders
        unanimous |= shares[c, 0] + votes[c] == contenders + k - seats
        shares[c, 0] = (votes[c] + seats * shares[c, 0] / contenders) / k
    if unanimous or lists.leaving_out:
        return unanimous
    all_tied = spread + ROUNDING * farthest + UNDERFLOW < TOLERANCE / 8 * nearest
    if rule.kernel == UNIFORM:
        return bool(one_class or all_tied or contenders == seats)
    return bool(all_tied and sure == 0)


@inner_loop
def poll(
    voters: Voters,
    lists: Shortlist,
    depth: int,
    places: Places,
    start: int,
    stop: int,
    rule: Rule,
    ballot: Ballot,
) -> None:
    """Let the voters listed at `depth` vote at places[start:stop], one place in each lane."""
    lanes, metric = stop - start, rule.metric
    sure, k = lists.sizes[depth, SURE], rule.k
    # Equal votes need no distances: the sure voters are already counted.
    counted = rule.kernel == UNIFORM and not lists.leaving_out
    if counted:
        sure, k = 0, lists.sizes[depth, SEATS]
    for c in range(len(ballot.tally)):
        votes = lists.sure_votes[depth, c] if counted else 0.0
        for i in range(lanes):
            ballot.tally[c, i] = votes

    xs, ys, left_out = places.x[start:], places.y[start:], places.left_out[start:]
    stretch_x, stretch_y = places.stretch_x[start:], places.stretch_y[start:]
    rows = sure + lists.sizes[depth, UNDECIDED]
    for row in range(rows):
        j = lists.sure[row] if row < sure else lists.undecided[depth, row - sure]
        x, y, copies = voters.x[j], voters.y[j], voters.copies[j]
        ballot.labels[row] = voters.labels[j]
        for i in range(lanes):
            d = combine(stretch_x[i] * abs(x - xs[i]), stretch_y[i] * abs(y - ys[i]), metric)
            d = math.sqrt(d) if metric == EUCLIDEAN else d
            present = copies - 1 if left_out[i] == j else copies
            ballot.distance[row, i] = d if present > 0 else np.inf
            ballot.copies[row, i] = present
    vote(ballot, sure, rows, lanes, k, rule.kernel, places.sigma[start:])
