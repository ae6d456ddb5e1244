"""What the app or an agent and the capture process say to each other, as one JSON line each."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, RootModel

from recorder.actions.model import Action
from recorder.base.errors import RecorderError
from recorder.base.events import clock
from recorder.base.geometry import Area, Box, Point
from recorder.base.messages import Message
from recorder.base.records import Model
from recorder.base.settings import Settings
from recorder.capture.camera import RecordingTarget
from recorder.capture.own_input import OwnWindow
from recorder.devices.launchers.launcher import Launcher
from recorder.plan.model import PlacedStep, Plan
from recorder.recording.variants.variation import Variation
from recorder.store.attempt import AttemptSource, Flag, Origin, Variant

RecorderKey = Literal["next", "hold", "retake", "mistake"]
WaitingKey = Literal["replay", "ghost", "describe", "recovery"]
"""These are the recorder's only while a person's run waits. During a take they are the application's."""
Phase = Literal["waiting", "starting", "recording", "settling", "restoring"]
VaryPhase = Literal["idle", "replaying", "recording", "paused"]
Place = Literal["desktop", "nested", "private"]


class Stage(Model):
    """What is recorded, and where the recorder's own windows are."""

    type: Literal["stage"] = "stage"
    target: RecordingTarget = RecordingTarget()
    windows: tuple[OwnWindow, ...] = ()
    chain: bool = True
    """False where the prompter hides during takes: each instruction must be read before its take starts."""


class GoTo(Model):
    """Wait at a step: for its reference, or for a variant of it."""

    type: Literal["go-to"] = "go-to"
    step: str
    variant: Variant | None = None
    parent: str | None = None


class LaunchRequest(Model):
    """The application to start clean, and where."""

    launcher: Launcher
    task_file: Path | None = None
    place: Place = "desktop"
    keeps_target: bool = False
    """The user has chosen an area. Otherwise, on the desktop, the application's window is what is recorded."""


class Request(Model):
    """The first message: the run to make."""

    workspace: Path
    plan: Plan
    settings: Settings
    stage: Stage = Stage()
    start: GoTo | None = None
    """None resumes at the first step that is still to be recorded."""
    source: AttemptSource = "human_demonstration"
    """With ``replayed``, the run waits for ``Vary`` orders."""
    ends_after_variant: bool = False
    """The run was started for one variant, so saving that with the "next" key ends it."""
    recorded_first: bool = False
    """Each take is a new step of a draft, to be worded afterwards."""
    mistakes_per_step: int | None = None
    """If set, the run goes through the mistakes that are missing for this target, and not through the steps."""
    launch: LaunchRequest | None = None
    trajectory: str = ""
    """If an agent directs the run, the run's id."""
    display: dict[str, str] = Field(default_factory=dict)
    """The variables that name a private display to record, in place of the user's."""
    mirrored: bool = False
    """The phone's pictures are reported, for a mirror window."""


class Press(Model):
    type: Literal["press"] = "press"
    control: RecorderKey | WaitingKey
    t: float = Field(default_factory=clock)
    """It places the order among the input, which comes another way. All processes read the same clock."""


class Ask(Model):
    type: Literal["ask"] = "ask"
    action: Literal["skip", "restore", "continue", "ignore", "reload", "quit"]
    """``restore`` replays the earlier steps; the person has confirmed it. ``reload`` rereads the task's notes.

    After a replay has stopped, ``continue`` goes on anyway, and ``ignore`` first has the differing areas ignored.
    """


class Demonstrate(Model):
    """Do to the phone what the person did in its mirror."""

    type: Literal["demonstrate"] = "demonstrate"
    action: Action


class Mirrored(Model):
    type: Literal["mirrored"] = "mirrored"
    jpeg: str
    """In base64, and smaller than the screen. It is never stored."""
    size: tuple[int, int]
    problem: Message = Message("")
    """Why the picture is not the screen's."""
    controls_known: bool = False
    apps: tuple[str, ...] = ()
    """With the first picture."""


class Replan(Model):
    type: Literal["replan"] = "replan"
    plan: Plan


ActionResult = Literal[
    "done",
    "refused",  # By the person.
    "blocked",  # By a guard, or the system.
    "stale",  # The screen is no longer the one that the action was chosen for.
    "taken-over",
    "set-aside",
    "handed-back",
]
TurnPhase = Literal["ready", "thinking", "looking", "confirming", "acting", "yours", "recording", "saving", "stopping"]


class LookAtScreen(Model):
    type: Literal["look"] = "look"
    on_key: bool = False
    """First wait for the "next" key, while the person brings the application to the front."""


class Act(Model):
    """Record one action as an agent's attempt. Its positions are pixels of the last look."""

    type: Literal["act"] = "act"
    action: Action
    step: PlacedStep
    origin: Origin
    confirm: bool = True


class Lend(Model):
    """Let the person record one take, or hand back."""

    type: Literal["lend"] = "lend"
    step: PlacedStep
    asks: bool = False
    """The agent asks for help. Otherwise it holds only if the person has taken over."""


Direction = LookAtScreen | Act | Lend


class Seen(Model):
    type: Literal["seen"] = "seen"
    png: str
    """In base64, with the pointer, as a still would be."""
    pointer: Point | None = None
    scale: float = 1.0


class Acted(Model):
    type: Literal["acted"] = "acted"
    result: ActionResult
    attempt: str = ""
    """It is on disk. Unless the result is ``done``, it is incomplete or set aside."""
    why: Message = Message("")


class Turn(Model):
    """Whose turn it is, and what the keys do. The first one means that they work."""

    type: Literal["turn"] = "turn"
    phase: TurnPhase
    person: bool = False
    in_the_way: bool = False
    """One of the recorder's windows lies where the pointer has to go."""


class Vary(Model):
    """Record one variation, from a clean start. It gets exactly one answer."""

    type: Literal["vary"] = "vary"
    step: str
    reference: str
    earlier: tuple[str, ...]
    """The references to replay first."""
    variation: Variation
    unlike: tuple[str, ...] = ()
    """It is not kept if it ends as one of these attempts did."""
    anyway: bool = False
    seconds: int | None = None
    """How long the take lasts, unless the application needs more. None for the first of a step."""


class Mismatch(Model):
    """The screen that a replay found, against the one that it expected."""

    attempt: str
    picture: Path
    seen: str
    """A PNG in base64. It is never stored."""
    boxes: tuple[Box, ...]


class Varied(Model):
    type: Literal["varied"] = "varied"
    result: Literal["recorded", "repeats", "not-reached", "failed"]
    attempt: str = ""
    """The new one, or the one whose outcome it repeats."""
    why: Message = Message("")
    tries: int = 0
    mismatch: Mismatch | None = None


class VaryState(Model):
    """The first one means that orders are taken."""

    type: Literal["vary-state"] = "vary-state"
    phase: VaryPhase


Order = Demonstrate | Vary | Stage | GoTo | Press | Ask | Replan | Direction


class OrderLine(RootModel[Annotated[Order, Field(discriminator="type")]]):
    pass


class Guidance(Model):
    """The live screen against the one that the next take should start from."""

    attempt: str
    picture: Path
    area: Area
    result: Literal["matches", "differs"]
    boxes: tuple[Box, ...] = ()
    traces: tuple[Box, ...] = ()
    meant_to_differ: bool = False


class RunView(Model):
    """All that a prompter shows. The first one means that the keys work."""

    type: Literal["view"] = "view"
    phase: Phase
    step: PlacedStep | None
    """None when nothing is left to record."""
    total: int
    upcoming: str = ""
    retake: bool = False
    kind: str = ""
    hint: str = ""
    suggested: bool = False
    taking: bool = False
    """The keys act on a take: one is running, or about to."""
    untouched: bool = False
    """That take was chained into and has no input yet, so all keys but "next" drop it."""
    take: str = ""
    """The id of the running take."""
    chains: bool = True
    """Whether saving with the "next" key starts another take."""
    can_restore: bool = False
    confirming: bool = False
    """The "replay" key was pressed, and must be pressed again."""
    can_recover: bool = False
    has_later_still: bool = False
    """The "describe" key takes it as the after-still of the attempt that was saved last."""
    suggestion: Message | None = None
    mistakes_left: int | None = None
    """In a run through the missing mistakes, with this one."""
    stopped: bool = False
    """A replay has stopped, and ``guidance`` is about the screen that it expected."""
    guidance: Guidance | None = None


class Launched(Model):
    """The application is ready. It comes before the first view."""

    type: Literal["launched"] = "launched"
    target: RecordingTarget
    display: str = ""
    """The name of its nested display."""


class Began(Model):
    """The before-still is taken. It follows the ``Saved`` of the take before."""

    type: Literal["began"] = "began"
    attempt: str
    position: str


class Saved(Model):
    type: Literal["saved"] = "saved"
    attempt: str
    position: str
    complete: bool = True
    set_aside: bool = False
    flags: tuple[Flag, ...] = ()
    deviation: Message | None = None
    """If one was drafted for it."""


class ChangedLate(Model):
    """The screen changed after an attempt's after-still, and a copy with a later one is on disk."""

    type: Literal["changed-late"] = "changed-late"
    position: str
    number: int
    """Of the step, from 1."""


class KeyPressed(Model):
    """A key whose work is the prompter's."""

    type: Literal["key"] = "key"
    control: WaitingKey


class Notice(Model):
    type: Literal["notice"] = "notice"
    text: Message
    level: Literal["info", "warning"] = "warning"
    topic: Literal["", "not-started", "restored", "restore-stopped"] = ""


class Finished(Model):
    """The last message. Everything is on disk, and the workspace is free."""

    type: Literal["finished"] = "finished"
    problem: tuple[Message, Message, Message] | None = None

    @classmethod
    def because_of(cls, error: RecorderError | None) -> "Finished":
        return cls(problem=(error.what, Message("{}", error.where), error.fix) if error else None)

    @property
    def error(self) -> RecorderError | None:
        return RecorderError(self.problem[0], where=self.problem[1], fix=self.problem[2]) if self.problem else None


Report = (
    Launched
    | Mirrored
    | Varied
    | VaryState
    | RunView
    | Began
    | Saved
    | ChangedLate
    | KeyPressed
    | Notice
    | Finished
    | Turn
    | Seen
    | Acted
)


class ReportLine(RootModel[Annotated[Report, Field(discriminator="type")]]):
    pass
