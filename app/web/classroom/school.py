"""All of this server's rooms, and what guards them."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.abc import TaskGroup

from ...classroom import notices, rooms
from ...classroom.access import Allowance, Host
from ...classroom.database import Away, Database, migrate
from ...settings import Settings
from ..lanes import Lanes
from .listener import Listener
from .room import Room

SWEEP_SECONDS = 3600


class School:
    def __init__(self, settings: Settings, lanes: Lanes, tasks: TaskGroup) -> None:
        self.settings, self.lanes, self._tasks = settings, lanes, tasks
        self.database = Database(settings.database)
        self.host = Host(self.database.transact(migrate), settings.password)
        self.wrong_codes = Allowance(60, 1)
        self.doubted_joins = Allowance(100, 50)
        """Further wrong codes from such a network."""
        self.door = anyio.Lock()
        self.operations = Allowance(40, 10)
        self.messages = Allowance(120, 60)
        self.rooms: dict[str, Room] = {}

    def admit(self, code: str, listener: Listener) -> Room:
        if code not in self.rooms:
            self.rooms[code] = Room(code, self.database, self.lanes)
            self._tasks.start_soon(self._keep, self.rooms[code])
        self.rooms[code].admit(listener)
        return self.rooms[code]

    async def _keep(self, room: Room) -> None:
        while room.listeners:  # Someone may come while it winds down.
            await room.run()
        del self.rooms[room.code]

    def hear(self, code: str, news: dict[str, Any] | None = None) -> None:
        if code in self.rooms:
            self.rooms[code].hear(news or {})

    async def sweep(self) -> None:
        while True:
            with suppress(Away):
                await self.database.run(rooms.forget_old)
            await anyio.sleep(SWEEP_SECONDS)


@asynccontextmanager
async def open_school(settings: Settings, lanes: Lanes) -> AsyncIterator[School]:
    async with anyio.create_task_group() as tasks:
        school, stop, loop = (
            School(settings, lanes, tasks),
            threading.Event(),
            asyncio.get_running_loop(),
        )
        tasks.start_soon(school.sweep)
        if school.database.shared:

            def hear(code: str, news: dict[str, Any]) -> None:
                loop.call_soon_threadsafe(school.hear, code, news)

            threading.Thread(
                target=notices.listen, args=[school.database.engine, hear, stop], daemon=True
            ).start()
        try:
            yield school
        finally:
            stop.set()
            tasks.cancel_scope.cancel()
