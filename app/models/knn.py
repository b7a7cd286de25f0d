"""k nearest neighbours: the model is the data, and the k nearest examples vote.

The three functions below are the definition. The compiled loops in `nearest` give the same answers
sooner, and are tested against these.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .. import limits
from ..arrays import Floats
from ..wording import count, number
from . import scaling
from .base import Examples, Fitted, Model, Run, parameter
from .decision import TOLERANCE, decide
from .nearest.rule import (
    CHEBYSHEV,
    EUCLIDEAN,
    GAUSSIAN,
    HAMMING,
    INVERSE,
    KERNELS,
    MANHATTAN,
    METRICS,
    UNIFORM,
    Rule,
)
from .shapes import Sites


def distances(examples: Examples, x: float, y: float, rule: Rule) -> Floats:
    """From (x, y) to every example. Subtracting first keeps a large offset from cancelling."""
    if rule.metric == HAMMING:
        return np.asarray(rule.stretch_x * (examples.x != x) + rule.stretch_y * (examples.y != y))
    across = rule.stretch_x * np.abs(examples.x - x)
    up = rule.stretch_y * np.abs(examples.y - y)
    if rule.metric == MANHATTAN:
        return across + up
    if rule.metric == CHEBYSHEV:
        return np.maximum(across, up)
    return np.sqrt(across**2 + up**2)


def seats(distance: Floats, k: int) -> Floats:
    """The k nearest have a vote each. Those tied at the k-th distance share the votes left."""
    kth = np.sort(distance)[k - 1]
    inside = distance < kth * (1 - TOLERANCE)
    tied = ~inside & (distance <= kth * (1 + TOLERANCE))
    return np.asarray(inside + tied * (k - inside.sum()) / tied.sum())


def kernel_weights(distance: Floats, rule: Rule) -> Floats:
    """What a vote from each distance weighs, relative to the nearest so that none overflows."""
    nearest = distance.min()
    if rule.kernel == UNIFORM:
        return np.ones_like(distance)
    if rule.kernel == GAUSSIAN:
        with np.errstate(over="ignore"):
            excess = (distance**2 - nearest**2) / (2 * rule.sigma**2)
        # Rounding must not tell equally near examples apart, however narrow the kernel is.
        return np.where(distance <= nearest * (1 + TOLERANCE), 1.0, np.exp(-excess))
    if nearest == 0:
        return (distance == 0).astype(np.float64)
    return np.asarray((nearest / distance) ** (1 if rule.kernel == INVERSE else 2))


def vote_shares(examples: Examples, x: float, y: float, rule: Rule) -> Floats:
    """Each class's share of the vote at (x, y)."""
    distance = distances(examples, x, y, rule)
    votes = seats(distance, rule.k) * kernel_weights(distance, rule)
    tally = np.bincount(examples.labels, votes, len(examples.classes))
    return np.asarray(tally / tally.sum())


class Knn(Model):
    """The k nearest training points vote."""

    title = "kNN"
    position = 1
    fits_one_class = True

    kind: Literal["knn"] = "knn"
    k: int = parameter(
        1, "Neighbours k", "How many of the nearest points vote.",
        main=True, slider=(1, "n"), log=True, ge=1, le=limits.POINTS,
    )  # fmt: skip
    metric: Literal["euclidean", "manhattan", "chebyshev", "hamming"] = parameter(
        "euclidean", "Distance", "How the distance between two points is measured.",
        main=True, choices={name: name.capitalize() for name in METRICS},
    )  # fmt: skip
    kernel: Literal["uniform", "inverse", "inverse_square", "gaussian"] = parameter(
        "uniform", "Votes", "How much a neighbour's vote weighs at distance d.",
        main=True, choices=dict(zip(KERNELS, ("Equal", "1/d", "1/d²", "Gaussian"), strict=True)),
    )  # fmt: skip
    sigma: float | None = parameter(
        None, "Width σ", "The Gaussian's width. Automatic is a quarter of the points' spread.",
        main=True, slider=(0.01, "span"), log=True, when={"kernel": ["gaussian"]},
        ge=1e-100, le=limits.COORDINATE,
    )  # fmt: skip
    scale: scaling.Scale = parameter(
        "none", "Scaling", "Puts both features on one scale before measuring distance.",
        choices=scaling.CHOICES,
    )  # fmt: skip
    weight_x: float = parameter(
        1.0, "Weight of {x}", "How much this feature counts in the distance.",
        slider=(0, 5), ge=0, le=1000,
    )  # fmt: skip
    weight_y: float = parameter(
        1.0, "Weight of {y}", "How much this feature counts in the distance.",
        slider=(0, 5), ge=0, le=1000,
    )  # fmt: skip

    def rule(self, examples: Examples) -> Rule:
        stretch, spread = [], []
        for values, weight in ((examples.x, self.weight_x), (examples.y, self.weight_y)):
            # Euclidean distance weighs the squared differences: d² = wx dx² + wy dy².
            factor = weight**0.5 if self.metric == "euclidean" else weight
            if self.metric != "hamming":
                factor /= scaling.fit_scaling(values, self.scale).spread
            stretch.append(factor)
            spread.append(factor * (1 if self.metric == "hamming" else scaling.deviation(values)))
        sigma = self.sigma or max(float(np.hypot(*spread)) / 4, 1e-100)
        return Rule(
            min(self.k, len(examples)),
            METRICS.index(self.metric),
            KERNELS.index(self.kernel),
            stretch[0],
            stretch[1],
            sigma,
        )

    def fit(self, examples: Examples, run: Run) -> "Neighbours":
        return Neighbours(self, examples, self.rule(examples))

    def leave_one_out(self, examples: Examples) -> Floats:
        columns = []
        for i in range(len(examples)):
            rest = examples.where(np.arange(len(examples)) != i)
            columns.append(vote_shares(rest, examples.x[i], examples.y[i], self.rule(rest)))
        return np.stack(columns, axis=1)


@dataclass
class Neighbours(Fitted):
    model: Knn
    examples: Examples
    rule: Rule

    def __post_init__(self) -> None:
        n = len(self.examples)
        self.classes = len(self.examples.classes)
        notes = []
        if self.model.k > n:
            notes.append(
                f"k is {self.model.k}, but with {count(n, 'training point')} k = {n} is used."
            )
        if self.rule.stretch_x == self.rule.stretch_y == 0:
            notes.append("Both feature weights are 0, so every point is equally near.")
        if self.rule.metric == HAMMING:
            notes.append(
                "Hamming distance only asks whether two values are equal. Away from the points' "
                "exact values, every point is equally far."
            )
        self.notes = notes

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        x, y = np.broadcast_arrays(x, y)
        shares = [
            vote_shares(self.examples, a, b, self.rule) for a, b in zip(x.flat, y.flat, strict=True)
        ]
        return np.array(shares).T.reshape(self.classes, *x.shape)

    def exact_boundary(self) -> Sites | None:
        rule = self.rule
        if rule.k != 1 or rule.metric != EUCLIDEAN or rule.stretch_x == rule.stretch_y == 0:
            return None
        # Points that coincide (on the axes that count) share one cell, and vote for its class.
        places = self.examples.x * (rule.stretch_x > 0) + 1j * self.examples.y * (
            rule.stretch_y > 0
        )
        sites, first, copies = np.unique(places, return_index=True, return_counts=True)
        x, y, labels = sites.real.copy(), sites.imag.copy(), self.examples.labels[first]
        if (shared := copies > 1).any():
            labels[shared] = decide(self.probabilities(x[shared], y[shared])).label
        return Sites(x, y, labels, (rule.stretch_x, rule.stretch_y))

    def summary(self) -> list[str]:
        k = self.rule.k
        lines = [
            "Each place takes the class of its nearest point."
            if k == 1
            else f"Each place is put to a vote of its {k} nearest points."
        ]
        if self.rule.kernel == GAUSSIAN:
            lines.append(f"Votes fade with distance, with σ = {number(self.rule.sigma)}.")
        if self.model.scale != "none" and self.rule.metric != HAMMING:
            lines.append(scaling.MEANING[self.model.scale])
        return lines
