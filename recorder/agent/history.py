"""The steps so far: as the acting model is told them, and as the reflectors are shown them."""

from dataclasses import replace

from recorder.actions.describe import describe_action
from recorder.critic.asking import Reflection
from recorder.critic.evidence import ActionOutcome, TakenStep
from recorder.critic.questions import LAST_SCREENS
from recorder.critic.screens import Screen
from recorder.media.stills import Still
from recorder.store.stored import StoredAttempt

_TOLD = 40


class History:
    def __init__(self) -> None:
        self.steps: list[TakenStep] = []
        self._lines: list[str] = []

    def add(self, step: TakenStep, line: str) -> None:
        self.steps.append(step)
        self._lines.append(line)
        if len(self.steps) > LAST_SCREENS:  # Screens are large, and the older ones are never shown again.
            old = -LAST_SCREENS - 1
            self.steps[old] = replace(self.steps[old], before=None, after=None, between=())

    def add_persons(self, attempt: StoredAttempt) -> None:
        """Without positions, which the model would read on another scale."""
        done = "; ".join(describe_action(action.but(position=None, origin=None)) for action in attempt.actions)
        instruction = attempt.instructions.step or "Help"
        self.add(taken_step(attempt, instruction), f"The user did this for you: {instruction} ({done[:300]})")

    def judge_last(self, reflection: Reflection[ActionOutcome]) -> None:
        self.steps[-1] = replace(self.steps[-1], reflection=reflection)
        self._lines[-1] += " This failed." * reflection.negative

    def as_text(self) -> str:
        return "\n".join([f"{number}. {line}" for number, line in enumerate(self._lines, 1)][-_TOLD:])


def taken_step(attempt: StoredAttempt, instruction: str) -> TakenStep:
    """From the evidence itself, so that a hint is about what a reviewer will see."""
    record = attempt.record

    def screen(still: Still) -> Screen:
        return Screen(attempt.pixels(still), still.pointer.position if still.pointer else None, record.area.scale)

    assert record.before and record.after, "it is complete"
    first = record.still_before(attempt.actions[0]) if attempt.actions else None
    between = [("The screen as the action began", screen(first))] if first else []
    before, after = screen(record.before), screen(record.after)
    return TakenStep(instruction, attempt.actions, before, after, between, code=attempt.action_code)
