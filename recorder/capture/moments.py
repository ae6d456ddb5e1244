"""Which events get a still. Actions are known only afterwards, so this names every event that may begin one."""

import math
from typing import get_args

from recorder.base.events import Button, InputEvent, Key, Modifier, Move, Scroll
from recorder.media.stills import StillKind

_PAUSE_SECONDS = 0.4
_TYPING_PAUSE_SECONDS = 1.0
_DRAG_DISTANCE = 2


class Moments:
    def __init__(self) -> None:
        self._last: Button | Scroll | Key | None = None
        self._pressed_at: dict[str, tuple[float, float]] = {}
        self._dragged: set[str] = set()

    def still_for(self, event: InputEvent) -> StillKind | None:
        if isinstance(event, Move):
            self._note_travel(event)
            return None
        if isinstance(event, Button) and not event.pressed:
            self._note_travel(event)
            self._pressed_at.pop(event.button, None)
            return "release" if event.button in self._dragged else None
        if isinstance(event, Key) and (not event.pressed or event.name in ("shift", "altgr", "capslock")):
            return None
        if isinstance(event, Button):
            self._pressed_at[event.button] = event.x, event.y
            self._dragged.discard(event.button)
        last, self._last = self._last, event
        return None if last and _continues(last, event) else "action"

    def _note_travel(self, event: Move | Button) -> None:
        for button, place in self._pressed_at.items():
            if math.dist(place, (event.x, event.y)) > _DRAG_DISTANCE:
                self._dragged.add(button)


def _continues(last: Button | Scroll | Key, event: Button | Scroll | Key) -> bool:
    pause = event.t - last.t
    if isinstance(last, Scroll) and isinstance(event, Scroll):
        same_way = last.dx * event.dx + last.dy * event.dy > 0
        return same_way and pause < _PAUSE_SECONDS and last.modifiers == event.modifiers
    if isinstance(last, Key) and isinstance(event, Key):
        if (last.text or last.dead) and (event.text or event.dead):
            return pause < _TYPING_PAUSE_SECONDS and last.input_method == event.input_method
        repeated = last.code == event.code and (last.modifiers == event.modifiers or event.name in get_args(Modifier))
        return repeated and pause < _PAUSE_SECONDS
    return False
