"""The HTTP API."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import anyio
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi import Query as QueryParameter
from typing_extensions import TypedDict

from .. import limits
from ..data.sets import SETS
from ..scene import Scene
from ..starting import starting_scene
from . import answers
from .lanes import Lanes

Input = TypeVar("Input")


class Problem(TypedDict):
    detail: str


router = APIRouter(
    prefix="/api",
    responses={
        "4XX": {"model": Problem, "description": "What is wrong with the request, and the remedy"},
        503: {"model": Problem, "description": "Too much costly work is waiting"},
    },
)


async def compute(
    request: Request, cost: Callable[[Input], float], work: Callable[[Input], bytes], given: Input
) -> Response:
    """Run the work in its lane, and stop it if the caller hangs up."""
    lanes: Lanes = request.app.state.lanes
    operations = await lanes.run(0, cost, given)
    response = Response(status_code=499)

    async def stop_on_hang_up() -> None:
        await request.receive()  # The body has been read, so all that can come is a disconnect.
        tasks.cancel_scope.cancel()

    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_hang_up)
            response = Response(
                await lanes.run(operations, work, given), media_type="application/json"
            )
            tasks.cancel_scope.cancel()
    except* Exception as group:
        raise group.exceptions[0] from None
    return response


@router.post("/evaluate", response_model=answers.Evaluation)
async def evaluate(request: Request, scene: Scene) -> Response:
    """The scene's grid of decisions, and its errors."""
    return await compute(request, answers.evaluation_cost, answers.evaluation, scene)


@router.post("/predict", response_model=answers.Prediction)
async def predict(request: Request, query: answers.Query) -> Response:
    """The scene's answer at each of the given places."""
    return await compute(request, answers.prediction_cost, answers.prediction, query)


@router.post("/scenes")
def check(scene: Scene) -> Scene:
    """The scene, checked and with every default filled in."""
    return scene


@router.get("/sets/{name}", response_model=Scene)
def starting_set(
    name: str,
    size: Annotated[int | None, QueryParameter(ge=0, le=limits.POINTS)] = None,
    noise: Annotated[float | None, QueryParameter(ge=0, le=1)] = None,
    seed: Annotated[int, QueryParameter(ge=0, lt=2**32)] = 0,
) -> Any:
    """A starting set, as a scene."""
    if name not in SETS:
        raise HTTPException(404, f"name must be one of {', '.join(SETS)}.")
    return starting_scene(name, size, noise, seed)
