"""The restore guide: which screen a take should start from, and whether the live screen shows it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from recorder.base.errors import RecorderError
from recorder.base.events import clock
from recorder.base.geometry import Box, Point, status_bar
from recorder.capture.camera import Camera, Frame, RecordingTarget
from recorder.media.images import Pixels
from recorder.media.states.comparison import ScreenComparison, compare_screens
from recorder.media.states.self_changes import SelfChanges
from recorder.media.still_record import Still
from recorder.recording.plan_cursor import PlanCursor, TakePurpose
from recorder.recording.protocol import Guidance
from recorder.store.attempt import StartState
from recorder.store.notes import TaskNote
from recorder.store.stored import StoredAttempt

_MOST_BOXES = 30
_MARGIN = 6
# Looks are further apart once nothing new has happened for a while, but still close enough to see a caret blink.
_PERIOD, _RESTING_PERIOD, _RESTING_AFTER = 0.2, 0.48, 2.0
# What changes this soon after input is the application's answer to it.
_ANSWER_SECONDS = 0.5
_MONITORS_SECONDS = 2.0
_MOST_HIDDEN = 0.25


@dataclass(frozen=True)
class ExpectedScreen:
    attempt: StoredAttempt
    still: Still
    ignore: tuple[Box, ...] = ()
    learnt: SelfChanges | None = None

    @cached_property
    def pixels(self) -> Pixels:
        return self.attempt.pixels(self.still, pointer=False)

    @property
    def picture(self) -> Path:
        return self.attempt.path(self.still.file)

    def compare(self, frame: Frame, hidden: Sequence[Box] = ()) -> StartState:
        boxes, traces = map(_largest, self._comparison(frame, hidden))
        result: Literal["matches", "differs"] = "differs" if boxes else "matches"
        return StartState(result=result, compared_with=self.attempt.id, boxes=boxes, traces=traces)

    def _comparison(self, frame: Frame, hidden: Sequence[Box]) -> ScreenComparison:
        then, now, area = self.still.pointer, frame.pointer, self.attempt.record.area
        bars = [status_bar(area.size[0], area.scale)] if self.attempt.record.habits.on_phone else []
        return compare_screens(
            self.pixels,
            frame.pixels,
            ignore=[*self.ignore, *hidden, *bars],
            pointers=(then.position if then else None, now[1] if now else None),
            scale=area.scale,
            learnt=self.learnt,
        )


def _largest(boxes: Sequence[Box]) -> tuple[Box, ...]:
    return tuple(sorted(boxes, key=lambda box: -box.width * box.height)[:_MOST_BOXES])


def ignored_areas(notes: list[TaskNote]) -> tuple[Box, ...]:
    return next((note.ignored_areas for note in reversed(notes) if note.ignored_areas is not None), ())


def ignoring(notes: list[TaskNote], boxes: Sequence[Box], author: str) -> TaskNote:
    """The note that has these areas ignored too. The margin is for a figure or a word that comes out wider."""
    return TaskNote(author=author, ignored_areas=(*ignored_areas(notes), *(box.grown(_MARGIN) for box in boxes)))


def expected_start(
    cursor: PlanCursor, purpose: TakePurpose, learnt: SelfChanges | None = None
) -> ExpectedScreen | None:
    """None where nothing can have disturbed the state, or nothing recorded shows it."""
    if purpose.follows_on:
        return None
    step, candidates = purpose.step, []
    if purpose.is_recovery:
        if failed := cursor.parent_of(purpose):
            candidates.append((failed, failed.record.after))
    else:
        if reference := cursor.reference(step):
            candidates.append((reference, reference.record.before))
        if step.index and (previous := cursor.reference(cursor.steps[step.index - 1])):
            candidates.append((previous, previous.record.after))
        candidates += [(tried, tried.record.before) for tried in cursor.attempts(step)[:1]]
    ignore = ignored_areas(cursor.notes)
    return next((ExpectedScreen(attempt, still, ignore, learnt) for attempt, still in candidates if still), None)


class RestoreGuide:
    """Compares the live screen with the expected one, and learns meanwhile what changes by itself."""

    def __init__(self, camera: Camera, learnt: SelfChanges | None = None) -> None:
        self._camera, self._learnt = camera, learnt or SelfChanges()
        self._expected: ExpectedScreen | None = None
        self._aimed_at: RecordingTarget | None = None
        self._own: Sequence[Box] = []
        self._seen: Frame | None = None
        self._answered_at = self._monitors_due = self._rests_at = 0.0
        self.next_look = math.inf
        self.guidance: Guidance | None = None

    def expect(self, expected: ExpectedScreen | None) -> None:
        if _identity(expected) != _identity(self._expected):
            self._expected = expected and replace(expected, learnt=self._learnt)
            self._aimed_at = self.guidance = None
            self.next_look = clock() if expected else math.inf

    def acted(self) -> None:
        """There was input, so what changes next does not change by itself."""
        self._answered_at = clock() + _ANSWER_SECONDS

    def look(self, target: RecordingTarget, own: Sequence[Box]) -> None:
        """``own`` are the recorder's windows that a grab would show. If they hide much, the last answer stands."""
        if self._expected is None or clock() < self.next_look:
            return
        self.next_look = clock() + (_PERIOD if clock() < self._rests_at else _RESTING_PERIOD)
        if own != self._own:  # What a window has just uncovered is drawn again by the next look.
            self._own, self._aimed_at = own, None
            return
        try:
            if not self._watch(target):
                return
            self._rests_at = clock() + _RESTING_AFTER
            area = self._camera.area
            hidden = [part for box in own if (part := area.box_in_image(box))]
            if sum(box.width * box.height for box in hidden) < _MOST_HIDDEN * math.prod(area.size):
                state = self._expected.compare(self._camera.latest, hidden)
                self.guidance = Guidance(
                    attempt=state.compared_with,
                    picture=self._expected.picture,
                    area=area,
                    result=state.result,
                    boxes=state.boxes,
                    traces=state.traces,
                )
        except RecorderError:  # The guide only advises: a locked screen or a damaged still silences it.
            self._aimed_at = self.guidance = None

    def _watch(self, target: RecordingTarget) -> bool:
        """Look, and say whether the answer may have changed. A blink or a clock's tick needs no comparison."""
        camera, seen, now = self._camera, self._seen, clock()
        if self._aimed_at != target or self._monitors_changed(now):
            camera.aim(target)
            self._aimed_at, seen = target, None
        elif camera.latest is not seen:  # Someone else has used the camera.
            seen = None
        else:
            camera.look()
        frame = self._seen = camera.latest
        if seen and _place(frame) != _place(seen):
            self.acted()
        if seen is None or now < self._answered_at:
            self._learnt.acted()
        if now < self._answered_at:
            return frame is not seen
        return self._learnt.observe(frame.pixels, now, frame.changed)

    def _monitors_changed(self, now: float) -> bool:
        """Asking costs more than a look does."""
        if now < self._monitors_due:
            return False
        self._monitors_due = now + _MONITORS_SECONDS
        return self._camera.monitors_changed()


def _place(frame: Frame) -> Point | None:
    return frame.pointer[1] if frame.pointer else None


def _identity(expected: ExpectedScreen | None) -> object:
    return expected and (expected.attempt.id, expected.still, expected.ignore)
