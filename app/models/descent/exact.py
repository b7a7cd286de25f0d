"""The weights with the least mean error plus l2 |w|² / 2, found without SGD.

High powers of x and y are nearly parallel, so the error is a long thin valley. Both solvers work in
a basis in which it is round.
"""

import math
from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ..scaling import SMALLEST_SPREAD
from .sgd import Activation

NEWTON_STEPS = 60
CLOSE_ENOUGH = 1e-7  # What one more step promises to take off the error.
LARGEST_HESSIAN = 400  # Past this many weights, each class's are stepped on their own.


class Basis:
    """Inputs mixed so that `design' design / n + penalty` is the identity."""

    def __init__(self, inputs: Floats, l2: float) -> None:
        n, features = len(inputs), inputs[:, :-1]
        self.centre = features[0] + (features - features[0]).mean(axis=0)
        rows = (features - self.centre) / np.sqrt(n)
        if l2:
            rows = np.concatenate([rows, np.sqrt(l2) * np.eye(rows.shape[1])])
        sizes = np.linalg.norm(rows, axis=0)
        factors = (sizes >= SMALLEST_SPREAD) / np.maximum(sizes, SMALLEST_SPREAD)
        u, s, vt = np.linalg.svd(rows * factors, full_matrices=False)
        keep = s > 1e-12 * s[0]  # Directions that the points do not reach keep a weight of 0.
        self.mixing = vt[keep] / s[keep, None] * factors
        self.design = np.column_stack([np.sqrt(n) * u[:n, keep], np.full(n, -1.0)])
        self.penalty = np.pad(u[n:, keep].T @ u[n:, keep], (0, 1))

    def unmixed(self, mixed: Floats) -> Floats:
        slopes = mixed[:, :-1] @ self.mixing
        return np.column_stack([slopes, mixed[:, -1] + slopes @ self.centre])


def least_squares(inputs: Floats, targets: Floats, l2: float) -> Floats:
    basis = Basis(inputs, l2)
    return basis.unmixed(targets.T @ basis.design / len(inputs))


def newton(
    inputs: Floats,
    targets: Floats,
    l2: float,
    activate: Activation,
    error: Callable[[Floats, Floats], Floats],
    most_steps: int,
) -> tuple[Floats, bool]:
    """For cross-entropy: the weights, and whether they had stopped improving."""
    basis = Basis(inputs, l2)
    design, penalty = basis.design, basis.penalty

    def loss(weights: Floats) -> float:
        price = ((weights @ penalty) * weights).sum() / 2
        return float(error(design @ weights.T, targets).mean() + price)

    weights = np.zeros((targets.shape[1], design.shape[1]))
    now = loss(weights)
    for _ in range(most_steps):
        p = weights @ design.T
        activate(p)
        gradient = (p - targets.T) @ design / len(design) + weights @ penalty
        step = newton_step(basis, p, gradient)
        promise = float((step * gradient).sum())
        length = 1.0
        while (after := loss(weights - length * step)) > now - 0.01 * length * promise:
            if (length := length / 2) < 1e-6:
                return basis.unmixed(weights), True
        weights, now = weights - length * step, after
        if promise < CLOSE_ENOUGH:
            return basis.unmixed(weights), True
    return basis.unmixed(weights), False


def newton_step(basis: Basis, p: Floats, gradient: Floats) -> Floats:
    """The Hessian's block for classes a and b is the mean of (p_a [a = b] - p_a p_b) x x'."""
    design, (outputs, size) = basis.design, gradient.shape
    # Softmax ignores a shift of all its sums, and certain points give no curvature.
    floor = basis.penalty + 1e-12 * np.eye(size)
    own = np.array([(design.T * (each * (1 - each))) @ design for each in p]) / len(design) + floor
    if outputs == 1 or gradient.size > LARGEST_HESSIAN:
        return np.asarray(np.linalg.solve(own, gradient[:, :, None])[:, :, 0])
    weighed = (p.T[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    hessian = -weighed.T @ weighed / len(design)
    for c in range(outputs):
        hessian[c * size : (c + 1) * size, c * size : (c + 1) * size] = own[c]
    return np.asarray(np.linalg.solve(hessian, gradient.ravel()).reshape(outputs, size))


def newton_step_cost(n: int, inputs: int, outputs: int) -> float:
    together = outputs * inputs
    squares = together**2 if together <= LARGEST_HESSIAN else outputs * inputs**2
    return (
        100e3
        + n * (30.0 * outputs + 3 * together + 0.06 * squares)
        + 0.04 * squares * math.sqrt(squares)
    )
