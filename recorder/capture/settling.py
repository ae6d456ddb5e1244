"""When a screen has stopped answering the last input, and which changes are no answer to it."""

import math

from recorder.base.geometry import Box, Point
from recorder.base.settings import CaptureSettings
from recorder.capture.camera import Frame
from recorder.media.changes import changed_regions, is_caret
from recorder.media.images import Pixels
from recorder.media.states.self_changes import SelfChanges, may_move_by_itself

_HOVER_HEIGHT = 120
_JITTER = 8
# What changes this soon after input is the application's answer to it.
_ANSWER_SECONDS = 0.5
_WATCH_SECONDS = 0.08


class Settling:
    def __init__(self, settings: CaptureSettings) -> None:
        self._settings = settings
        self.last_input = self.last_change = -math.inf
        self.stopped_at: float | None = None
        """When the person asked to end the take."""
        self.claimed_until = -math.inf
        """Earlier input is this take's, even if it is heard after the order to stop."""

    def settled(self, now: float) -> bool:
        quiet_input = now - self.last_input >= self._settings.settle_input_ms / 1000
        return quiet_input and now - self.last_change >= self._settings.settle_change_ms / 1000

    def timed_out(self, now: float) -> bool:
        return self.stopped_at is not None and now - self.stopped_at >= self._settings.settle_timeout_ms / 1000


class Spinners:
    """Learns during takes what never stops moving.

    Only what the before-still shows too is passed over. A spinner that the step set off is on its way to a result.
    """

    def __init__(self, learnt_between_takes: SelfChanges) -> None:
        self._known = SelfChanges(), learnt_between_takes
        self._next_watch = -math.inf
        self._changed: Box | None = None

    def acted(self, t: float) -> None:
        self._known[0].acted()
        self._next_watch, self._changed = t + _ANSWER_SECONDS, None

    def watch(self, latest: Frame, now: float, *, is_new: bool) -> None:
        if is_new and latest.changed:
            if not all(map(may_move_by_itself, latest.parts or [latest.changed])):
                self.acted(now - _ANSWER_SECONDS + _WATCH_SECONDS)
                return
            self._changed = latest.changed.union(self._changed or latest.changed)
        if now >= self._next_watch:
            self._known[0].observe(latest.pixels, now, self._changed)
            self._next_watch, self._changed = now + _WATCH_SECONDS, None

    def areas(self, before: Pixels, seen: Pixels) -> list[Box]:
        return [area for known in self._known for area in known.areas(before, seen)]


def is_news(before: Pixels, after: Pixels, changed: Box, moving: list[Box], scale: float) -> bool:
    """Whether anything within a box has changed, other than a caret and what moves by itself."""
    if is_caret(changed, scale):
        return False
    if not any(map(changed.overlap, moving)):
        return True
    ignore = [area._replace(left=area.left - changed.left, top=area.top - changed.top) for area in moving]
    rest = changed_regions(before[changed.slices], after[changed.slices], ignore=ignore)
    return len(rest) > 1 or not all(is_caret(box, scale) for box in rest)


def is_hover_effect(changes: list[Box], rested_at: Point | None, travelled: list[Point], scale: float) -> bool:
    """Whether something small lit up under a pointer that has moved on.

    A hand on the mouse never keeps still, so a move alone must not cut a step short; one that has an effect must.
    """
    away = [point for point in travelled if rested_at is None or math.dist(point, rested_at) > _JITTER * scale]
    small = [box for box in changes if box.height <= _HOVER_HEIGHT * scale]
    return any(box.grown(_JITTER).contains(*point) for box in small for point in away)


def left_by_pointer(changes: list[Box], rested_at: Point | None, travelled: list[Point], scale: float) -> list[Box]:
    """The small ones where the pointer was and no longer is: a button that stops glowing."""
    small = [box for box in changes if box.height <= _HOVER_HEIGHT * scale]
    if rested_at is None or not travelled:
        return []
    return [box for box in small if box.grown(_JITTER).contains(*rested_at) and not box.contains(*travelled[-1])]
