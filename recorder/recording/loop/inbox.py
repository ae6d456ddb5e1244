"""Calls that other threads leave for the loop's thread, in one order."""

import contextlib
import math
import queue
from collections import deque
from collections.abc import Callable

from recorder.base.events import clock

_PATIENCE_SECONDS = 0.04


class Inbox:
    def __init__(self) -> None:
        self._calls: deque[Callable[[], None]] = deque()
        self._bell: queue.SimpleQueue[None] = queue.SimpleQueue()  # Unlike an Event, a signal handler may ring it.
        self._wakes_at = math.inf

    def put(self, call: Callable[[], None], *, urgent: bool = True) -> None:
        """What is not urgent waits for the next frame, if that is near. A mouse may report 1,000 times a second."""
        self._calls.append(call)
        if urgent or not self._wakes_soon():
            self._bell.put(None)

    def wait(self, until: float) -> None:
        self._wakes_at = until  # Before looking at the calls, so that either we or `put` see that one would wait long.
        if not self._calls or self._wakes_soon():
            with contextlib.suppress(queue.Empty):
                self._bell.get(timeout=max(until - clock(), 0))

    def drain(self) -> int:
        """Make the calls that are there now, and no more: a flood of input must not starve the frames."""
        for _ in range(self._bell.qsize()):
            self._bell.get()
        count = len(self._calls)
        for _ in range(count):
            self._calls.popleft()()
        return count

    def _wakes_soon(self) -> bool:
        return self._wakes_at - clock() < _PATIENCE_SECONDS
