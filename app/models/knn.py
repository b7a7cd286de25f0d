"""k nearest neighbours: the model is the data, and the k nearest examples vote.

The functions below are the definition. The compiled loops in `nearest` give the same answers
sooner, and are tested against these.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from .. import limits
from ..arrays import Floats, Ints
from ..wording import count, number
from . import scaling
from .base import BAND, Examples, Fitted, Knob, Model, Run, Traits, parameter
from .decision import TOLERANCE, Decision, decide, mistakes
from .nearest import cost, every_k, grid, hamming, refit, scattered
from .nearest.condense import condense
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
from .nearest.voters import Places, Voters, merge, places_at
from .shapes import Faded, Mark, Sites, Window

NARROWEST = 1e-100
"""The least sigma: its square is still far from 0."""
EVERY_K, LARGEST_TRIED = 50, 200
"""The curve tries each k up to the first, and a few from there to the second."""
CONDENSING = {"none": "All", "ib2": "IB2", "hart": "Hart"}


def distances(examples: Examples, x: float | Floats, y: float | Floats, rule: Rule) -> Floats:
    """From (x, y) to every example. Subtracting first keeps a large offset from cancelling."""
    return lengths(differences(examples, 0, x), differences(examples, 1, y), rule)


def differences(examples: Examples, axis: int, value: float | Floats) -> Floats:
    """Categories match or they do not: their difference is 0 or 1."""
    gaps = np.abs((examples.x, examples.y)[axis] - examples.snapped(axis, value))
    return np.asarray(np.minimum(gaps, 1) if examples.levels[axis] else gaps)


def lengths(dx: Floats, dy: Floats, rule: Rule) -> Floats:
    if rule.metric == HAMMING:
        return np.asarray(rule.stretch_x * (dx > 0) + rule.stretch_y * (dy > 0))
    across, up = rule.stretch_x * dx, rule.stretch_y * dy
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
    nearest = distance.min(axis=-1, keepdims=True)
    if rule.kernel == UNIFORM:
        return np.ones_like(distance)
    if rule.kernel == GAUSSIAN:
        with np.errstate(over="ignore"):
            excess = (np.square(distance) - np.square(nearest)) / (2 * rule.sigma**2)
        # Rounding must not tell equally near examples apart, however narrow the kernel is.
        return np.where(distance <= nearest * (1 + TOLERANCE), 1.0, np.exp(-excess))
    # If the nearest is at distance 0, all that are farther get nothing.
    ratio = np.divide(nearest, distance, out=np.ones_like(distance), where=distance > nearest)
    return np.asarray(ratio ** (1 if rule.kernel == INVERSE else 2))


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
    knows_categories = True
    traits = Traits("Little", "Easy", "Store it")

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
        main=True, slider=(0.01, "span"), log=True, when=[{"kernel": ["gaussian"]}],
        ge=NARROWEST, le=limits.COORDINATE,
    )  # fmt: skip
    scale: scaling.Scale = parameter(
        "none", "Scaling", "Puts both features on one scale before measuring distance.",
        choices=scaling.CHOICES,
    )  # fmt: skip
    weight_x: float = parameter(
        1.0, "Importance of {x}", "This feature's weight in the distance.",
        slider=(0, 5), ge=0, le=1000,
    )  # fmt: skip
    weight_y: float = parameter(
        1.0, "Importance of {y}", "This feature's weight in the distance.",
        slider=(0, 5), ge=0, le=1000,
    )  # fmt: skip
    condense: Literal["none", "ib2", "hart"] = parameter(
        "none", "Points kept", "Condensing keeps only the points that 1-NN needs.",
        choices=CONDENSING,
    )  # fmt: skip

    def _features(self, examples: Examples) -> list[tuple[Floats, float, bool]]:
        """Each one's values, its weight's factor, and whether values only match or mismatch."""
        # Euclidean distance weighs the squared differences: d² = wx dx² + wy dy².
        power = 0.5 if self.metric == "euclidean" else 1.0
        features = (examples.x, examples.y), (self.weight_x, self.weight_y), examples.levels
        return [
            (values, weight**power, bool(levels) or self.metric == "hamming")
            for values, weight, levels in zip(*features, strict=True)
        ]

    def _sigma(self, spread: list[float] | list[Floats]) -> Floats:
        automatic = np.maximum(np.hypot(spread[0], spread[1]) / 4, NARROWEST)
        return np.full(automatic.shape, self.sigma or automatic)

    def rule(self, examples: Examples) -> Rule:
        widths = self.kernel == "gaussian"  # No other kernel has a use for sigma.
        stretch, spread = [], []
        for values, factor, matching in self._features(examples):
            stretch.append(
                factor if matching else factor / scaling.fit_scaling(values, self.scale).spread
            )
            spread.append(
                stretch[-1] * (scaling.deviation(values) if widths and not matching else 1)
            )
        return Rule(
            min(self.k, len(examples)),
            METRICS.index(self.metric),
            KERNELS.index(self.kernel),
            stretch[0],
            stretch[1],
            float(self._sigma(spread)),
        )

    def fit(self, examples: Examples, run: Run) -> "Neighbours":
        rule = self.rule(examples)
        if any(examples.levels):
            return Categorical(self, examples, rule)
        if self.condense == "none":
            return Neighbours(self, examples, rule)
        keep = condense(examples, rule, run.seed, once=self.condense == "ib2")
        kept = examples.where(keep)
        return Neighbours(self, kept, rule._replace(k=min(rule.k, len(kept))), examples.rows[~keep])

    def leave_one_out(self, examples: Examples) -> Floats | None:
        if self.condense != "none":
            return None
        rule = self.rule(examples)._replace(k=min(self.k, len(examples) - 1))
        x, y = examples.x.astype(np.float64), examples.y.astype(np.float64)
        if any(examples.levels):
            return np.concatenate(
                [votes[:, 0] for votes in self.votes(examples, None, [rule.k])], axis=1
            )
        if rule.metric == HAMMING:
            return hamming.Matches(examples, rule).shares_at(x, y, examples.labels)
        voters, own = merge(examples, rule)
        places = Places(x, y, *self._without_each(examples), own)
        return scattered.shares_at(voters, len(examples.classes), rule, places)

    def _without_each(self, examples: Examples) -> tuple[Floats, Floats, Floats]:
        """The rule's two stretches and its sigma, refitted without each example in turn."""
        stretch, spread = [], []
        for values, factor, matching in self._features(examples):
            deviations = np.ones(len(values)) if matching else refit.deviations_without(values)
            scale = "none" if matching else self.scale
            stretch.append(factor / refit.spreads_without(values, scale, deviations))
            spread.append(stretch[-1] * deviations)
        return stretch[0], stretch[1], self._sigma(spread)

    def knobs(self, n: int) -> list[Knob]:
        most = max(
            1, min(n * 2 // 3, LARGEST_TRIED)
        )  # Past that, the largest class wins everywhere.
        sparse = np.geomspace(min(most, EVERY_K), most, 8).round().astype(int).tolist()
        return [Knob("k", sorted({*range(1, min(most, EVERY_K) + 1), *sparse}, reverse=True))]

    def votes(
        self, examples: Examples, places: tuple[Floats, Floats] | None, ks: Sequence[int]
    ) -> Iterator[Floats]:
        """Shares by class, k and place, a band of places at a time. One sort serves every k.

        Without places, each example is put to a vote of the others.
        """
        rule, n = self.rule(examples), len(examples)
        x, y = places or (examples.x, examples.y)
        own = None if places else np.array(self._without_each(examples))[:, :, None]
        sizes = np.minimum(np.array(ks, np.int64), n - (places is None))
        for rows in np.array_split(np.arange(len(x)), 1 + len(x) * n // BAND):
            if own is not None:
                rule = Rule(rule.k, rule.metric, rule.kernel, *own[:, rows])
            distance = distances(examples, x[rows, None], y[rows, None], rule)
            if own is not None:
                distance[np.arange(len(rows)), rows] = np.inf
            order = every_k.nearest_first(distance, int(sizes.max()))
            distance = np.take_along_axis(distance, order, axis=1)
            weights, labels = kernel_weights(distance, rule), examples.labels[order]
            votes = every_k.tallies(distance, weights, labels, sizes, len(examples.classes))
            yield votes / votes.sum(axis=0)

    def quick_curve(self, knob: Knob, examples: Examples, judged: Examples | None) -> Floats | None:
        if self.condense != "none":
            return None
        ks, wrong, done = [int(k or 1) for k in knob.values], [], 0
        truth = (examples if judged is None else judged).labels
        for votes in self.votes(examples, None if judged is None else (judged.x, judged.y), ks):
            classes, _, band = votes.shape
            labels = np.tile(truth[done : done + band], len(ks))
            wrong.append(mistakes(votes.reshape(classes, -1), labels).reshape(len(ks), band))
            done += band
        return np.concatenate(wrong, axis=1)

    def quick_curve_cost(self, knob: Knob, examples: Examples, judged: int) -> float | None:
        each = 15.0 * len(examples) + 10.0 * len(knob.values) * len(examples.classes)
        return 4 * cost.CALL + each * judged if self.condense == "none" else None

    def fit_cost(self, examples: Examples) -> float:
        return cost.fit(len(examples)) + (self.condense != "none") * 1.5 * len(examples) ** 2

    def predict_cost(self, examples: Examples, places: int) -> float:
        if any(examples.levels):
            return cost.CALL + 20.0 * len(examples) * places
        return cost.predict(examples, places, self.k, self.metric, self.kernel)

    def paint_cost(self, examples: Examples, cells: int) -> float:
        if any(examples.levels):
            columns, rows = (len(levels) or math.isqrt(cells) for levels in examples.levels)
            return cells + self.predict_cost(examples, min(cells, columns * rows))
        return cost.paint(examples, cells, self.k, self.metric, self.kernel)


@dataclass
class Neighbours(Fitted):
    model: Knn
    examples: Examples
    rule: Rule
    dropped: Ints | None = None
    """The scene's rows that condensing left out."""

    def __post_init__(self) -> None:
        n = len(self.examples)
        self.classes = len(self.examples.classes)
        notes = []
        if self.model.k > n:
            notes.append(f"k is {self.model.k}, but with {count(n, 'point')} k = {n} is used.")
        if self.rule.k == 1 and (clashes := self._clashes()):
            notes.append(
                f"At {count(clashes, 'place')}, points of different classes coincide and share the "
                "vote, so even 1-NN has training error."
            )
        if self.dropped is not None and self.rule.k > 1:
            notes.append("Condensing keeps what 1-NN needs, which is too little for a larger k.")
        if self.rule.stretch_x == self.rule.stretch_y == 0:
            notes.append("Both feature weights are 0, so every point is equally near.")
        if self.rule.metric == HAMMING:
            notes.append(
                "Hamming distance only asks whether two values are equal. Away from the points' "
                "exact values, every point is equally far."
            )
        self.notes = notes

    def _clashes(self) -> int:
        voters = self._voters  # In order of place, with one for each class there.
        same = (voters.x[1:] == voters.x[:-1]) & (voters.y[1:] == voters.y[:-1])
        return int(np.count_nonzero(same) - np.count_nonzero(same[1:] & same[:-1]))

    @cached_property
    def _voters(self) -> Voters:
        return merge(self.examples, self.rule)[0]

    @cached_property
    def _matches(self) -> hamming.Matches:
        return hamming.Matches(self.examples, self.rule)

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        shape = np.broadcast(x, y).shape
        x, y = (np.full(shape, values, np.float64).ravel() for values in (x, y))
        if self.rule.metric == HAMMING:
            shares = self._matches.shares_at(x, y)
        else:
            places = places_at(x, y, self.rule)
            shares = scattered.shares_at(self._voters, self.classes, self.rule, places)
        return shares.reshape(self.classes, *shape)

    def paint(self, xs: Floats, ys: Floats) -> Decision:
        if self.rule.metric != HAMMING:
            return grid.paint(self._voters, self.classes, self.rule, xs, ys)
        xs, columns = hamming.distinct(self._matches.x, xs)
        ys, rows = hamming.distinct(self._matches.y, ys)
        return super().paint(xs, ys).spread(columns, rows)

    def exact_boundary(self) -> Sites | None:
        rule = self.rule
        plain = rule.k == 1 and rule.metric == EUCLIDEAN and not any(self.examples.levels)
        if not plain or rule.stretch_x == rule.stretch_y == 0:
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

    def marks(self, window: Window) -> list[Mark]:
        return [] if self.dropped is None else [Faded(self.dropped)]

    def summary(self) -> list[str]:
        k = self.rule.k
        lines = [
            "Each place takes the class of its nearest point."
            if k == 1
            else f"Each place is put to a vote of its {k} nearest points."
        ]
        if self.dropped is not None:
            n = len(self.examples)
            lines.append(f"Condensed to {n:,} of {n + len(self.dropped):,} points.")
        if self.rule.kernel == GAUSSIAN:
            lines.append(f"Votes fade with distance, with σ = {number(self.rule.sigma)}.")
        if self.model.scale != "none" and self.rule.metric != HAMMING:
            lines.append(scaling.MEANING[self.model.scale])
        return lines


class Categorical(Neighbours):
    """With a categorical axis the plane is a few bands, so plain sorting is quick enough."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model.condense != "none":
            self.notes = [*self.notes, "Condensing needs two numeric axes, so all points are kept."]

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        x, y = np.broadcast_arrays(x, y)
        bands = self.model.votes(self.examples, (x.ravel(), y.ravel()), [self.rule.k])
        return np.concatenate([votes[:, 0] for votes in bands], axis=1).reshape(
            self.classes, *x.shape
        )

    def paint(self, xs: Floats, ys: Floats) -> Decision:
        xs, columns = np.unique(self.examples.snapped(0, xs), return_inverse=True)
        ys, rows = np.unique(self.examples.snapped(1, ys), return_inverse=True)
        return Fitted.paint(self, xs, ys).spread(columns, rows)

    def summary(self) -> list[str]:
        return [*super().summary(), "Categories are 0 apart if they match, and 1 if not."]
