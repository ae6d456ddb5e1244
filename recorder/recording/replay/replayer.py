"""Repeating references' actions, each only once the screen shows what it showed to the person."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recorder.base.errors import RecorderError
from recorder.base.events import ScreenChange
from recorder.base.geometry import Box
from recorder.base.messages import Message
from recorder.capture.camera import Camera
from recorder.media.still_record import Still
from recorder.plan.model import PlacedStep
from recorder.recording.loop.guards import Confinement
from recorder.recording.loop.performer import Performer
from recorder.recording.loop.step_loop import StepLoop
from recorder.recording.replay.hand import Hand
from recorder.recording.replay.manner import Manner, manners_of
from recorder.recording.replay.waiting import Waiter
from recorder.recording.restore.guide import ExpectedScreen, ignored_areas
from recorder.store.attempt import StartState
from recorder.store.stored import StoredAttempt

# Nobody watches a replay, so it hurries; a careful one keeps the person's pace.
_BRISK = 0.3
_BRISK_CALM, _CAREFUL_CALM = 0.1, 0.4
RESTLESS_SECONDS = 1.5
"""How long calm is waited for on a screen that never settled for the person either."""
_UNCHECKED = ("move to", "mouse up", "keyup", "wait")


class Stop(NamedTuple):
    """Where a replay found another screen than it expected."""

    attempt: int
    action: int | None
    """None at the step's start."""
    expected: ExpectedScreen
    state: StartState


class ScreenDiffersError(RecorderError):
    def __init__(self, stop: Stop) -> None:
        number, text = stop.expected.attempt.record.step.index + 1, stop.expected.attempt.instructions.step
        what = Message("Stopped: step {}, “{}”, was recorded from a different screen.", number, text)
        super().__init__(what, fix=Message("Put that right by hand, then replay again."))
        self.stop = stop


def objection_to_replaying(step: PlacedStep, attempt: StoredAttempt) -> str:
    """``step`` is as the plan has it now."""
    if step.irreversible:
        return Message("Step {} is marked irreversible, so it is never replayed or varied.", step.index + 1)
    if any(action.action_type == "write" and action.value is None for action in attempt.actions):
        return Message("Step {} typed text that is not known, so it cannot be replayed.", step.index + 1)
    if any(action.fingers for action in attempt.actions):
        return Message("Step {} used several fingers, so it cannot be replayed.", step.index + 1)
    if any(action.outside for action in attempt.actions):
        return Message("Step {} acted outside the recorded area, so it cannot be replayed.", step.index + 1)
    return ""


def is_restless(attempt: StoredAttempt) -> bool:
    return any(flag.code == "unsettled" for flag in attempt.record.flags)


def drawn_late(attempt: StoredAttempt) -> tuple[Box, ...]:
    """What was drawn only after the before-still. It is checked against the first action's still instead."""
    record, first = attempt.record, next(iter(attempt.actions), None)
    if all(flag.code != "change-without-input" for flag in record.flags):
        return ()
    if first is None or first.action_type in _UNCHECKED or record.still_before(first) is None:
        return ()
    return tuple(each.box for each in attempt.events() if isinstance(each, ScreenChange) and each.t < first.start)


class Replayer:
    """It lives on the performer's thread, with a camera of its own."""

    def __init__(self, loop: StepLoop, camera: Camera, performer: Performer, *, careful: bool = False) -> None:
        application, self._learnt, self._ignore = loop.application, loop.learnt, ignored_areas(loop.cursor.notes)
        self._confinement = Confinement(loop.device, application, loop.process_at) if application else None
        self._pace, self._calm = (1.0, _CAREFUL_CALM) if careful else (_BRISK, _BRISK_CALM)
        self._reaction, self._restless = 0.0, False
        self._traces: Sequence[Box] = ()
        """At the step's start. Under an open list a highlight may stay, though the pointer has left."""
        self.camera = camera
        self.hand = Hand(performer, camera.area, loop.device.habits(), self._confinement)
        self.waiter = Waiter(
            camera, performer.pause, loop.learnt, application, loop.settings.variants.replay_patience_s
        )

    def screen(self, attempt: StoredAttempt, still: Still | None) -> ExpectedScreen:
        if still is None:
            what = Message("Step {} has no still to check the screen against.", attempt.record.step.index + 1)
            raise RecorderError(what, fix="Record it again, or restore by hand.")
        return ExpectedScreen(attempt, still, self._ignore, self._learnt)

    def replay(self, attempts: Sequence[StoredAttempt], first: int = 0, past: Stop | None = None) -> None:
        """Raises ScreenDiffersError. ``past`` goes on from an earlier stop, without the check that failed there."""
        for number in range(past.attempt if past else first, len(attempts)):
            attempt, resumed = attempts[number], past if past and past.attempt == number else None
            if resumed is None:
                self.arrive(self.screen(attempt, attempt.record.before), number, drawn_late(attempt))
            self._repeat(attempt, number, resumed)

    def arrive(
        self, expected: ExpectedScreen, number: int, unsure: Sequence[Box] = (), *, exactly: bool = False
    ) -> None:
        """At a step's start. The pointer goes where it was, since what lies under it may be lit up."""
        self.calm_down()
        if pointer := expected.still.pointer:
            self.hand.jump(pointer.position)
        hurry = Manner(in_motion=tuple(unsure)) if unsure else None
        self._traces = self._check(expected, number, None, hurry, exactly).traces
        if number == 0:  # A program that has just started looks ready a moment before it is.
            self.waiter.until_calm(_CAREFUL_CALM, RESTLESS_SECONDS)

    def calm_down(self) -> None:
        self.waiter.until_calm(self._calm, RESTLESS_SECONDS if self._restless else None)

    def _repeat(self, attempt: StoredAttempt, number: int, past: Stop | None) -> None:
        (manners, last_reaction), self._restless = manners_of(attempt), is_restless(attempt)
        first = past.action or 0 if past else 0
        for index, (action, manner) in list(enumerate(zip(attempt.actions, manners, strict=True)))[first:]:
            if index:
                self.calm_down()
            self.hand.approach(action, manner, self._pace)
            self._reaction, still = manner.reaction, attempt.record.still_before(action)
            # A corrected action has no still of its own. Only a launcher keeps an unchecked click in the application.
            checkable = still or (index and action.position and not self._confinement)
            if checkable and action.action_type not in _UNCHECKED and not (past and index == first):
                hurry = replace(manner, in_motion=(*manner.in_motion, *self._traces))
                self._check(self.screen(attempt, still), number, index, hurry)
            self.hand.act(action, manner, self._pace)
            self.waiter.acted()
            self._traces = ()
        self._reaction = last_reaction

    def _check(
        self,
        expected: ExpectedScreen,
        number: int,
        action: int | None,
        manner: Manner | None = None,
        exactly: bool = False,
    ) -> StartState:
        state = self.waiter.until_shown(
            expected, reaction=self._reaction, hurry=manner, exactly=exactly, nudge=self.hand.nudge
        )
        if state.result == "differs":
            raise ScreenDiffersError(Stop(number, action, expected, state))
        return state
