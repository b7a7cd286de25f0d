"""What the page shows beside the picture."""

from dataclasses import dataclass

from ..models.base import LossCurve
from ..scene import Scene
from .errors import Errors, errors_cost, measure


@dataclass(frozen=True)
class Report:
    number: int
    errors: Errors
    loss: LossCurve | None
    type: str = "report"


def report(scene: Scene, number: int) -> Report:
    classifier = scene.fit()
    return Report(number, measure(scene, classifier), classifier.fitted.loss_curve())


def report_cost(scene: Scene) -> float:
    return errors_cost(scene) + 2 * scene.model.fit_cost(scene.training)
