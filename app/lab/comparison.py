"""Folds that compare: models with each other, and answers with the true classes."""

import numpy as np

from .. import limits
from ..models import MODELS
from ..scene import Scene
from ..studies.comparison import LABEL_NOISE, QUERIES, confusion, report_card
from ..wording import number
from ..working.blocks import Button, Buttons, Row, Table, Text
from .fold import Showing

JUDGED = {
    "test": "the test points",
    "folds": "five folds",
    "leave-one-out": "each point left out in turn",
}


def milliseconds(seconds: float) -> str:
    return number(seconds * 1e3, 2)


def side_by_side(scene: Scene) -> Showing:
    rivals = [rival.model_dump() for rival in scene.rivals]
    if len(rivals) < limits.RIVALS:
        offers = [("A copy of this one", scene.model.model_dump())]
        offers += [(model.title, model(kind=kind).model_dump()) for kind, model in MODELS.items()]
        yield Text("Put another model beside it:")
        yield Buttons(
            [
                Button(text, {"rivals": [*rivals, model]}, help=f"Compare with {text}")
                for text, model in offers
            ]
        )
    else:
        yield Text("Four is the most. Close one on the plot to add another.")
    card = yield from report_card(scene)
    letters = [f"{i}. {model.title}" for i, model in enumerate([scene.model, *scene.rivals], 1)]
    measured = [
        Row(
            [
                name,
                f"{each.accuracy:.0%}",
                f"{each.stability:.0%}",
                f"{round(-100 * each.noise_loss):+d}".replace("-", "−"),
                milliseconds(each.learning_seconds),
                milliseconds(each.prediction_seconds),
            ]
        )
        for name, each in zip(letters, card.grades, strict=True)
    ]
    yield Table(["Measured", "Right", "Stable", "Noisy", "Learn", "Ask"], measured)
    yield Text(
        f"Right: accuracy on {JUDGED[card.method]}. Stable: how often two refits on bootstraps agree. "
        f"Noisy: points of accuracy gained or lost with {LABEL_NOISE:.0%} of labels wrong. Learn: "
        f"milliseconds to fit. Ask: milliseconds for {QUERIES:,} answers. {' '.join(card.notes)}",
        "quiet",
    )
    models = zip(letters, [scene.model, *scene.rivals], strict=True)
    yield Table(
        ["Stated", "Insight", "To write", "New data"], [Row([n, *m.traits]) for n, m in models]
    )


def confusion_matrix(scene: Scene) -> Showing:
    found = yield from confusion(scene)
    used = np.flatnonzero(found.counts.sum(axis=0) + found.counts.sum(axis=1))
    names, counts = [found.classes[c] for c in used], found.counts[np.ix_(used, used)]
    rows = [
        Row([name, *(f"{round(cell, 1):,g}" for cell in cells)], name)
        for name, cells in zip(names, counts.tolist(), strict=True)
    ]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    yield Table(
        ["Truly ↓  Answer →", *names], rows, (shares * (2 * np.eye(len(used)) - 1)).tolist()
    )
    yield Text(f"On {JUDGED[found.method]}. A tie is shared between its classes.", "quiet")
