"""Training error, and error on data that the model has not seen."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..models.base import Examples, Model, Run
from ..models.classifier import Classifier
from ..models.decision import mistakes
from ..scene import Scene

FOLDS = 5

Method = Literal["training", "test", "leave-one-out", "folds"]


@dataclass(frozen=True)
class Score:
    method: Method
    error: float
    mistakes: float
    """A tie counts as the chance that a fair pick among the tied classes is wrong."""
    points: int
    wrong: list[int]
    """The places in the scene's `points` of those that are wrong or tied."""
    folds: int | None = None


@dataclass(frozen=True)
class Errors:
    training: Score | None
    unseen: Score | None


def score(method: Method, probabilities: Floats, examples: Examples) -> Score:
    wrong = mistakes(probabilities, examples.labels)
    total = round(float(wrong.sum()), 9)  # Thirds must add up the same way in any order.
    rows = examples.rows[wrong > 0].tolist()
    return Score(method, total / len(examples), total, len(examples), rows)


def stratified_folds(labels: Ints, folds: int, seed: int) -> Ints:
    """Deal each class out in turn. Positions play no part, so folds hold still during a drag."""
    order = np.lexsort((np.random.default_rng([seed, 1]).random(len(labels)), labels))
    fold = np.empty(len(labels), np.int64)
    fold[order] = np.arange(len(labels)) % folds
    return fold


def cross_validate(model: Model, examples: Examples, run: Run) -> Score:
    """Judge every point by a model that was fitted, scaling included, without it."""
    left_out = model.leave_one_out(examples)
    if left_out is not None:
        return score("leave-one-out", left_out, examples)
    folds = min(FOLDS, len(examples))
    fold = stratified_folds(examples.labels, folds, run.seed)
    probabilities = np.empty((len(examples.classes), len(examples)))
    for held in fold == np.arange(folds)[:, None]:
        rest = examples.where(~held)
        # Part-way through training, each fold gets the same number of epochs as the whole.
        step = None if run.step is None else model.steps_for(run.step, len(examples), len(rest))
        classifier = Classifier(model, rest, replace(run, step=step))
        probabilities[:, held] = classifier.probabilities(examples.x[held], examples.y[held])
    return replace(score("folds", probabilities, examples), folds=folds)


def measure(scene: Scene, classifier: Classifier) -> Errors:
    training, test = scene.training, scene.examples("test")
    if len(training) == 0:
        return Errors(None, None)
    unseen = None
    if len(test):
        unseen = score("test", classifier.probabilities(test.x, test.y), test)
    elif len(training) > 1:
        unseen = cross_validate(scene.model, training, scene.run)
    return Errors(
        score("training", classifier.probabilities(training.x, training.y), training), unseen
    )


def errors_cost(scene: Scene) -> float:
    model, training = scene.model, scene.training
    places = len(training) + len(scene.points)
    return (1 + FOLDS) * model.fit_cost(training) + model.predict_cost(training, places)


def errors_with(scene: Scene, model: Model) -> Errors:
    """The errors of another model on the same points."""
    other = scene.model_copy(update={"model": model})
    return measure(other, other.fit())
