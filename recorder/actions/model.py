"""An action: one click, drag, run of typed text and so on. The fields are a superset of CriticGUI's."""

from typing import Literal

from recorder.base.events import Modifier, MouseButton
from recorder.base.geometry import Box, Point
from recorder.base.records import Model

ActionType = Literal[
    "left click",
    "right click",
    "middle click",
    "back click",
    "forward click",
    "move to",
    "drag to",
    "mouse down",
    "mouse up",
    "scroll",
    "write",
    "press",
    "hotkey",
    "keydown",
    "keyup",
    "wait",
]
TextSource = Literal["keys", "system", "person", "unconfirmed", "secret"]


class Target(Model):
    """The control that was clicked, where the system names it."""

    name: str
    role: str
    box: Box | None = None


class Action(Model):
    """Positions are pixels of the before-still; times are seconds of the clip."""

    action_type: ActionType
    position: Point | None = None
    """For a drag, where it ended."""
    value: str | tuple[float, float] | float | None = None
    """Text, a key's name, a hotkey such as ``ctrl+a``, a scroll's (dx, dy) in notches, or a wait's seconds."""
    start: float = 0.0
    end: float = 0.0
    count: int = 1
    """Clicks in a multiple click, or presses of a key."""
    button: MouseButton | None = None
    """Of a drag, or of a button that only went down or up."""
    modifiers: tuple[Modifier, ...] = ()
    """Held over a pointer action."""
    origin: Point | None = None
    """Where a drag began."""
    path: tuple[Point, ...] = ()
    """Corners between a drag's ends; empty if it ran straight."""
    text_source: TextSource | None = None
    """Where a write's text came from. An ``unconfirmed`` or ``secret`` write has no value."""
    keys: str | None = None
    """What was pressed, where an input method turned it into other text."""
    outside: bool = False
    """It happened outside the recorded area; the position is the nearest pixel inside."""
    window: str | None = None
    application: str | None = None
    target: Target | None = None
