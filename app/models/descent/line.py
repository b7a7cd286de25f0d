"""A model of the linear family at one step of its training."""

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats
from ...wording import count, number
from .. import scaling
from ..base import Examples, Fitted, LossCurve, Progress
from ..shapes import Arrow, Mark, Planes, Spotlight, Window
from .sgd import DIVERGED
from .training import Inputs, Training

if TYPE_CHECKING:
    from .family import Descent

CURVE_POINTS = 90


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

    def loss(self, weights: Floats) -> float:
        """The mean error over the training points."""
        errors = self.model.error(self.training.inputs @ weights.T, self.training.targets)
        return float(errors.mean())

    def loss_curve(self) -> LossCurve:
        # Most of the learning happens early, so the steps are spaced by ratio.
        steps = np.unique(np.geomspace(1, self.end.steps + 1, CURVE_POINTS).round()).astype(int) - 1
        losses = [self.loss(weights) for weights in self.training.replay(steps).path]
        return LossCurve(self.model.error_name, steps, np.array(losses))

    def progress(self) -> Progress:
        return Progress(self.step, self.end.steps, len(self.examples))

    def trouble(self) -> list[str]:
        """Says so if training has diverged."""
        first, last = (self.loss(weights) for weights in self.end.path)
        if self.end.outcome != DIVERGED and last <= 100 * max(first, 1):
            return []
        remedy = "Lower the learning rate"
        if self.model.scale == "none":
            remedy += ", or turn scaling on: large inputs make large steps"
        return [
            f"Training diverged within {count(max(1, self.end.steps), 'step')}: each update "
            f"overshot by more than the one before. {remedy}."
        ]

    def slopes(self) -> Floats:
        """The weights on the features in the user's own units."""
        return np.asarray(self.weights[:, :2] / self.inputs.spread)

    def exact_boundary(self) -> Planes:
        slopes, heights = self.slopes(), -self.weights[:, 2]
        if self.classes == 2:
            slopes, heights = np.concatenate([-slopes, slopes]), np.concatenate([-heights, heights])
        return Planes(self.inputs.centre, slopes, heights)

    def anchor(self, window: Window) -> tuple[float, float]:
        """Where weight vectors start: on the line near the middle of the view, if there is one."""
        x, y = window.centre
        size = np.array([window.width, window.height])
        normal = self.slopes()[0] * size
        if self.classes > 2 or (steepness := np.hypot(*normal)) == 0:
            return x, y
        away = self.inputs.sums(self.weights, np.array([x]), np.array([y])).item()
        if abs(away) > steepness:
            return x, y
        dx, dy = (-away / steepness * (normal / steepness) * size).tolist()
        return (x + dx, y + dy) if window.holds(x + dx, y + dy) else (x, y)

    def marks(self, window: Window) -> list[Mark]:
        names = self.examples.classes[-len(self.weights) :]
        sizes = np.hypot(*self.weights[:, :2].T).tolist()
        at = self.anchor(window)
        marks: list[Mark] = [
            Arrow(at, tuple(slope), size / (1 + size), "w", name)
            for slope, size, name in zip(self.slopes().tolist(), sizes, names, strict=True)
            if size > 0
        ]
        if self.stepping and self.step > 0:
            current = self.now.order[(self.step - 1) % len(self.examples)]
            marks.append(Spotlight(int(self.examples.rows[current])))
        return marks

    def summary(self) -> list[str]:
        if self.classes > 2:
            lines = ["Each class has its own weights. The largest w·x − t wins."]
        else:
            first, second = self.examples.classes
            slopes = self.slopes()[0]
            threshold = self.weights[0, 2] + slopes @ self.inputs.centre
            rule = inequality(slopes, threshold, self.examples.axes)
            lines = [f"If {rule} then {second}, else {first}."]
        if self.model.scale != "none":
            lines.append(scaling.MEANING[self.model.scale])
            if self.classes == 2:
                w1, w2, t = (number(weight) for weight in self.weights[0])
                lines[-1] += f" On that scale, w = ({w1}, {w2}) and t = {t}."
        return lines


def inequality(slopes: Floats, threshold: float, names: tuple[str, str]) -> str:
    sign = "−" if slopes[1] < 0 else "+"
    return (
        f"{number(slopes[0])} × {names[0]} {sign} {number(abs(slopes[1]))} × {names[1]}"
        f" > {number(threshold)}"
    )
