"""What the two errors say together, in a sentence."""

import math

import numpy as np

from ..models.base import Examples, Fitted
from .errors import Errors

FEW = 10
GAP = 0.03


def verdict(errors: Errors, training: Examples, fitted: Fitted) -> str:
    seen, unseen = errors.training, errors.unseen
    if seen is None or unseen is None or fitted.classes < 2:
        return ""
    if fitted.failed:
        return "Training failed, so these errors say nothing about the model."
    progress = fitted.progress()
    if progress and progress.step < progress.steps:
        return "Training has not finished, so it is too early to judge."
    if min(seen.points, unseen.points) < FEW:
        few = "training" if seen.points < FEW else "test"
        return f"With so few {few} points, it is too early to judge."

    guessing = 1 - np.bincount(training.labels).max() / len(training)
    gap = unseen.error - seen.error
    # A gap of a mistake or two, or within the standard error, is no evidence.
    noise = max(
        GAP, 2.5 / unseen.points, math.sqrt(unseen.error * (1 - unseen.error) / unseen.points)
    )
    if seen.error >= 0.8 * guessing:
        if unseen.method == "leave-one-out" and unseen.error > guessing + noise:
            return (
                "Underfitting. Unseen is worse still: leaving a point out tips the vote against it."
            )
        return "Underfitting: even on its own points it does little better than a blind guess."
    if gap > noise:
        return "Overfitting: it does better on the points that it learned from than on new ones."
    if gap > 0.1:
        return "Unseen is higher, but with so few points that could be chance."
    if gap < -noise:
        return "Unseen is lower by luck: other points, or other fits, happened to do better."
    if seen.error >= 0.5 * guessing:
        return "Both are high, with no sign of overfitting: too stiff a model, or noisy data."
    return "The two are within chance of each other: no sign of overfitting."
