"""The vote at every cell of a grid, which is split as a quadtree until each tile is settled."""

import math

import numpy as np

from ...arrays import Bytes, Floats, Ints
from ..decision import Decision, verdict
from .bounds import Box
from .loops import inlined, loop
from .poll import poll
from .rule import Rule
from .shortlist import Shortlist, everyone, narrow
from .vote import LANES, Ballot, blank_ballot
from .voters import Places, Voters, places_at

SIDE = math.isqrt(LANES)
"""A tile this small is not split again: its cells vote, one in each lane."""


def paint(voters: Voters, classes: int, rule: Rule, xs: Floats, ys: Floats) -> Decision:
    splits = ((max(len(xs), len(ys)) - 1) // SIDE).bit_length()
    whole_xs, whole_ys = _whole_tiles(xs), _whole_tiles(ys)
    picture = np.empty((2, len(whole_ys), len(whole_xs)), np.uint8)
    verdicts = np.empty((2, LANES), np.uint8)
    _paint(
        voters,
        everyone(voters, classes, rule.k, splits + 1, leaving_out=False),
        rule,
        whole_xs,
        whole_ys,
        splits,
        np.empty((3 * splits + 1, 3), np.int64),
        places_at(np.empty(LANES), np.empty(LANES), rule),
        blank_ballot(len(voters.x), classes),
        verdicts,
        verdicts.view(np.int64),
        picture.view(np.int64),
    )
    return Decision(*np.ascontiguousarray(picture[:, : len(ys), : len(xs)]))


def _whole_tiles(centres: Floats) -> Floats:
    """Repeat the last cell until the last tile is full."""
    return np.concatenate([centres, np.full(-len(centres) % SIDE, centres[-1])], dtype=np.float64)


@inlined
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
    strips: Ints,
    picture: Ints,
) -> None:
    """`strips` views `verdicts` as `picture` holds them: a tile's row of 8 bytes to an integer."""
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

        # Unsigned indices spare each store a test for a negative one.
        first_row, first_strip = np.uint64(row), np.uint64(column // SIDE)
        if settled:
            _decide(ballot, 1, verdicts)
            for layer in range(2):
                strip = np.int64(verdicts[layer, 0]) * 0x0101010101010101
                for band in range(0, height, SIDE):
                    rows = picture[layer, row + band :]
                    for across in range(first_strip, first_strip + np.uint64(width // SIDE)):
                        for up in range(SIDE):
                            rows[up, across] = strip
            continue
        tile_xs, tile_ys = xs[column:], ys[row:]
        for up in range(SIDE):
            for across in range(SIDE):
                cells.x[up * SIDE + across] = tile_xs[across]
                cells.y[up * SIDE + across] = tile_ys[up]
        poll(voters, lists, depth, cells, 0, len(cells.x), rule, ballot)
        _decide(ballot, len(cells.x), verdicts)
        for layer in range(2):
            for up in range(SIDE):
                picture[layer, first_row + np.uint64(up), first_strip] = strips[layer, up]
