"""One take: its events, stills and frames on their way into a folder."""

import contextlib
import math
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import get_args

from recorder.base.events import Button, Commit, Event, InputEvent, Key, Modifier, Move, Scroll
from recorder.base.geometry import Area
from recorder.capture.camera import Frame
from recorder.capture.context import ContextReader
from recorder.capture.control_log import ControlLog
from recorder.capture.journal import EVENTS, JOURNAL, LineFile
from recorder.capture.popups import PopupWatcher
from recorder.capture.writers import ClipWriter, StillWriter
from recorder.media.images import size_of
from recorder.media.still_record import StillKind

_PAUSE_SECONDS = 0.4
_TYPING_PAUSE_SECONDS = 1.0
_DRAG_DISTANCE = 2
# A frame waits this long for a late event that would show it to belong to the next take.
_HOLD_BACK_SECONDS = 0.06
_COVER_SECONDS = 0.25
# A rest may turn out to be a hover: a short one if the screen changed, a long one in any case.
_SHORT_REST_SECONDS, _LONG_REST_SECONDS = 0.1, 0.5
_CONTEXT_SECONDS = 30.0


class Moments:
    def __init__(self) -> None:
        # Apart, since what a remapping program took may turn out to be no action.
        self._last_by_taken: dict[bool, Button | Scroll | Key] = {}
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
        last = self._last_by_taken.get(taken := event.route == "taken")
        self._last_by_taken[taken] = event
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


class Take:
    """No method but ``wait`` blocks. Times given to it are on the live clock; it stores seconds since ``origin``."""

    def __init__(self, folder: Path, area: Area, first: Frame, origin: float, quality: int, context: ContextReader):
        self.folder, self.area, self.first, self.origin = folder, area, first, origin
        self._journal, self._events = LineFile(folder / JOURNAL), LineFile(folder / EVENTS)
        self._clip = ClipWriter(folder, self._journal, size_of(first.pixels), origin, quality)
        self._stills = StillWriter(folder, self._journal)
        self._context, self._moments = context, Moments()
        self._popups = PopupWatcher(area, first)
        self._held: deque[Frame] = deque()
        self._rest: tuple[Move, Frame] | None = None
        self._covered = self._changed_at = origin
        self._events_error: Exception | None = None
        self.last: Frame | None = None
        self._unwatched: list[tuple[int, float, float]] = []
        self.was_blind = self.was_resized = False
        self._stills.add("before", 0.0, first)
        self._clip.add(replace(first, t=origin))
        self._controls = context.begin(origin, self._store, ControlLog(folder, area, origin))
        self._controls.see(first)

    def add_input(self, event: InputEvent, screen_before: Frame, *, with_still: bool = True) -> None:
        self._controls.screen_before = screen_before
        self._context.add(event)
        self._popups.feed(event)
        self._rest = (event, screen_before) if isinstance(event, Move) and not event.own else None
        if (kind := self._moments.still_for(event)) and with_still:
            if isinstance(event, Button | Scroll) and screen_before.pointer and not self.was_resized:
                # The event knows better than the last look where the pointer had got to.
                pointer = screen_before.pointer[0], self.area.to_image(event.x, event.y)
                screen_before = replace(screen_before, pointer=pointer)
            self._stills.add(kind, self.seconds(event.t), screen_before)

    def add_pause(self, t: float, screen_before: Frame) -> None:
        self._stills.add("pause", self.seconds(t), screen_before)

    def add_note(self, event: Event) -> None:
        self._context.add(event)

    def add_frame(self, frame: Frame) -> None:
        self._held.append(frame)
        self._controls.see(frame)
        for popup in self._popups.see(frame):
            self.add_note(popup)
        self._changed_at = frame.t if frame.changed else self._changed_at

    def miss_frames(self, count: int, since: float, until: float) -> None:
        """The screen was not looked at in time, and had changed when it was."""
        self._unwatched.append((count, since, until))

    def advance(self, now: float) -> None:
        self._release(now - _HOLD_BACK_SECONDS)
        self._controls.advance(now, self._rest[0] if self._rest else None)
        if now - self._covered > _COVER_SECONDS:
            self._covered = now
            self._clip.cover(now - _HOLD_BACK_SECONDS)
        reacted = self._rest and self._changed_at > self._rest[0].t
        if self._rest and now - self._rest[0].t > (_SHORT_REST_SECONDS if reacted else _LONG_REST_SECONDS):
            self._stills.add("action", max(self.seconds(self._rest[0].t), 0.0), self._rest[1])
            self._context.add_hover(*self._rest)
            self._rest = None

    def end(self, t: float, last: Frame | None) -> None:
        """``last`` becomes the after-still."""
        self._release(t)
        self._held.clear()
        self._unwatched = [  # What follows the end of the take is the next one's.
            (round(count * (t - since) / (until - since)), since, t) if until > t else (count, since, until)
            for count, since, until in self._unwatched
            if since < t
        ]
        self._rest, self.last = None, last
        if last:
            self._stills.add("after", self.seconds(t), last)
        self._clip.end(t)
        self._stills.end()
        self._context_done = self._context.end(t)

    def wait(self) -> None:
        """After ``end``: until everything is in the folder."""
        self._clip.wait()
        self._stills.wait()
        if not self._context_done.wait(_CONTEXT_SECONDS):
            self._events_error = TimeoutError("Writing the events took too long")
        for file in (self._events, self._journal):
            with contextlib.suppress(OSError):  # Only a line that already failed can be left to flush.
                file.close()

    @property
    def error(self) -> Exception | None:
        return self._events_error or self._stills.error or self._clip.error

    @property
    def frames_dropped(self) -> int:
        return sum(count for count, _, _ in self._unwatched) + self._clip.dropped

    @property
    def gaps(self) -> list[tuple[float, float]]:
        """The stretches of the clip, in its seconds, whose frames were dropped."""
        unwatched = [(since, until) for _, since, until in self._unwatched]
        return [(self.seconds(start), self.seconds(end)) for start, end in (*unwatched, *self._clip.gaps)]

    @property
    def stills_skipped(self) -> int:
        return self._stills.skipped

    def seconds(self, t: float) -> float:
        return round(t - self.origin, 4)

    def _release(self, until: float) -> None:
        while self._held and self._held[0].t <= until:
            self._clip.add(self._held.popleft())

    def _store(self, event: Event) -> None:
        times = {"t": self.seconds(event.t)}
        if isinstance(event, Commit):
            times["since"] = self.seconds(event.since)
        try:
            self._events.add(event.model_copy(update=times))
        except (OSError, ValueError) as error:
            self._events_error = error
