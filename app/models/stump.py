"""The decision stump: one question, "is this feature above the threshold t?"."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..wording import between
from .base import Examples, Fitted, Model, Run, parameter
from .decision import leaders, one_hot
from .shapes import Planes


@dataclass(frozen=True)
class Split:
    feature: int
    threshold: float
    gap: tuple[float, float]
    """The nearest training values on either side of the threshold."""
    below: Floats
    """How many training points of each class are at or below the threshold."""
    above: Floats
    rank: tuple[float, ...]
    """Lower is better."""


def best_split(examples: Examples, feature: int) -> Split | None:
    """Try a threshold between each two neighbouring values. Each side answers with its majority."""
    values, position = np.unique((examples.x, examples.y)[feature], return_inverse=True)
    if len(values) == 1:
        return None
    counts = np.zeros((len(examples.classes), len(values)))
    np.add.at(counts, (examples.labels, position), 1)
    below = counts.cumsum(axis=1)[:, :-1]
    above = counts.sum(axis=1, keepdims=True) - below
    mistakes = len(examples) - below.max(axis=0) - above.max(axis=0)

    # Among equally good thresholds, prefer one with a clear and different answer on each side,
    # and then the one with most room around it.
    vagueness = (leaders(below) | leaders(above)).sum(axis=0) != 2
    vagueness |= (leaders(below) & leaders(above)).any(axis=0)
    room = np.diff(values) / np.ptp(values)
    i = np.lexsort((-room, vagueness, mistakes))[0]

    low, high = float(values[i]), float(values[i + 1])
    middle = low + (high - low) / 2
    threshold = middle if middle < high else low  # Neighbouring floats have nothing between them.
    rank = (mistakes[i], vagueness[i], -room[i])
    return Split(feature, threshold, (low, high), below[:, i], above[:, i], rank)


class Stump(Model):
    """One threshold on one feature."""

    title = "Stump"
    position = 2

    kind: Literal["stump"] = "stump"
    feature: Literal["best", "x", "y"] = parameter(
        "best",
        "Feature",
        "The feature to put a threshold on. Best tries both.",
        main=True,
        choices={"best": "Best", "x": "{x}", "y": "{y}"},
    )

    def fit(self, examples: Examples, run: Run) -> "Threshold":
        features = {"best": (0, 1), "x": (0,), "y": (1,)}[self.feature]
        splits = [split for f in features if (split := best_split(examples, f))]
        return Threshold(examples, min(splits, key=lambda split: split.rank, default=None))


class Threshold(Fitted):
    def __init__(self, examples: Examples, split: Split | None) -> None:
        self.examples = examples
        self.classes = len(examples.classes)
        if split is None:
            counts = np.bincount(examples.labels).astype(np.float64)
            split = Split(0, 0.0, (0.0, 0.0), counts, counts, ())
            self.notes = ["All training points have the same value, so no threshold splits them."]
        self.split = split
        self.answers = one_hot(np.stack([split.below, split.above], axis=1))
        self.divides = bool((self.answers[:, 0] != self.answers[:, 1]).any())
        if not self.divides and not self.notes:
            self.notes = ["No threshold does better than giving the same answer everywhere."]
        elif self.classes > 2:
            self.notes = [*self.notes, "A stump has two sides, so it can name only two classes."]

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        above = (x, y)[self.split.feature] > self.split.threshold
        answer = self.answers[:, above.astype(np.intp)]
        return np.broadcast_to(answer, (self.classes, *np.broadcast(x, y).shape))

    def exact_boundary(self) -> Planes | None:
        if not self.divides:
            return None
        slopes = np.zeros((2, 2))
        slopes[1, self.split.feature] = 1
        return Planes((self.split.threshold, self.split.threshold), slopes, np.zeros(2))

    def answer(self, side: int) -> str:
        names = [self.examples.classes[c] for c in np.flatnonzero(self.answers[:, side])]
        return names[0] if len(names) == 1 else f"a tie between {' and '.join(names)}"

    def summary(self) -> list[str]:
        if not self.divides:
            return [f"Always {self.answer(0)}."]
        name = self.examples.axes[self.split.feature]
        threshold = between(self.split.threshold, *self.split.gap)
        return [f"If {name} > {threshold} then {self.answer(1)}, else {self.answer(0)}."]
