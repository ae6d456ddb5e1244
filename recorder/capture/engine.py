"""The warm capture engine: one take at a time, from its before-still to its settled after-still.

It runs on one thread, which hands it input in order and calls ``tick``. So what belongs to which take is decided by
the events' own times, and never by a race.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from recorder.base.errors import RecorderError, explain
from recorder.base.events import InputEvent, Key, Move, ScreenChange, begins_input, clock
from recorder.base.geometry import Box, Point
from recorder.base.settings import CaptureSettings
from recorder.capture.camera import Camera, Frame, RecordingTarget, refuse_black
from recorder.capture.context import ContextReader
from recorder.capture.late_change import LateChange, LateWatch
from recorder.capture.screen_lock import ScreenLock
from recorder.capture.settling import Settling, Spinners, is_hover_effect, is_news
from recorder.capture.take import Take
from recorder.capture.vigil import FRESH_SECONDS, STOOD_STILL_SECONDS, Unwatched, Vigil
from recorder.devices.protocols import Device
from recorder.media.changes import changed_regions
from recorder.media.states.self_changes import SelfChanges

_MONITOR_CHECK_SECONDS = 1.0
_EFFECT_SECONDS = 0.2
_JUST_BEFORE = 0.001
_REST_SECONDS = 1.0

TakeEnding = Literal["settled", "next-input", "time-out", "cut-off"]


@dataclass(frozen=True)
class Ended:
    take: Take
    ending: TakeEnding
    stopped_at: float
    """Seconds of the clip at which the person ended it."""
    problem: RecorderError | None = None
    t: float = 0.0
    unwatched: Unwatched = Unwatched()  # noqa: RUF009  (frozen)
    was_locked: bool = False
    moving: tuple[Box, ...] = ()


@dataclass(frozen=True)
class _Handover:
    """Where a take ended, for the next one to go on from without a gap."""

    t: float
    frame: Frame
    moves: list[Move]


class Engine:
    def __init__(self, device: Device, settings: CaptureSettings, on_ended: Callable[[Ended], None]) -> None:
        """``on_ended`` may call ``prepare`` and ``begin``, to chain the next take."""
        self._settings, self._on_ended = settings, on_ended
        self.camera = Camera(device)
        self.camera.warm_up()
        self._context = ContextReader(device)
        self.finds_passwords = self._context.finds_passwords
        self._settling = Settling(settings)
        self.learnt = SelfChanges()
        """What the application changes by itself."""
        self._spinners, self._moving = Spinners(self.learnt), dict[Box, None]()
        self._vigil, self._lock = Vigil(1 / settings.fps), ScreenLock(self.camera)
        self._late: LateWatch | None = None
        self._target = RecordingTarget()
        self._handover: _Handover | None = None
        self._moves_after_stop: list[Move] = []
        self._rested_at: Point | None = None
        self._looked = self._monitors_checked = self._touched = self._beat = self.next_look = 0.0
        self.take: Take | None = None

    @property
    def settling(self) -> bool:
        return self.take is not None and self._settling.stopped_at is not None

    @property
    def watching(self) -> bool:
        """Whether ``look`` is wanted: for a take, or for the last one's late result."""
        return self.take is not None or self._late is not None

    @property
    def has_lapsed(self) -> bool:
        """Whether the recorder has stood still in a take, and has not looked since."""
        return self.take is not None and self._vigil.has_lapsed(clock())

    @property
    def is_catching_up(self) -> bool:
        """Whether input from such a gap may still be on its way."""
        return self.take is not None and self._vigil.is_catching_up

    @property
    def moving(self) -> tuple[Box, ...]:
        """Spinners and the like that have been passed over in this take."""
        return tuple(self._moving)

    def prepare(self, target: RecordingTarget) -> None:
        """Take the before-still. It is apart from ``begin`` so that nothing, not even making a folder, comes first."""
        self._target = target
        if self._handover is None:
            frame = self.camera.aim(target)
            self._vigil.begin(frame.t)
            refuse_black(frame)
            self._handover = _Handover(frame.t, frame, [])

    def begin(self, folder: Path) -> Take:
        start, self._handover = self._handover, None
        assert start is not None
        self.take = take = Take(folder, self.camera.area, start.frame, start.t, self._settings.quality, self._context)
        self._settling = Settling(self._settings)
        self._moving.clear()
        self._lock.begin()
        self._looked, now = start.t, clock()
        if now - start.t > FRESH_SECONDS:  # It begins in a gap.
            self._count_missed(take, now, now)
        self._looked = self._monitors_checked = self._beat = self.next_look = now
        if start.frame.pointer and not start.moves:  # Where the pointer began tells a hover from a tremor.
            x, y = take.area.to_desktop(*start.frame.pointer[1])
            take.add_note(Move(t=start.t, x=x, y=y))
        for move in start.moves:
            self.feed(move)
        for frame in self.camera.since(start.frame):
            self._accept(take, frame, self.camera.before(frame.t - 1e-9))
        return take

    def unprepare(self) -> None:
        self._handover = None

    def stop(self, t: float) -> None:
        """End the take once the screen has settled."""
        self._settling.stopped_at = t
        pointer = self.camera.latest.pointer
        self._rested_at = pointer[1] if pointer else None

    def claim_input_until(self, t: float) -> None:
        """Before an order stops the take, since the order may have overtaken input."""
        if not self.settling:
            self._settling.claimed_until = t

    def is_claimed(self, event: InputEvent) -> bool:
        return self.settling and event.t < self._settling.claimed_until

    def make_way_for(self, event: InputEvent) -> None:
        """Before ``feed``: input that could act must not reach a settling take's after-still."""
        while self.settling and begins_input(event):
            t = event.t - _JUST_BEFORE
            settled = self._settling.settled(min(t, self.camera.seen_until))
            self._end("settled" if settled else "next-input", t, self._picture_for(t))

    def feed(self, event: InputEvent) -> None:
        self._spinners.acted(event.t)
        if not isinstance(event, Key):
            self._touched = event.t
        if self._late and isinstance(event, Move):
            self._late.moved(event)
        elif begins_input(event):
            self.end_late_watch(event.t)
        if self.take is None:
            return
        if self.settling and isinstance(event, Move) and not self.is_claimed(event):
            self._moves_after_stop.append(event)
            return
        if isinstance(event, Key) and self._lock.hides(event):
            event = event.model_copy(update={"secret": True})
        # A phone's latest picture may be from before the last input had its effect, and is then no still of this one.
        is_current = self.camera.seen_until > self._settling.last_input + _EFFECT_SECONDS
        self.take.add_input(event, self._picture_for(event.t), with_still=is_current)
        if not (isinstance(event, Move) and event.own):
            self._settling.last_input = event.t

    def look(self) -> None:
        """Grab, if a frame is due. Feed the input that has arrived meanwhile, then call ``decide``."""
        take, now = self.take, clock()
        if not self.watching or now < self.next_look:
            return
        period, previous = 1 / self._settings.fps, self.camera.latest
        lapsed = self._vigil.has_lapsed(now)
        try:
            self._lock.watch(now)
            frame = self._next_frame(take, now, afresh=lapsed)
        except RecorderError:
            # A mode switch or a system prompt hides the screen for a while; the input goes on being recorded.
            frame, self._settling.last_change, self._monitors_checked = None, now, 0.0
            self.end_late_watch()
            if take:
                take.was_blind = True
        ended = clock()
        self._vigil.looked(now, ended)
        if take and (lapsed or (frame and frame.changed)):
            self._count_missed(take, now, frame.t if frame else ended)
        if self._lock.is_locked or ended - self._looked > period + STOOD_STILL_SECONDS:
            self.end_late_watch()  # What shows now may be the answer to input that was never seen.
        self._looked = now
        self._beat = max(self._beat + period, ended - period)  # A look that ran late is made up for, once.
        # On a machine too slow for the rate, rest between grabs, so that input and the application get their turn.
        self.next_look = max(self._beat, ended + period / 8)
        self._spinners.watch(self.camera.latest, now, is_new=frame is not None)
        if take and frame:
            self._accept(take, frame, previous)

    def decide(self) -> None:
        if self._late and not self._late.goes_on(self.camera.latest, clock(), self._spinners):
            self.end_late_watch()
        if self.take is None:
            return
        if error := self.take.error:
            self.cut_off(explain(error))
            return
        if self._vigil.is_catching_up:
            return
        now = clock()
        self.take.advance(now)
        looked = min(self._looked, self.camera.seen_until)
        if self.settling and looked > (self._settling.stopped_at or 0):
            if self._settling.settled(looked) and not self._vigil.has_lapsed(now):
                self._end("settled", now, self.camera.latest)
            elif self._settling.timed_out(looked):
                self._end("time-out", now, self.camera.latest)

    def cut_off(self, problem: RecorderError | None = None) -> None:
        """End the take now, with no after-still."""
        self._end("cut-off", clock(), None, problem)

    def watch_late(self, ended: Ended, on_change: Callable[[LateChange], None]) -> None:
        """From ``on_ended``: go on looking, in case the result is yet to come."""
        until = self._settling.last_input + self._settings.late_change_ms / 1000
        if ended.ending == "settled" and ended.take.last and until > ended.t and not ended.take.was_resized:
            self._late = LateWatch(ended.take.last, until, ended.take.area, self._settings, on_change)

    def end_late_watch(self, t: float | None = None, *, discard: bool = False) -> None:
        """Nothing that shows from ``t`` on is the last take's result."""
        late, self._late = self._late, None
        if late and not discard:
            t = clock() if t is None else t - _JUST_BEFORE
            late.end(t, self.camera.before(t), self._spinners)

    def close(self) -> None:
        self._context.close()
        self.camera.close()

    def _picture_for(self, t: float) -> Frame:
        frame = self.camera.before(t)
        self._vigil.shown_by(t, frame.t)
        return frame

    def _count_missed(self, take: Take, now: float, until: float) -> None:
        if (missed := math.floor((now - self._looked) * self._settings.fps) - 1) > 0:
            take.miss_frames(missed, self._looked, until)

    def _next_frame(self, take: Take | None, now: float, *, afresh: bool) -> Frame | None:
        afresh |= self.settling and self._settling.settled(now)
        if afresh or now - self._monitors_checked > _MONITOR_CHECK_SECONDS:
            self._monitors_checked = now
            if self.camera.monitors_changed():
                self.end_late_watch()
                frame = self.camera.aim(self._target)
                if take:
                    take.was_resized |= self.camera.area != take.area
                return frame
        return self.camera.look(force=afresh, pointer_at_rest=now - self._touched > _REST_SECONDS)

    def _accept(self, take: Take, frame: Frame, previous: Frame) -> None:
        if frame.changed:
            moving = [*filter(frame.changed.overlap, self._spinners.areas(take.first.pixels, frame.pixels))]
            self._moving.update(dict.fromkeys(moving))
            if is_news(previous.pixels, frame.pixels, frame.changed, moving, take.area.scale):
                if self._moves_after_stop and self._is_hover_effect(take, frame, previous, moving):
                    self._end("next-input", previous.t, previous)
                    return
                self._settling.last_change = frame.t
                take.add_note(ScreenChange(t=frame.t, box=frame.changed))
        take.add_frame(frame)

    def _is_hover_effect(self, take: Take, frame: Frame, previous: Frame, moving: list[Box]) -> bool:
        travelled = [take.area.to_image(move.x, move.y) for move in self._moves_after_stop if not move.own]
        changes = changed_regions(previous.pixels, frame.pixels, ignore=moving)
        return is_hover_effect(changes, self._rested_at, travelled, take.area.scale)

    def _end(self, ending: TakeEnding, t: float, last: Frame | None, problem: RecorderError | None = None) -> None:
        take, self.take = self.take, None
        if take is None:
            return
        stopped_at = self._settling.stopped_at
        t = max(t, take.origin + _JUST_BEFORE, last.t if last else t)
        if self._vigil.has_lapsed(t):
            self._count_missed(take, t, t)
        take.end(t, last)
        moves, self._moves_after_stop = self._moves_after_stop, []
        self._handover = _Handover(t, last, moves) if last else None
        stopped, unwatched = take.seconds(t if stopped_at is None else stopped_at), self._vigil.close(take.origin, t)
        self._on_ended(Ended(take, ending, stopped, problem, t, unwatched, self._lock.was_locked, self.moving))
        self._handover = None
