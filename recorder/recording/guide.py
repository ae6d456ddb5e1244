"""The restore guide: which screen a take should start from, and whether a picture shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from recorder.base.geometry import Box
from recorder.capture.camera import Frame
from recorder.media.comparison import state_differences
from recorder.media.images import Pixels
from recorder.media.stills import Still
from recorder.recording.course import Assignment, Course
from recorder.store.attempt import RECOVERY, StartState
from recorder.store.notes import TaskNote
from recorder.store.stored import StoredAttempt

_MOST_BOXES = 30


@dataclass(frozen=True)
class Expected:
    attempt: StoredAttempt
    still: Still
    ignore: tuple[Box, ...] = ()

    @cached_property
    def pixels(self) -> Pixels:
        return self.attempt.pixels(self.still, pointer=False)

    @property
    def side(self) -> Literal["before", "after"]:
        return "after" if self.still.kind == "after" else "before"

    def differences(self, frame: Frame, hidden: Sequence[Box] = ()) -> list[Box]:
        pointers = [self.still.pointer.position] if self.still.pointer else []
        pointers += [frame.pointer[1]] if frame.pointer else []
        scale = self.attempt.record.area.scale
        ignore = [*self.ignore, *hidden]
        return state_differences(self.pixels, frame.pixels, ignore=ignore, pointers=pointers, scale=scale)

    def compare(self, frame: Frame, hidden: Sequence[Box] = ()) -> StartState:
        boxes = sorted(self.differences(frame, hidden), key=lambda box: -box.width * box.height)[:_MOST_BOXES]
        return StartState(result="differs" if boxes else "matches", compared_with=self.attempt.id, boxes=tuple(boxes))


def ignored_areas(notes: list[TaskNote]) -> tuple[Box, ...]:
    return next((note.ignored_areas for note in reversed(notes) if note.ignored_areas is not None), ())


def expected_start(course: Course, assignment: Assignment) -> Expected | None:
    """None where nothing can have disturbed the state, or nothing recorded shows it."""
    if assignment.follows_on:
        return None
    step, candidates = assignment.step, []
    if assignment.variant and assignment.variant.kind == RECOVERY:
        if failed := course.parent_of(assignment):
            candidates.append((failed, failed.record.after))
    else:
        if reference := course.reference(step):
            candidates.append((reference, reference.record.before))
        if step.index and (previous := course.reference(course.steps[step.index - 1])):
            candidates.append((previous, previous.record.after))
        candidates += [(tried, tried.record.before) for tried in course.attempts(step)[:1]]
    ignore = ignored_areas(course.notes)
    return next((Expected(attempt, still, ignore) for attempt, still in candidates if still), None)
