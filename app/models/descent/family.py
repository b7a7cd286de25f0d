"""The parameters of the linear family, and how they become a run of SGD."""

import math
from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import BaseModel, Field

from ... import limits
from ...arrays import Floats
from .. import scaling
from ..base import Examples, Model, Run, parameter
from ..decision import one_hot
from .line import Line
from .sgd import RUNAWAY, SETTLED, Activation
from .training import Inputs, Training

Number = Annotated[float, Field(ge=-limits.COORDINATE, le=limits.COORDINATE)]


class Start(BaseModel):
    """A line to start from: w1 x + w2 y = t."""

    model_config = Model.model_config

    w1: Number
    w2: Number
    t: Number
    scaled: bool = False
    """Whether x and y are the scaled features, not the user's own."""
    at: Annotated[list[Number], Field(min_length=2, max_length=2)] | None = None
    """Where to draw the weight vector from."""

    def weights(self, inputs: Inputs) -> Floats:
        weights = np.array([[self.w1, self.w2, self.t]])
        weights = weights if self.scaled else inputs.from_units(weights)
        return np.asarray(weights / max(1, np.abs(weights).max() / RUNAWAY))  # The same line.


class Descent(Model):
    """A model whose output is `activate(w . x - t)`."""

    activate: ClassVar[staticmethod]  # type: ignore[type-arg]
    negative: ClassVar[float] = -1.0
    """The target y for "not this class". The target for "this class" is 1."""
    error_name: ClassVar[str]
    first_rate: ClassVar[float]
    """Where the automatic rate starts."""
    curvature: ClassVar[float] = 1.0
    """The largest second derivative of the error with respect to w . x - t."""

    rate: float | None = parameter(
        None,
        "Learning rate",
        "How far each example moves the weights. Automatic shrinks it, so that they settle.",
        main=True,
        slider=(0.0001, 3),
        log=True,
        ge=1e-30,
        le=1000,
    )
    epochs: int | None = parameter(
        None,
        "Epochs",
        "How many passes training makes over the points. Automatic is enough to settle.",
        main=True,
        slider=(1, 3000),
        log=True,
        ge=1,
        le=limits.EPOCHS,
    )
    scale: scaling.Scale = parameter(
        "standard",
        "Scaling",
        "Puts both features on one scale. Without it, SGD can diverge.",
        choices=scaling.CHOICES,
    )
    order: Literal["shuffled", "rows"] = parameter(
        "shuffled",
        "Order of examples",
        "A fresh shuffle in each epoch, or always the order in which the points were added.",
        choices={"shuffled": "Shuffled", "rows": "As added"},
    )
    batch: int = parameter(
        1,
        "Batch size",
        "How many examples each update averages over, from one to all.",
        slider=(1, "n"),
        log=True,
        ge=1,
        le=limits.POINTS,
    )
    start: Start | None = parameter(
        None,
        "Start",
        "For two classes, a first line `{w1, w2, t}` in the user's units, instead of a random one.",
        control=False,
    )

    @abstractmethod
    def error(self, sums: Floats, targets: Floats) -> Floats:
        """The error function, from w . x - t and y. The last axis is the output."""

    def probabilities(self, sums: Floats) -> Floats:
        """The class with the largest sum. Of two classes, the second wins when the sum is over 0."""
        return one_hot(np.concatenate([-sums, sums]) if len(sums) == 1 else sums)

    def explain(self, examples: Examples, settled: bool) -> list[str]:
        """Notes on how training ended."""
        return []

    def automatic_epochs(self, examples: Examples) -> int:
        return usual_epochs(len(examples))

    def automatic_rates(self, inputs: Floats, epochs: int) -> Floats:
        """At a constant rate the weights jitter around the optimum for ever, so let it shrink.

        It holds while the weights travel, falls to where a whole epoch covers half of the way that
        is left, and from there falls slowly, which averages the jitter out.
        """
        batch = min(self.batch, len(inputs))
        whole_way = batch / (self.curvature * len(inputs))
        first = min(self.first_rate * batch, 0.5 / self.curvature)  # A mean has less noise.
        rates = np.minimum(first, [np.inf, 0.5 * whole_way, 0.01 * whole_way])
        return np.exp(np.interp(np.linspace(0, 1, epochs), [0.2, 0.45, 1], np.log(rates)))

    def fit(self, examples: Examples, run: Run) -> Line:
        n, classes = len(examples), len(examples.classes)
        inputs = Inputs(examples, self.scale)
        matrix = inputs.matrix(examples.x, examples.y)
        # Two classes need one output, for the second class. More get one output each.
        outputs = np.arange(classes) if classes > 2 else np.array([1])
        targets = np.where(examples.labels[:, None] == outputs, 1.0, self.negative)

        wanted = self.epochs or self.automatic_epochs(examples)
        epochs = min(wanted, max(1, int(limits.TRAINING_BUDGET / epoch_cost(n, classes))))
        rates = np.full(epochs, self.rate) if self.rate else self.automatic_rates(matrix, epochs)
        activate: Activation = self.activate
        start = self.start.weights(inputs) if self.start and classes == 2 else None
        training = Training(
            activate,
            matrix,
            targets,
            inputs.varies * 1.0,
            rates,
            self.order == "shuffled",
            run.seed,
            min(self.batch, n),
            start,
        )
        line = Line(self, examples, inputs, training, run.step)
        notes = line.trouble() or self.explain(examples, line.end.outcome == SETTLED)
        if line.end.steps == training.steps and epochs < wanted:
            notes.append(
                f"Training stopped after {epochs:,} of {wanted:,} epochs, to stay within the "
                "budget of work."
            )
        if self.start and classes > 2:
            notes.append("A line set by hand applies to two classes only, so this start is random.")
        line.notes = notes
        return line

    def steps_for(self, step: int, whole: int, part: int) -> int:
        return round(step * math.ceil(part / self.batch) / math.ceil(whole / self.batch))

    def fit_cost(self, examples: Examples) -> float:
        n, classes = len(examples), len(examples.classes)
        epochs = self.epochs or usual_epochs(n)
        return min(limits.TRAINING_BUDGET, epochs * epoch_cost(n, classes))


def usual_epochs(n: int) -> int:
    return 200 if n <= 500 else 100


def epoch_cost(n: int, classes: int) -> float:
    return n * (15.0 + 10.0 * (classes if classes > 2 else 1))
