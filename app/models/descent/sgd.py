"""Stochastic gradient descent, as in the lecture:

    for each example (x, y):   w <- w - rate (f - y) x,   where f = activate(w . x)

The threshold t is the last weight, on a constant input of -1. The three models differ only in
`activate` and in what y is. With a batch of several examples, (f - y) x is their mean. An L2
penalty adds l2 w to it, for every weight but the threshold.
"""

from collections.abc import Callable

import numba
import numpy as np
from numba import types

from ...arrays import Floats, Ints
from ...compiled import kernel

Activation = Callable[[Floats], None]
"""Turns weighted sums into outputs, in place: a row for each output, a column for each example."""

ACTIVATION = types.void(types.float64[:, ::1])

FINISHED, SETTLED, DIVERGED = range(3)

# Weights start within 1 of zero. One this large has run away, and stopping here keeps all finite.
RUNAWAY = 1e12


@kernel()
def shuffle(order: Ints, random: np.random.Generator) -> None:
    """Fisher-Yates. Under Numba, `Generator.shuffle` takes longer than the training itself."""
    for i in range(len(order) - 1, 0, -1):
        j = int(random.random() * (i + 1))
        order[i], order[j] = order[j], order[i]


# The activation is passed as a function pointer, so this loop is compiled and cached just once.
@kernel(
    types.UniTuple(types.int64, 2)(
        types.FunctionType(ACTIVATION),
        types.float64[:, ::1],
        types.float64[:, ::1],
        types.float64[:, ::1],
        types.float64[::1],
        types.float64,
        types.int64,
        types.int64[::1],
        types.boolean,
        numba.typeof(np.random.default_rng()),
        types.int64[::1],
        types.float64[:, :, ::1],
    )
)
def descend(
    activate: Activation,
    inputs: Floats,
    targets: Floats,
    start: Floats,
    rates: Floats,
    l2: float,
    batch: int,
    order: Ints,
    shuffled: bool,
    random: np.random.Generator,
    stops: Ints,
    path: Floats,
) -> tuple[int, int]:
    """Train for one epoch at each of `rates`, or until the last of `stops`.

    `path[i]` receives the weights after `stops[i]` updates, and `order` is left as it was in the
    last epoch. Returns the number of updates and why they ended.
    """
    weights = start.copy()
    outputs, features = weights.shape
    f, gradient = np.empty((outputs, 1)), np.zeros((outputs, features))
    step, stop, outcome = 0, 0, FINISHED
    for rate in rates:
        if step == stops[-1] or outcome != FINISHED:
            break
        if shuffled:
            shuffle(order, random)
        flawless = True
        for first in range(0, len(order), batch):
            if step == stops[-1]:
                flawless = False
                break
            while stops[stop] == step:
                for c in range(outputs):
                    for j in range(features):
                        path[stop, c, j] = weights[c, j]
                stop += 1

            last = min(first + batch, len(order))
            wrong = False
            for place in range(first, last):
                i = order[place]
                for c in range(outputs):
                    total = 0.0
                    for j in range(features):
                        total += weights[c, j] * inputs[i, j]
                    f[c, 0] = total
                activate(f)
                for c in range(outputs):
                    error = f[c, 0] - targets[i, c]
                    if error != 0:
                        wrong = True
                        for j in range(features):
                            gradient[c, j] += error * inputs[i, j]

            if l2 > 0:
                wrong = True
                for c in range(outputs):
                    for j in range(features - 1):
                        gradient[c, j] += (last - first) * l2 * weights[c, j]
            if wrong:
                flawless = False
                pace, largest = rate / (last - first), 0.0
                for c in range(outputs):
                    for j in range(features):
                        largest = max(largest, abs(gradient[c, j]))
                if not pace * largest <= RUNAWAY:
                    outcome = DIVERGED
                    break
                for c in range(outputs):
                    for j in range(features):
                        weights[c, j] -= pace * gradient[c, j]
                        gradient[c, j] = 0.0
            step += 1
        if flawless:
            outcome = SETTLED

    for later in range(stop, len(stops)):
        for c in range(outputs):
            for j in range(features):
                path[later, c, j] = weights[c, j]
    return step, outcome
