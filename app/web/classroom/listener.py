"""One person's socket, as a room sees it."""

import asyncio
import itertools

from fastapi import WebSocket

ORDER = ("scene", "state", "picture", "report")
ARRIVALS = itertools.count()


class Listener:
    """Holds only the newest message of each kind. So a stalled phone costs nothing, and delays nobody."""

    def __init__(self, socket: WebSocket, member: str | None) -> None:
        self.socket, self.member = socket, member
        self.arrival = next(ARRIVALS)
        self.awaited = 0
        """A revision that its page is waiting to hear of."""
        self.told: tuple[int, str, str] | None = None
        self.farewell = ""
        self._slots: dict[str, str | bytes] = {}
        self._wake = asyncio.Event()

    def offer(self, kind: str, message: str | bytes) -> None:
        self._slots[kind] = message
        self._wake.set()

    def retract(self, *kinds: str) -> None:
        for kind in kinds:
            self._slots.pop(kind, None)

    def dismiss(self, reason: str) -> None:
        self.farewell = reason
        self._wake.set()

    async def deliver(self) -> None:
        """Until it is dismissed."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            if self.farewell:
                return
            slots, self._slots = self._slots, {}
            for kind in ORDER:
                if message := slots.get(kind):
                    form = "text" if isinstance(message, str) else "bytes"
                    await self.socket.send({"type": "websocket.send", form: message})
