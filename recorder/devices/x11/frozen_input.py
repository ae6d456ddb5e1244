"""The modifiers of input that waits behind a grab, which RECORD reports with a state of zero.

A window manager freezes the pointer at a click, or the keyboard at a shortcut, until it has decided whose that is.
The server works out an event's state only when it is let through, and does not report it a second time.
"""

from functools import reduce
from operator import or_

from recorder.base.geometry import Point
from recorder.devices.x11.keymap import Keymap


class KeyboardState:
    """Follows the state from event to event. A freeze begins with an event whose state is true."""

    def __init__(self, keymap: Keymap) -> None:
        self._keymap = keymap
        self._held: dict[int, int] = {}
        """The bits that each key sets while it is down."""
        self._locks_and_layout = 0
        self._pointer: Point = (0, 0)

    def of_key(self, code: int, pressed: bool, place: Point, reported: int) -> int:
        # A frozen key lacks the pointer's place too, which tells it from one that has no modifier.
        if reported or place != (0, 0) or self._pointer == (0, 0):
            self._pointer = place
            self._believe(reported)
        state = self._locks_and_layout | self._held_bits()
        if not pressed:
            self._held.pop(code, None)
        elif bits := self._keymap.modifiers_set_by(code, state):
            self._held[code] = bits
        return state

    def of_pointer(self, place: Point, reported: int) -> int:
        """Nothing tells a frozen event from a plain one, so only the keys that were seen to go down count."""
        self._pointer = place
        if reported:
            self._believe(reported)
        return reported or self._held_bits()

    def _believe(self, state: int) -> None:
        self._held = {code: bits & state for code, bits in self._held.items() if bits & state}
        self._locks_and_layout = state & ~self._held_bits()

    def _held_bits(self) -> int:
        return reduce(or_, self._held.values(), 0)
