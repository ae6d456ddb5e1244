"""What an agent and the capture process say to each other. Each direction gets exactly one answer."""

from typing import Literal

from recorder.actions.model import Action
from recorder.base.geometry import Point
from recorder.base.records import Model
from recorder.plan.model import PlacedStep
from recorder.store.attempt import Origin

Result = Literal[
    "done",
    "refused",  # By the person.
    "blocked",  # By a guard, or the system.
    "stale",  # The screen is no longer the one that the action was chosen for.
    "taken-over",
    "set-aside",
    "handed-back",
]
TurnPhase = Literal["ready", "thinking", "looking", "confirming", "acting", "yours", "recording", "saving", "stopping"]


class Look(Model):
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


Direction = Look | Act | Lend


class Seen(Model):
    type: Literal["seen"] = "seen"
    png: str
    """In base64, with the pointer, as a still would be."""
    pointer: Point | None = None
    scale: float = 1.0


class Acted(Model):
    type: Literal["acted"] = "acted"
    result: Result
    attempt: str = ""
    """It is on disk. Unless the result is ``done``, it is incomplete or set aside."""
    why: str = ""


class Turn(Model):
    """Whose turn it is, and what the keys do. The first one means that they work."""

    type: Literal["turn"] = "turn"
    phase: TurnPhase
    person: bool = False
    in_the_way: bool = False
    """One of the recorder's windows lies where the pointer has to go."""
