"""The vote at every cell of a grid, which is split as a quadtree until each tile is settled."""

import numpy as np

from ...arrays import Bytes, Floats, Ints
from ..decision import Decision, verdict
from .bounds import Box
from .loops import inner_loop, loop
from .rule import Rule
from .shortlist import Shortlist, everyone, narrow, poll
from .vote import Ballot, blank_ballot
from .voters import Places, Voters, places_at

SIDE = 8
"""A tile this small is not split again: its cells vote, one in each lane."""
LANES = SIDE * SIDE


def paint(voters: Voters, classes: int, rule: Rule, xs: Floats, ys: Floats) -> Decision:
    splits = ((max(len(xs), len(ys)) - 1) // SIDE).bit_length()
    label, confidence = np.empty((2, len(ys), len(xs)), np.uint8)
    _paint(
        voters,
        everyone(voters, classes, rule.k, splits + 1, leaving_out=False),
        rule,
        np.array(xs, np.float64),
        np.array(ys, np.float64),
        splits,
        np.empty((3 * splits + 1, 3), np.int64),
        places_at(np.empty(LANES), np.empty(LANES), rule),
        blank_ballot(len(voters.x), classes, LANES),
        np.empty((2, LANES), np.uint8),
        label,
        confidence,
    )
    return Decision(label, confidence)


@inner_loop
def _decide(ballot: Ballot, lanes: int, verdicts: Bytes) -> None:
    best, runner_up, winner = ballot.scratch[0], ballot.scratch[1], ballot.scratch[2]
    for i in range(lanes):
        best[i], runner_up[i], winner[i] = 0.0, 0.0, 0.0
    for c in range(len(ballot.tally)):
        for i in range(lanes):
            share, top, leader = ballot.tally[c, i], best[i], winner[i]
            winner[i] = c if share > top else leader
            runner_up[i] = max(runner_up[i], min(top, share))
            best[i] = max(top, share)
    for i in range(lanes):
        verdicts[0, i], verdicts[1, i] = verdict(best[i], runner_up[i], int(winner[i]))


@loop
def _paint(
    voters: Voters,
    lists: Shortlist,
    rule: Rule,
    xs: Floats,
    ys: Floats,
    splits: int,
    stack: Ints,
    cells: Places,
    ballot: Ballot,
    verdicts: Bytes,
    label: Bytes,
    confidence: Bytes,
) -> None:
    stack[0, 0], stack[0, 1], stack[0, 2] = 0, 0, 1
    waiting = 1
    while waiting:
        waiting -= 1
        row, column, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        side = SIDE << (splits + 1 - depth)
        height, width = min(side, len(ys) - row), min(side, len(xs) - column)
        left, right, bottom, top = xs[column], xs[column + width - 1], ys[row], ys[row + height - 1]
        box = Box(left, right, bottom, top, rule.stretch_x, rule.stretch_y, 1.0)
        settled = narrow(voters, lists, depth, box, rule, ballot.tally)
        if not settled and side > SIDE:
            for quarter in range(4):
                up, across = quarter // 2 * (side // 2), quarter % 2 * (side // 2)
                if up < height and across < width:
                    stack[waiting, 0], stack[waiting, 1] = row + up, column + across
                    stack[waiting, 2] = depth + 1
                    waiting += 1
            continue

        lanes = 1 if settled else LANES
        if not settled:
            # Past the grid's edge, a lane repeats the last cell.
            for up in range(SIDE):
                for across in range(SIDE):
                    cells.x[up * SIDE + across] = xs[column + min(across, width - 1)]
                    cells.y[up * SIDE + across] = ys[row + min(up, height - 1)]
            poll(voters, lists, depth, cells, lanes - LANES, lanes, rule, ballot)
        _decide(ballot, lanes, verdicts)
        winner, share = verdicts[0, 0], verdicts[1, 0]
        for up in range(height):
            labels, confidences = label[row + up, column:], confidence[row + up, column:]
            if settled:
                for across in range(width):
                    labels[across] = winner
                for across in range(width):
                    confidences[across] = share
            else:
                for across in range(min(width, SIDE)):
                    labels[across] = verdicts[0, up * SIDE + across]
                    confidences[across] = verdicts[1, up * SIDE + across]
