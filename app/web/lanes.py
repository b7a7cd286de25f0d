"""Where computation runs, so that it never blocks the event loop or other people's frames.

Cheap work goes to a few threads, whose kernels release the GIL. Costly work goes to one worker
process, which starts when it is first needed. Cancelling a costly job ends that process.
"""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process
import anyio.to_thread

from .. import limits

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

RETRY_SECONDS = 2


class Busy(Exception):
    """Costly work cannot be done just now. Its text is for the user."""


class Lanes:
    def __init__(self) -> None:
        self._threads = anyio.CapacityLimiter(limits.FRAME_THREADS)
        self._worker = anyio.CapacityLimiter(1)
        self._queued = 0

    async def run(
        self, cost: float, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if cost <= limits.FRAME_BUDGET:
            return await anyio.to_thread.run_sync(work, *arguments, limiter=self._threads)
        if self._queued >= limits.WORKER_QUEUE:
            raise Busy("The server is busy with other costly scenes. Try again in a moment.")
        self._queued += 1
        try:
            return await anyio.to_process.run_sync(
                work, *arguments, cancellable=True, limiter=self._worker
            )
        except anyio.BrokenWorkerProcess as error:
            raise Busy("The server's worker process was stopped. Try again.") from error
        finally:
            self._queued -= 1
