"""The playground's socket: scenes come in, pictures and reports go out, and the newest scene wins.

Messages are numbered from 1 as they arrive, and every reply carries the number that it answers.
Quick pictures, fine pictures, reports and studies each have a loop, so the slow never delay the quick.
"""

import logging
from collections.abc import Callable
from typing import Any

import anyio
import orjson
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from .. import limits
from ..picture.frame import draft_budget, picture_cost, render
from ..picture.report import report, report_cost
from ..scene import Document, Scene
from .lab import Lab
from .lanes import RETRY_SECONDS, Busy, Lane, Lanes
from .newest import GRACE_SECONDS, Newest
from .problems import explain

router = APIRouter()
log = logging.getLogger(__name__)

REPORT_GAP_SECONDS = 0.08  # In a drag. Nobody reads figures that change faster.


class Message(Document):
    scene: Scene
    moving: bool = False
    """The scene is in the middle of a drag, so a quick picture is better than a fine one."""


def read(raw: str | bytes) -> Message:
    message = Message.model_validate_json(raw)
    report_cost(message.scene)  # Builds and caches what costs depend on, off the event loop.
    return message


async def rest(started: float) -> None:
    """In a drag, leave most of the processor to the pictures."""
    await anyio.sleep(
        min(GRACE_SECONDS, max(REPORT_GAP_SECONDS, 6 * (anyio.current_time() - started)))
    )


class Connection:
    def __init__(self, socket: WebSocket, lanes: Lanes) -> None:
        self.socket, self.lanes = socket, lanes
        self.pictures: Newest[str | bytes] = Newest(self.quick_picture)
        self.fine_pictures: Newest[Scene | None] = Newest(self.fine_picture)
        self.reports: Newest[Message] = Newest(self.follow)
        self.studies: Newest[Message] = Newest(self.study)
        self.lab = Lab(lanes.studies, socket.send_text, lambda: self.studies.outdated)
        self.latest = 0

    async def serve(self) -> None:
        async with anyio.create_task_group() as tasks:
            for loop in (self.pictures, self.fine_pictures, self.reports, self.studies):
                tasks.start_soon(loop.run)
            number = 0
            while (event := await self.socket.receive())["type"] == "websocket.receive":
                raw = event.get("text") or event.get("bytes") or ""
                if raw == "ping":
                    await self.say("pong")
                else:
                    number += 1
                    self.pictures.put(number, raw)
            tasks.cancel_scope.cancel()

    async def say(self, kind: str, **fields: Any) -> None:
        await self.socket.send_text(orjson.dumps({"type": kind, **fields}).decode())

    async def compute(
        self, loop: Newest[Any], number: int, cost: float, work: Callable[..., Any], *arguments: Any
    ) -> None:
        """Send the work's result. While the server is busy, keep trying until it is outdated."""
        lane: Lane = self.lanes.frames if loop is self.pictures else self.lanes.following
        while True:
            try:
                result = await lane.run(cost, work, *arguments)
            except Busy as busy:
                await self.say("busy", number=number, detail=str(busy))
                await anyio.sleep(RETRY_SECONDS)
                if not loop.outdated:
                    continue
            except Exception:
                log.exception("A scene could not be computed.")
                await self.say("refused", number=number, detail="The server failed on this scene.")
            else:
                if isinstance(result, str):
                    await self.socket.send_text(result)
                elif number == self.latest:
                    await self.socket.send_bytes(result)
            return

    async def quick_picture(self, number: int, raw: str | bytes) -> None:
        try:
            message = await self.lanes.frames.run(0, read, raw)
        except ValidationError as error:
            await self.say("refused", number=number, detail=explain(error.errors()))
            return
        scene = message.scene
        self.latest = number
        slow = picture_cost(scene, limits.SHARP_BUDGET) > limits.FRAME_BUDGET / 3
        draft = message.moving or slow
        budget = draft_budget(scene) if draft else limits.SHARP_BUDGET
        self.fine_pictures.hurry()
        cost = picture_cost(scene, budget)
        await self.compute(self.pictures, number, cost, render, scene, budget, number, draft)
        self.fine_pictures.put(number, scene if slow and not message.moving else None)
        self.reports.put(number, message)
        self.studies.put(number, message)
        if not message.moving:
            self.reports.hurry()
        self.studies.hurry()

    async def fine_picture(self, number: int, scene: Scene | None) -> None:
        if scene is not None:
            budget = limits.SHARP_BUDGET
            cost = picture_cost(scene, budget)
            await self.compute(
                self.fine_pictures, number, cost, render, scene, budget, number, False
            )

    async def follow(self, number: int, message: Message) -> None:
        started = anyio.current_time()
        scene = message.scene
        await self.compute(self.reports, number, report_cost(scene), report, scene, number)
        if message.moving:
            await rest(started)

    async def study(self, number: int, message: Message) -> None:
        if message.scene.tab == "overfitting":
            started = anyio.current_time()
            await self.lab.show(message.scene, number, message.moving)
            if message.moving:
                await rest(started)


@router.websocket("/ws")
async def live(socket: WebSocket) -> None:
    await socket.accept()
    try:
        await Connection(socket, socket.app.state.lanes).serve()
    except* WebSocketDisconnect:
        pass
