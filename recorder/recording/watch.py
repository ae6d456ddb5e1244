"""Watching the screen between takes, for the restore guide. Nothing that it sees reaches the disk."""

import math
from collections.abc import Sequence

from recorder.base.errors import RecorderError
from recorder.base.events import clock
from recorder.base.geometry import Box
from recorder.capture.camera import Camera, Target
from recorder.recording.guide import Expected
from recorder.recording.messages import Guidance

_PERIOD = 0.2
_MOST_HIDDEN = 0.25


class Watch:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._expected: Expected | None = None
        self._aimed_at: Target | None = None
        self._own: Sequence[Box] = []
        self.next_look = math.inf
        self.guidance: Guidance | None = None

    def expect(self, expected: Expected | None) -> None:
        if _identity(expected) != _identity(self._expected):
            self._expected, self._aimed_at, self.guidance = expected, None, None
            self.next_look = clock() if expected else math.inf

    def look(self, target: Target, own: Sequence[Box]) -> None:
        """``own`` are the recorder's windows that a grab would show. If they hide much, the last answer stands."""
        if self._expected is None or clock() < self.next_look:
            return
        self.next_look = clock() + _PERIOD
        if own != self._own:  # What a window has just uncovered is drawn again by the next look.
            self._own, self._aimed_at = own, None
            return
        try:
            fresh = self._aimed_at != target or self._camera.monitors_changed()
            frame = self._camera.aim(target) if fresh else self._camera.look()
            self._aimed_at = target
            area = self._camera.area
            hidden = [part for box in own if (part := area.box_in_image(box))]
            if frame and sum(box.width * box.height for box in hidden) < _MOST_HIDDEN * math.prod(area.size):
                state = self._expected.compare(frame, hidden)
                self.guidance = Guidance(
                    attempt=state.compared_with,
                    still=self._expected.side,
                    area=area,
                    result=state.result,
                    boxes=state.boxes,
                )
        except RecorderError:  # The guide only advises: a locked screen or a damaged still silences it.
            self._aimed_at = self.guidance = None


def _identity(expected: Expected | None) -> object:
    return expected and (expected.attempt.id, expected.still, expected.ignore)
