"""Where computation runs, so that it never blocks the event loop or other people's frames.

Cheap work goes to a few threads, whose kernels release the GIL. Costly work goes to one worker
process, which starts when it is first needed. Cancelling a costly job ends that process, and
so does a spell with no work.
"""

import contextlib
import os
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.lowlevel
import anyio.to_process
import anyio.to_thread

from .. import limits
from ..warm import warm_up

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

RETRY_SECONDS = 2
IDLE_SECONDS = 60.0


class Busy(Exception):
    """Costly work cannot be done just now. Its text is for the user."""


class Lanes:
    def __init__(self) -> None:
        self._threads = anyio.CapacityLimiter(limits.FRAME_THREADS)
        self._worker = anyio.Lock()
        self._queued = 0
        self._running = False
        self._jobs = 0

    async def run(
        self, cost: float, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if cost <= limits.FRAME_BUDGET:
            return await anyio.to_thread.run_sync(work, *arguments, limiter=self._threads)
        if self._queued >= limits.WORKER_QUEUE:
            raise Busy("The server is busy with other costly scenes. Try again in a moment.")
        self._queued += 1
        self._jobs += 1
        try:
            async with self._worker:
                return await self._in_worker(work, *arguments)
        except (anyio.BrokenWorkerProcess, KeyboardInterrupt) as error:  # Ctrl+C reaches it too.
            raise Busy("The server's worker process was stopped. Try again.") from error
        finally:
            self._queued -= 1

    async def _in_worker(
        self, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if not self._running:
            # A start that is cancelled half-way would leave its process behind.
            with anyio.CancelScope(shield=True):
                await anyio.to_process.run_sync(warm_up)
            self._running = True
        await anyio.lowlevel.checkpoint_if_cancelled()
        self._running = False  # Unless the work returns, the process is gone.
        result = await anyio.to_process.run_sync(work, *arguments, cancellable=True)
        self._running = True
        return result

    async def retire_idle_worker(self) -> None:
        """Runs for the server's life. The worker holds about as much memory as the server does."""
        while True:
            jobs = self._jobs
            await anyio.sleep(IDLE_SECONDS)
            async with self._worker:
                if self._running and jobs == self._jobs:
                    with contextlib.suppress(anyio.BrokenWorkerProcess):
                        await self._in_worker(os._exit, 0)
