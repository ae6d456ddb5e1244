"""What a run asks, and of whom: all that affects its answers."""

import hashlib
from dataclasses import astuple, dataclass
from typing import Literal, get_args

from recorder.base.errors import RecorderError
from recorder.critic import prompts
from recorder.critic.pictures import LONGEST_SIDE
from recorder.critic.questions import Marking, View

Level = Literal["step", "subtask", "task"]
Evidence = Literal["after", "before-after", "stills", "frames"]
Baseline = Literal["always-success", "screen-changed"]
BASELINES: tuple[Baseline, ...] = get_args(Baseline)
MIDDLE_PICTURES = 4


@dataclass(frozen=True)
class Setup:
    model: str = ""
    baseline: Baseline | None = None
    reflector: Level | None = None
    """None asks CriticGUI's own question of each step."""
    evidence: Evidence = "before-after"
    changes: Marking = "none"
    middle: int = MIDDLE_PICTURES
    """The most stills or frames from the middle of a step."""
    longest_side: int = LONGEST_SIDE

    def __post_init__(self) -> None:
        if self.evidence == "after" and self.changes != "none":
            what = "Marked changes would show what the screen was like before."
            raise RecorderError(what, fix="Choose other evidence than `after`, or mark no changes.")
        if self.level != "step" and (self.evidence, self.changes) != ("before-after", "none"):
            what = "Evidence and marked changes can be chosen only for single steps."
            raise RecorderError(what, fix="Leave them out: subtasks and tasks are judged by the last after-stills.")

    @property
    def level(self) -> Level:
        return self.reflector or "step"

    @property
    def view(self) -> View:
        return View(self.longest_side, self.changes, between=self.evidence == "stills")

    @property
    def title(self) -> str:
        if self.baseline:
            return self.baseline
        parts = [
            self.model.rpartition("/")[2],
            self.reflector and f"{self.reflector} reflector",
            self.level == "step" and self.evidence,
            self.middle != MIDDLE_PICTURES and f"up to {self.middle}",
            self.changes != "none" and self.changes,
            self.longest_side != LONGEST_SIDE and f"{self.longest_side} px",
        ]
        return ", ".join(part for part in parts if part)

    @property
    def fingerprint(self) -> str:
        """Not the server's address: the same model on another port may finish a run."""
        facts = (self.baseline, self.level) if self.baseline else (astuple(self), prompts.ALL)
        return digest(facts)


def usual_changes(reflector: Level | None, evidence: Evidence) -> Marking:
    """The action reflector has changes boxed for it; the plain critic must find them itself."""
    return "boxes" if reflector == "step" and evidence != "after" else "none"


def digest(facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]
