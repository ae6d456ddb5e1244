"""A sample: one row of samples.jsonl. The JSON Schema that goes out with an export is made from these models."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import ConfigDict, Field, PrivateAttr, StringConstraints, field_serializer, field_validator

from recorder.actions.model import Action
from recorder.base.errors import RecorderError
from recorder.base.events import InputHabits
from recorder.base.geometry import Box, Point
from recorder.base.messages import Message
from recorder.base.records import Model, Record, RelativePath
from recorder.media.still_record import StillKind
from recorder.store.attempt import AttemptSource, InstructionWritten, Origin
from recorder.store.reviews import Choice, Label, ReasonOrigin, ReviewerKind
from recorder.store.verdict import Selection

Uid = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,200}$")]
STILL_KINDS: tuple[StillKind, ...] = get_args(StillKind)
POSITIVE, NEGATIVE = "positive", "negative-"
ANSWER_META = ("variant", "intent", "run", "order", "flags", "instruction_written")
"""What in ``meta`` hints at the label. It leaves with ``review`` when the answers are kept apart."""
_ANSWER_FIELDS = ("origin", "start_state", "start_traces", "performer", "review")


class _SamplePart(Model):
    model_config = ConfigDict(use_attribute_docstrings=True, validate_by_name=True, serialize_by_alias=True)


class Meta(_SamplePart):
    plan_sha256: str = ""
    task_id: str
    software: str = ""
    variant: str | None = None
    """`positive`, or `negative-<kind>`: what the recorder intended. It is not the label."""
    intent: Literal["correct", "deviation", "recovery"] | None = None
    """What the performer meant. A `recovery` is meant to succeed, although its `variant` is `negative-recovery`."""
    inst_id: str = ""
    """The step's position in the plan, such as `h0l1a0`."""
    step_id: int = 0
    """The step's index in the plan, from 0."""
    query: str = ""
    """What the user asked for."""
    run: str | None = None
    """Shared by the samples of one trajectory."""
    order: int | None = None
    """Its place in time among the samples of its run, from 0."""
    flags: tuple[str, ...] = ()
    """What was noticed about the capture, such as `unsettled`."""
    instruction_written: InstructionWritten | None = None
    """`before` the action, or `after` it, when the result was known and can show in the wording. Null is not known."""


class SampleInstructions(_SamplePart):
    milestone: str = Field("", alias="high-level")
    subtask: str = Field("", alias="low-level")
    step: str = Field(alias="atomic-level")


class Media(_SamplePart):
    """Paths relative to the export."""

    before: RelativePath
    after: RelativePath
    video: RelativePath | None = None
    events: RelativePath | None = None


class Screen(_SamplePart):
    width: int
    height: int
    scale: float = 1.0
    """The display's scaling, 1.5 for 150%. Positions are pixels of the stills whatever it is."""
    habits: InputHabits = InputHabits()
    area: Box | None = None
    """Left, top, width and height of what the stills show, on the desktop and in its units. A replay needs them."""


class Pointer(_SamplePart):
    position: Point
    name: str = ""
    """The system's name for its shape, if any."""


class SampleStill(_SamplePart):
    kind: StillKind
    """`action` is the screen just before an action began; `release` is just before a drag ended."""
    file: RelativePath
    time: float = 0.0
    """Seconds of the video."""
    action: int | None = None
    """The index in `actions` of the action that it belongs to."""
    pointer: Pointer | None = None


class SampleBox(_SamplePart):
    box: Box
    """Left, top, width and height, in pixels of the stills."""
    still: RelativePath | None = None
    """The still that it was drawn on; null for a frame of the video."""
    time: float = 0.0


class SampleVote(_SamplePart):
    """One reviewer's last word, as they gave it."""

    reviewer: str
    label: Choice
    reason: str = ""
    by: ReviewerKind = "person"
    blind: bool | None = None
    """They had been shown nothing that gives the answer away. Null is not known."""
    adjudication: bool = False
    helpful: bool | None = None
    subtask_complete: bool | None = None
    task_complete: bool | None = None
    against_goal: bool | None = None
    category: str | None = None
    assisted: bool = False
    reason_from: ReasonOrigin | None = None


class SampleReview(_SamplePart):
    label: Label
    reason: str = ""
    perturbation: str | None = None
    """The deliberate deviation, as noted when recording."""
    parent_uid: Uid | None = None
    """The sample that this is a variant of. Its row may be absent."""
    reviewer: str = ""
    by: ReviewerKind = "person"
    helpful: bool | None = None
    """It made progress toward the task. Here and below, null means not answered, or one of `conflicts`."""
    subtask_complete: bool | None = None
    task_complete: bool | None = None
    against_goal: bool | None = None
    """It worked, but against what the user asked for."""
    category: str | None = None
    assisted: bool = False
    """A model drafted the reason, and the reviewer took it over."""
    boxes: tuple[SampleBox, ...] = ()
    """The parts of the pictures that decide the label."""
    moments: tuple[float, ...] = ()
    """The seconds of the video that decide the label."""
    reason_from: ReasonOrigin | None = None
    """The reason was `typed`, `edited` from one that the app offered, or taken as `offered`. Null is not known."""
    blind: bool | None = None
    """Of the review whose reason this is."""
    selection: Selection | None = None
    """Why it is this reviewer's reason."""
    votes: tuple[SampleVote, ...] = ()
    """Every review that stands, dissent and adjudication included."""
    agreement: float | None = None
    """The share of people's votes that give the label, adjudications apart. Null with fewer than two."""
    conflicts: tuple[str, ...] = ()
    """The optional answers on which reviewers differ."""

    @field_validator("parent_uid", mode="before")
    @classmethod
    def _blank_is_none(cls, value: object) -> object:
        return value or None


class Sample(_SamplePart, Record):
    """One reviewed attempt at one atomic step."""

    uid: Uid
    source: str = Field("human_demonstration", json_schema_extra={"enum": [*get_args(AttemptSource)]})
    split: str | None = None
    meta: Meta
    instructions: SampleInstructions
    actions: tuple[Action, ...] = ()
    action_code: str = ""
    """In the language that `code_language` names."""
    platform: Literal["desktop", "android"] = "desktop"
    code_language: Literal["pyautogui", "mobileuse"] = "pyautogui"
    """PyAutoGUI statements, where `pyautogui`, `pyperclip` and `time` count as imported; or MobileUse's calls."""
    media: Media
    screen: Screen | None = None
    duration: float | None = None
    """Of the video, in seconds."""
    stills: tuple[SampleStill, ...] = ()
    """Every still in order of time, before and after included."""
    masks: tuple[Box, ...] = ()
    """Parts of every still and frame that were painted black."""
    origin: Origin | None = None
    """For an agent's or imported attempt: where it came from."""
    start_state: Literal["matches", "differs"] | None = None
    """The before-still, compared with the screen that it was meant to start from. Null where it was not compared."""
    start_traces: tuple[Box, ...] | None = None
    """Signs of earlier work on a screen that otherwise matches, such as a lit Redo button."""
    performer: str | None = None
    """The id of the person whose hands made it, an agent's name, `machine` or `script`. Null is not known."""
    review: SampleReview | None = None
    """Absent where the answers are kept in a file of their own."""

    _folder: Path = PrivateAttr(default_factory=Path)

    @field_validator("actions", mode="before")
    @classmethod
    def _whole_pixels(cls, actions: object) -> object:
        """The toolkit writes positions as the system gave them, which on macOS is in fractions."""
        return [_rounded(action) for action in actions] if isinstance(actions, list) else actions

    @field_validator("stills", mode="before")
    @classmethod
    def _known_kinds(cls, stills: object) -> object:
        """A later version's kinds are passed over."""
        return [still for still in stills if not _is_unknown(still)] if isinstance(stills, list) else stills

    @field_validator("action_code", mode="before")
    @classmethod
    def _one_string(cls, code: object) -> object:
        return "\n".join(code) if isinstance(code, list) and all(isinstance(line, str) for line in code) else code

    @field_serializer("actions")
    def _as_criticgui(self, actions: tuple[Action, ...]) -> list[dict[str, object]]:
        return [action.as_criticgui() for action in actions]

    @property
    def label(self) -> Label | None:
        return self.review.label if self.review else None

    @property
    def before(self) -> Path:
        return self.path(self.media.before)

    @property
    def after(self) -> Path:
        return self.path(self.media.after)

    @property
    def video(self) -> Path | None:
        return self.path(self.media.video) if self.media.video else None

    def path(self, relative: str) -> Path:
        """Where one of this sample's files is. It is never outside the sample's folder, even by way of a link."""
        path = (self._folder / relative).resolve()
        if not path.is_relative_to(self._folder.resolve()):
            raise RecorderError(Message("The file {} leads out of the folder.", relative), where=self._folder)
        return path


def locate(sample: Sample, folder: Path) -> Sample:
    """Tell a sample which folder its paths are relative to."""
    sample._folder = folder
    return sample


def middle_stills(sample: Sample) -> list[SampleStill]:
    """Those between before and after."""
    return [still for still in sample.stills if still.kind in ("action", "release")]


def files_of(sample: Sample) -> list[str]:
    named = (*sample.media.model_dump().values(), *(still.file for still in sample.stills))
    return list(dict.fromkeys(file for file in named if file))


def _is_unknown(still: object) -> bool:
    return isinstance(still, dict) and isinstance(kind := still.get("kind"), str) and kind not in STILL_KINDS


def _rounded(action: object) -> object:
    if not isinstance(action, dict) or not isinstance(position := action.get("position"), list):
        return action
    return action | {"position": [round(n) if isinstance(n, float) and abs(n) < 1e9 else n for n in position]}


def split_answer(sample: Sample) -> tuple[dict[str, Any], dict[str, Any]]:
    """The row with nothing that hints at its label, and the row of the answers file that completes it."""
    row = sample.model_dump(mode="json")
    # An agent has no variants, so its trajectory gives nothing away.
    kept = ("run", "order") if sample.source == "agent_exploration" else ()
    meta = {name: row["meta"].pop(name) for name in ANSWER_META if name not in kept}
    return row, {"uid": sample.uid, "meta": meta} | {name: row.pop(name) for name in _ANSWER_FIELDS}
