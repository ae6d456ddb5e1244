"""All that an agent knows of what it operates. A phone would be one more class with these methods."""

from dataclasses import dataclass
from typing import Protocol

from recorder.actions.model import Action
from recorder.critic.screens import Screen
from recorder.plan.model import PlacedStep
from recorder.recording.directions import Result
from recorder.store.attempt import Origin
from recorder.store.stored import StoredAttempt


@dataclass(frozen=True)
class Outcome:
    result: Result
    attempt: StoredAttempt | None = None
    """Complete, if the result is ``done``."""
    why: str = ""


class Device(Protocol):
    """Each method raises CancelledError once the run is stopped; ``look`` also if a person has taken over."""

    @property
    def stopped(self) -> bool: ...

    @property
    def taken_over(self) -> bool: ...

    def look(self) -> Screen: ...

    def act(self, action: Action, step: PlacedStep, origin: Origin) -> Outcome:
        """Do it, and record it as an attempt. Positions are pixels of the last look."""

    def lend(self, step: PlacedStep, *, asks: bool) -> Outcome:
        """Wait until a person has recorded the step, or has handed back."""
