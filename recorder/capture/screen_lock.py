"""Noticing that the screen locks during a take, so that the password is never stored."""

import math

from recorder.base.errors import RecorderError
from recorder.base.events import Key, clock
from recorder.capture.camera import Camera

_CHECK_SECONDS = 1.0


class ScreenLock:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._answered = self._lifted = -math.inf
        self.is_locked = self.was_locked = False

    def begin(self) -> None:
        """A take begins."""
        self.was_locked, self._answered = False, -math.inf

    def watch(self, now: float) -> None:
        if self.is_locked or now - self._answered > _CHECK_SECONDS:
            self._ask()

    def hides(self, key: Key) -> bool:
        """Each press is asked about, and one that comes late is judged by its own time. In doubt it is withheld."""
        if key.pressed and key.t > self._answered:
            try:
                self._ask()
            except RecorderError:
                return True
        return self.is_locked or key.t < self._lifted

    def _ask(self) -> None:
        began, was = clock(), self.is_locked
        self.is_locked = self._camera.is_locked()
        self._answered = began  # Only now, since a question that failed speaks for no key.
        self.was_locked |= self.is_locked
        if was and not self.is_locked:
            self._lifted = began
