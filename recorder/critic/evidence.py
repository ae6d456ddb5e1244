"""All that a critic can be shown. There is no field for a label, a variant, a deviation, an id or a file's name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from recorder.actions.code import to_code
from recorder.actions.model import Action
from recorder.critic.asking import Reflection
from recorder.critic.screens import Screen

ActionOutcome = Literal["success", "wrong_result", "no_change", "uncertain"]
TrajectoryOutcome = Literal["on_track", "off_track"]
TaskOutcome = Literal["complete", "incomplete", "uncertain"]


@dataclass(frozen=True)
class Goal:
    query: str
    milestone: str = ""
    subtask: str = ""
    plan: str = ""
    """The whole plan as text, if there is one. Only the trajectory and global reflectors are shown it."""


@dataclass(frozen=True)
class TakenStep:
    instruction: str
    """The atomic instruction or, without a plan, the acting model's description of what it meant to do."""
    actions: Sequence[Action] = ()
    before: Screen | None = None
    after: Screen | None = None
    """In a history only the last three steps need theirs, and none needs ``before``."""
    between: Sequence[tuple[str, Screen]] = ()
    """Stills from the middle of the step, in order of time, each with a caption. The view says if they are sent."""
    reflection: Reflection[ActionOutcome] | None = None
    """None if the action reflector was skipped."""
    code: str | None = None
    """By default it is made from the actions."""
    frames: Sequence[tuple[str, Screen]] = ()
    """Frames of the clip, with captions. They are always sent, and being lossy are never compared."""

    @property
    def action_code(self) -> str:
        return to_code(self.actions) if self.code is None else self.code
