"""What follows the picture: the errors, and the open topics of the Working panel."""

from ..encoding import to_json
from ..scene import Scene
from ..studies.errors import errors_cost, measure
from ..studies.verdict import verdict
from ..working.panel import sections, working_cost
from ..working.topic import Context
from .marks import drawable


def report(scene: Scene, number: int) -> str:
    context = Context(scene, scene.fit())
    working, marks = sections(context) if scene.tab == "working" else (None, [])
    errors = measure(scene, context.classifier)
    answer = {
        "type": "report",
        "number": number,
        "errors": errors,
        "verdict": verdict(errors, scene.training, context.classifier.fitted),
        "working": working,
        "marks": drawable(marks, context.window),
    }
    return to_json(answer).decode()


def report_cost(scene: Scene) -> float:
    return errors_cost(scene) + (working_cost(scene) if scene.tab == "working" else 0)
