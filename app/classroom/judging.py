"""What an operation needs computed. It is done before the transaction, which must be short."""

import secrets
from typing import Any

import numpy as np
import orjson

from ..models.base import Model
from ..models.decision import leaders
from ..refusal import Refusal
from ..scene import Scene
from ..starting import drawn_scene
from ..studies.errors import measure
from .documents import Contest

TEST_POINTS = 400


def answer_at_probe(scene: Scene) -> dict[str, Any]:
    if scene.probe is None or len(np.unique(scene.training.labels)) < 2:
        raise Refusal("A question needs a probe, and training points of two classes.")
    shares = scene.fit().probabilities(np.array([scene.probe.x]), np.array([scene.probe.y]))[:, 0]
    answer = [name for name, top in zip(scene.names, leaders(shares), strict=True) if top]
    return {
        "answer": answer,
        "classes": scene.names,
        "caption": scene.model.caption,
        "probe": scene.axes.named(scene.probe.x, scene.probe.y),
    }


def contest_sets(contest: Contest) -> dict[str, Any]:
    """Each has a seed of its own that is far too large to search for, and is then forgotten."""

    def drawn(size: int) -> Scene:
        return drawn_scene(contest.name, size, contest.noise, secrets.randbits(128))

    test = [{**point, "role": "test"} for point in drawn(TEST_POINTS).points]
    return {"scene": drawn(contest.size).model_dump(), "test": test}


def entry_scene(scene: str, hidden: str, model: Model) -> Scene:
    document = orjson.loads(scene)
    points = document["points"] + orjson.loads(hidden)["test"]
    try:
        return Scene.model_validate({**document, "points": points, "model": model})
    except ValueError as error:
        raise Refusal(
            "This model has settings for classes that the contest does not have."
        ) from error


def scores(scene: Scene) -> dict[str, Any]:
    errors = measure(scene, scene.fit())
    assert errors.training and errors.unseen
    model = {"model": scene.model.model_dump(), "caption": scene.model.caption}
    return {**model, "training": errors.training.error, "test": errors.unseen.error}
