"""The record of an attempt, as written once to attempt.json."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import StringConstraints, model_validator

from recorder.actions.model import Action
from recorder.base.events import InputHabits
from recorder.base.geometry import Area, Box
from recorder.base.messages import Message
from recorder.base.records import Model, Record, RelativePath, Timestamp
from recorder.media.still_record import Still, StillKind
from recorder.plan.model import PlacedStep, Plan

AttemptId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
AttemptSource = Literal["human_demonstration", "agent_exploration", "scripted", "replayed"]
InstructionWritten = Literal["before", "after"]
RECOVERY = "recovery"
REPAIRING = "re-pairing"
TWIN = "twin"
"""The machine did just what the reference did."""
HARMLESS = "harmless"
"""The machine did the same in another way: at another point of the control, or at another pace."""


def is_mistake(kind: str) -> bool:
    """Whether a variant of this kind was meant to differ in its result. Only a review says whether it failed."""
    return kind not in (TWIN, HARMLESS)


def performer_mark(attempt_id: str, person: str) -> str:
    """It tells whether this person made this attempt, but is no name, and differs from one attempt to the next."""
    return hashlib.sha256(f"{attempt_id}\n{person.strip().casefold()}".encode(errors="replace")).hexdigest()[:16]


class Task(Model):
    task_id: str
    software: str = ""
    query: str = ""
    plan_sha256: str = ""

    @classmethod
    def of(cls, plan: Plan) -> "Task":
        return cls(task_id=plan.task_id, software=plan.software, query=plan.query, plan_sha256=plan.content_hash())


class Variant(Model):
    """The recorder's intent. It is never a label."""

    kind: str
    deviation: str = ""


class StartState(Model):
    """The before-still compared with the screen that the attempt was meant to start from."""

    result: Literal["matches", "differs"]
    compared_with: AttemptId
    boxes: tuple[Box, ...] = ()
    traces: tuple[Box, ...] = ()
    """Marks of earlier work that carry no state, such as a lit Redo button."""


class Flag(Model):
    """Something about the capture that a person should know."""

    code: str
    message: str
    level: Literal["warning", "info"] = "warning"
    wording: Message | None = None
    """The message's key and fields, if it has fields."""
    during: tuple[tuple[float, float], ...] | None = None
    """The seconds of the clip that it is about, if not all, so that other parts of a split take are spared it."""

    @model_validator(mode="before")
    @classmethod
    def _keep_wording(cls, data: Any) -> Any:
        message = data.get("message") if isinstance(data, dict) else None
        return data | {"wording": message} if isinstance(message, Message) and message.fields else data

    @property
    def text(self) -> Message:
        return self.wording or Message(self.message)


class Origin(Model):
    """Where an attempt came from, if not from a person at this recorder. It holds no path and no user's name."""

    format: str = ""
    """What it was imported from; empty for our own agent."""
    agent: str = ""
    model: str = ""
    trajectory: str = ""
    source_id: str = ""
    """What the source calls this step."""
    logprob: float | None = None
    description: str = ""
    """The agent's own words for its action. They are no instruction."""
    outcome: str = ""
    """What the source says of the whole trajectory. It is never a label."""

    @property
    def stills_from_video(self) -> bool:
        return self.format in ("agentnet", "agentnettool", "ducktrack")

    @property
    def instruction_led(self) -> bool:
        """Whoever acted had been given the instruction."""
        return self.format in ("", "criticgui-toolkit", "worldgui")


class Intent(Record):
    """What is known when a take starts. It is on disk first, so that a cut-off take can be salvaged."""

    id: AttemptId
    created_at: Timestamp
    source: str = "human_demonstration"
    """An ``AttemptSource``, or a later version's."""
    task: Task
    step: PlacedStep
    """As it was worded and placed when recorded."""
    run: str = ""
    """Shared by the attempts of one run."""
    variant: Variant | None = None
    parent: AttemptId | None = None
    area: Area
    habits: InputHabits = InputHabits()
    origin: Origin | None = None
    takes_over: bool = False
    """A person made it in the middle of an agent's run, from wherever the agent had got to."""
    launcher: str | None = None
    """The name of the launcher that started the application."""
    own_display: bool | None = None
    """It was recorded on a nested or private display."""
    variation: str | None = None
    """The key of the variation that the machine performed."""
    performer: str | None = None
    """The ``performer_mark`` of the person whose hands made it. It is never exported."""
    recorded_first: bool | None = None
    """It was recorded with no plan. It has no wording of its own, and a note places it once its plan is frozen."""
    instruction_written: str | None = None
    """An ``InstructionWritten`` or ``unknown``, where the way in which the attempt was made does not tell."""

    @property
    def in_agents_run(self) -> bool:
        return self.source == "agent_exploration" or self.takes_over

    @property
    def follows_plan(self) -> bool:
        """Whether it can be its step's reference. Of a source that we do not know, that cannot be said."""
        return self.source in ("human_demonstration", "scripted") and not self.takes_over


class Attempt(Intent):
    status: Literal["complete", "incomplete"]
    duration: float = 0.0
    stills: tuple[Still, ...] = ()
    video: RelativePath | None = None
    events: RelativePath | None = None
    attachments: dict[str, RelativePath] = {}  # noqa: RUF012  (pydantic copies defaults)
    """Further files by name, each with a checksum. No mask or hidden text can be applied to them: none is exported."""
    actions: tuple[Action, ...] = ()
    action_code: str = ""
    flags: tuple[Flag, ...] = ()
    start_state: StartState | None = None
    frames: int = 0
    frames_dropped: int = 0
    checksums: dict[RelativePath, str] = {}  # noqa: RUF012
    """SHA-256 of every file of the evidence."""
    evidence_of: AttemptId | None = None
    """For a re-pairing: the attempt of the same task whose folder holds the files."""
    cut_from: tuple[AttemptId, ...] | None = None
    """For a part of a take, or takes joined: all attempts whose evidence was copied, also by way of others."""

    def identity(self) -> tuple[object, ...]:
        """What two copies share. Not the time: two people may import the same outside data on different days."""
        if self.origin and self.origin.format:  # Nor need their encoders and their plans be the same.
            return self.task.task_id, self.step.position, self.origin.format, self.origin.source_id
        step = self.step.id if self.recorded_first else self.step
        return self.task.task_id, step, self.checksums, self.evidence_of, self.status

    @property
    def came_unworded(self) -> bool:
        """Whether its instruction is for a reviewer to add. One that was recorded first gets it from its plan."""
        return not (self.step.instructions.step.strip() or self.recorded_first)

    def performed_by(self, person: str) -> bool:
        made_as = self.evidence_of or self.id, *(self.cut_from or ())
        return any(self.performer == performer_mark(attempt_id, person) for attempt_id in made_as)

    def files(self) -> set[str]:
        """All of the evidence, also what only a later version knows the use of."""
        named = self.video, self.events, *self.attachments.values(), *self.checksums
        return {file for file in named if file}.union(*(still.files() for still in self.stills))

    def still(self, kind: StillKind) -> Still | None:
        return next((still for still in self.stills if still.kind == kind), None)

    @property
    def before(self) -> Still | None:
        return self.still("before")

    @property
    def after(self) -> Still | None:
        return self.still("after")

    def still_before(self, action: Action) -> Still | None:
        """The screen just before an action began, if it was kept."""
        return self._still_at("action", action.start)

    def still_before_release(self, drag: Action) -> Still | None:
        return self._still_at("release", drag.end)

    def _still_at(self, kind: StillKind, time: float) -> Still | None:
        return next((still for still in self.stills if still.kind == kind and abs(still.time - time) < 5e-4), None)
