"""A model of the linear family at one step of its training."""

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats, Ints
from ...wording import count, number
from .. import scaling
from ..base import BAND, Examples, Fitted, Progress
from ..shapes import Arrow, Mark, Planes, Spotlight, Window
from .sgd import DIVERGED, FINISHED
from .training import Inputs, Training

if TYPE_CHECKING:
    from .family import Descent

CURVE_POINTS = 90
MOST_ARROWS = 6  # More are a tangle.


class Line(Fitted):
    def __init__(
        self,
        model: "Descent",
        examples: Examples,
        inputs: Inputs,
        training: Training,
        step: int | None,
    ) -> None:
        self.model, self.examples, self.inputs, self.training = model, examples, inputs, training
        self.classes = len(examples.classes)
        self.end = training.replay([0, training.steps])
        self.stepping = step is not None
        self.step = self.end.steps if step is None else min(step, self.end.steps)
        self.now = self.end if step is None else training.replay([self.step])
        self.weights: Floats = self.now.path[-1]

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        return self.model.probabilities(self.inputs.sums(self.weights, x, y))

    def losses(self, many: Floats) -> Floats:
        """The mean error over the training points, for each of a stack of weights."""
        inputs, targets = self.training.inputs, self.training.targets
        parts = np.array_split(many, 1 + many[..., 0].size * len(inputs) // BAND)
        errors = (self.model.error(inputs @ part.transpose(0, 2, 1), targets) for part in parts)
        return np.concatenate([error.mean(axis=1) for error in errors])

    def loss(self, weights: Floats) -> float:
        return float(self.losses(weights[None])[0])

    def history(self, until: int) -> tuple[Ints, Floats]:
        """Some steps up to this one, and their weights. Learning slows, so they are spaced by ratio."""
        steps = np.geomspace(1, self.end.steps + 1, CURVE_POINTS).round().astype(np.int64) - 1
        steps = np.unique(np.minimum(steps, until))
        return steps, self.training.replay(steps).path

    def rate(self) -> float:
        """Of the latest update, or else the first."""
        return float(self.training.rates[max(0, self.step - 1) // self.training.steps_per_epoch])

    def batch(self) -> Ints:
        """The examples of the latest update."""
        size = self.training.batch
        first = (self.step - 1) % self.training.steps_per_epoch * size
        # After divergence, the whole run's order may be that of an epoch which made no update.
        now = self.now if self.stepping else self.training.replay([self.step])
        return now.order[first : first + size]

    def progress(self) -> Progress:
        per_epoch = self.training.steps_per_epoch
        epoch, epochs = (-(-step // per_epoch) for step in (self.step, self.end.steps))
        start = "random start" if self.training.start is None else "your line"
        title = f"step {self.step:,}" if self.step else start
        detail = f"epoch {epoch:,} of {epochs:,}"
        if self.step == self.end.steps and self.end.outcome != FINISHED:
            detail = f"epoch {epoch:,}: {'diverged' if self.end.outcome == DIVERGED else 'settled'}"
        return Progress(self.step, self.end.steps, per_epoch, title, detail)

    def trouble(self) -> list[str]:
        """Says so if training has diverged."""
        first, last = (self.loss(weights) for weights in self.end.path)
        if self.end.outcome != DIVERGED and last <= 100 * max(first, 1):
            return []
        self.failed = True
        remedy = "Lower the learning rate"
        if self.model.scale == "none":
            remedy += ", or turn scaling on: large inputs make large steps"
        return [
            f"Training diverged within {count(max(1, self.end.steps), 'step')}: each update "
            f"overshot by more than the one before. {remedy}."
        ]

    def in_units(self) -> Floats:
        """Rows of (w1, w2, t) in the user's own units."""
        return self.inputs.to_units(self.weights)

    def written_weights(self) -> list[float]:
        """Of the one line, with as few figures as leave it where it is among the points."""
        exact = self.in_units()
        for figures in range(4, 18):
            rounded = np.array([[float(f"{value:.{figures}g}") for value in exact[0]]])
            moved = np.abs(self.inputs.from_units(rounded) - self.weights).max()
            if moved <= 2e-3 * np.abs(self.weights).max():
                break
        return [float(value) for value in rounded[0]]

    def exact_boundary(self) -> Planes:
        slopes, heights = self.in_units()[:, :2], -self.weights[:, 2]
        if self.classes == 2:
            slopes, heights = np.concatenate([-slopes, slopes]), np.concatenate([-heights, heights])
        return Planes(self.inputs.centre, slopes, heights)

    def anchor(self, window: Window) -> tuple[float, float] | None:
        """The place on the one line that is nearest the middle of the view, if it is in view."""
        pinned = self.model.start and self.model.start.at
        x, y = pinned if pinned and window.holds(*pinned) else window.centre
        size = np.array([window.width, window.height])
        normal = self.in_units()[0, :2] * size
        away = self.inputs.sums(self.weights, np.array([x]), np.array([y]))[0].item()
        if self.classes > 2 or not abs(away) < (steepness := np.hypot(*normal)):
            return None
        dx, dy = (-away / steepness * (normal / steepness) * size).tolist()
        return (x + dx, y + dy) if window.holds(x + dx, y + dy) else None

    def marks(self, window: Window) -> list[Mark]:
        names = self.examples.classes if self.classes > 2 else [None]
        at = self.anchor(window)
        marks: list[Mark] = [
            Arrow(at or window.centre, (w1, w2), name, at is not None)
            for (w1, w2, _), name in zip(self.in_units().tolist(), names, strict=True)
            if (w1 or w2) and self.classes <= MOST_ARROWS
        ]
        if self.stepping and self.step > 0:
            marks.append(Spotlight(self.examples.rows[self.batch()]))
        return marks

    def summary(self) -> list[str]:
        if self.failed and self.step == self.end.steps:
            return ["The weights have run away. Step through the first updates to see it happen."]
        if self.classes > 2:
            lines = ["Each class has its own weights. The largest w·x − t wins."]
        else:
            first, second = self.examples.classes
            w1, w2, t = self.in_units()[0]
            rule = inequality(w1, w2, t, self.examples.axes)
            lines = [f"If {rule} then {second}, else {first}."]
        if self.model.scale != "none":
            lines.append(scaling.MEANING[self.model.scale])
            if self.classes == 2:
                w1, w2, t = (number(weight) for weight in self.weights[0])
                lines[-1] += f" On that scale, w = ({w1}, {w2}) and t = {t}."
        return lines


def inequality(w1: float, w2: float, t: float, names: tuple[str, str]) -> str:
    sign = "−" if w2 < 0 else "+"
    return f"{number(w1)} × {names[0]} {sign} {number(abs(w2))} × {names[1]} > {number(t)}"
