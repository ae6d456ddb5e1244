"""Deciding when the screen has finished reacting."""

import math

from recorder.base.geometry import Box, Point
from recorder.base.settings import CaptureSettings

_HOVER_HEIGHT = 120
_JITTER = 8


class Settling:
    def __init__(self, settings: CaptureSettings) -> None:
        self._settings = settings
        self.last_input = self.last_change = -math.inf
        self.stopped_at: float | None = None
        """When the person asked to end the take."""

    def settled(self, now: float) -> bool:
        quiet_input = now - self.last_input >= self._settings.settle_input_ms / 1000
        return quiet_input and now - self.last_change >= self._settings.settle_change_ms / 1000

    def timed_out(self, now: float) -> bool:
        return self.stopped_at is not None and now - self.stopped_at >= self._settings.settle_timeout_ms / 1000


def is_hover_effect(changes: list[Box], rested_at: Point | None, travelled: list[Point], scale: float) -> bool:
    """Whether something small lit up under a pointer that has moved on.

    A hand on the mouse never keeps still, so a move alone must not cut a step short; one that has an effect must.
    """
    away = [point for point in travelled if rested_at is None or math.dist(point, rested_at) > _JITTER * scale]
    small = [box for box in changes if box.height <= _HOVER_HEIGHT * scale]
    return any(box.grown(_JITTER).contains(*point) for box in small for point in away)
