"""One seeded run of SGD, which can be replayed to any step."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..base import Examples
from ..scaling import Scale, fit_scaling
from .sgd import Activation, descend

STREAM = 2  # Each use of the scene's seed has random numbers of its own.


class Inputs:
    """Turns a place into the model's inputs: the scaled features, then a constant -1."""

    def __init__(self, examples: Examples, scale: Scale) -> None:
        self.scalings = fit_scaling(examples.x, scale), fit_scaling(examples.y, scale)
        # A constant column says nothing: its input is 0, and so its weight stays 0.
        self.varies = np.array([np.ptp(examples.x) > 0, np.ptp(examples.y) > 0, True])
        self.centre = self.scalings[0].centre, self.scalings[1].centre
        self.spread = np.array([scaling.spread for scaling in self.scalings])

    def matrix(self, x: Floats, y: Floats) -> Floats:
        """A row of inputs for each place."""
        columns = self.scalings[0](x), self.scalings[1](y), np.full(len(x), -1.0)
        return np.where(self.varies, np.stack(columns, axis=1), 0.0)

    def to_units(self, weights: Floats) -> Floats:
        """Rows of (w1, w2, t) on the scaled features, as the same lines in the user's units."""
        slopes = weights[:, :2] / self.spread
        return np.column_stack([slopes, weights[:, 2] + slopes @ self.centre])

    def from_units(self, weights: Floats) -> Floats:
        slopes = weights[:, :2]
        return np.column_stack([slopes * self.spread, weights[:, 2] - slopes @ self.centre])

    def sums(self, weights: Floats, x: Floats, y: Floats) -> Floats:
        """w . x - t for each row of weights, over the places that x and y broadcast to."""
        w1, w2, t = weights.T.reshape(3, -1, *[1] * x.ndim)
        return np.ascontiguousarray(w1 * self.scalings[0](x) + (w2 * self.scalings[1](y) - t))


class Replay(NamedTuple):
    path: Floats
    """The weights at each of the steps asked for."""
    order: Ints
    """The order of the examples in the last epoch."""
    steps: int
    outcome: int


@dataclass(frozen=True)
class Training:
    activate: Activation
    inputs: Floats
    targets: Floats
    varies: Floats
    rates: Floats
    """One for each epoch."""
    shuffled: bool
    seed: int
    batch: int
    start: Floats | None
    """The first weights, unless they are random."""

    @property
    def steps_per_epoch(self) -> int:
        return -(-len(self.inputs) // self.batch)

    @property
    def steps(self) -> int:
        return len(self.rates) * self.steps_per_epoch

    def replay(self, stops: Ints | list[int]) -> Replay:
        random = np.random.default_rng([self.seed, STREAM])
        start = random.uniform(-1, 1, (self.targets.shape[1], len(self.varies)))
        start = (start if self.start is None else self.start) * self.varies
        order = np.arange(len(self.inputs))
        path = np.empty((len(stops), *start.shape))
        steps, outcome = descend(
            self.activate,
            self.inputs,
            self.targets,
            start,
            self.rates,
            self.batch,
            order,
            self.shuffled,
            random,
            np.array(stops, np.int64),
            path,
        )
        return Replay(path, order, steps, outcome)
