"""The ``events.jsonl`` of DuckTrack and AgentNetTool, as our events."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field, ValidationError

from recorder.base.errors import RecorderError
from recorder.base.events import Button, Foreground, InputEvent, MouseButton, Move, Scroll, System
from recorder.base.records import Model, describe
from recorder.base.text import read_text
from recorder.importers.pynput_keys import PynputKeys

MAX_BYTES = 200_000_000

_BUTTONS: dict[str, MouseButton] = {
    "left": "left",
    "middle": "middle",
    "right": "right",
    "x1": "back",
    "button8": "back",
    "x2": "forward",
    "button9": "forward",
}
_FIX = "Use the log as the recorder wrote it, or remove that line."
_Amount = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Row(Model):
    time_stamp: float


class _Input(_Row):
    action: Literal["move", "click", "scroll", "press", "release", "pause", "resume"]
    x: _Amount | None = None
    y: _Amount | None = None
    dx: _Amount = 0
    dy: _Amount = 0
    button: str = ""
    pressed: bool | None = None
    # Not str, which refuses the halves of an emoji.
    name: object = None
    pynput_key: object = None


class _TopWindow(_Row):
    top_window_name: str | None = None


R = TypeVar("R", bound=_Row)


def read_raw_events(path: Path, system: System = "windows", origin: float = 0.0) -> list[InputEvent]:
    """``origin`` is the log's time stamp that becomes 0, such as that of the video's first frame.

    The logs do not say which modifiers were held, so the reducer works that out.
    """
    keys = PynputKeys(system)
    events = (_event(row, row.time_stamp - origin, keys, where) for row, where in _rows(_Input, path))
    return [event for event in events if event]


def read_top_windows(path: Path, origin: float = 0.0) -> list[Foreground]:
    """AgentNetTool's ``top_window.jsonl``, which names applications and no titles."""
    return [
        Foreground(t=row.time_stamp - origin, title="", application=row.top_window_name or "")
        for row, _ in _rows(_TopWindow, path)
    ]


def _rows(model: type[R], path: Path) -> Iterator[tuple[R, str]]:
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            yield model.model_validate(json.loads(line)), where
        except ValidationError as error:
            raise RecorderError(f"This is not an event ({describe(error)}).", where=where, fix=_FIX) from None
        except (ValueError, RecursionError):
            raise RecorderError("This is not JSON, or it is cut short.", where=where, fix=_FIX) from None


def _event(row: _Input, t: float, keys: PynputKeys, where: str) -> InputEvent | None:
    if row.action in ("pause", "resume"):
        return None
    if row.action in ("press", "release"):
        # AgentNetTool's name turns Ctrl+A into a capital A; pynput's own spelling is truer.
        spelling = next((given for given in (row.pynput_key, row.name) if isinstance(given, str)), "")
        return keys.event(spelling, t, pressed=row.action == "press")
    if row.x is None or row.y is None:
        raise RecorderError(f"This {row.action} has no x and y.", where=where, fix=_FIX)
    if row.action == "move":
        return Move(t=t, x=row.x, y=row.y)
    if row.action == "scroll":
        return Scroll(t=t, x=row.x, y=row.y, dx=row.dx, dy=row.dy)
    if row.button not in _BUTTONS or row.pressed is None:
        raise RecorderError(
            "This click does not name a known button and whether it was pressed.", where=where, fix=_FIX
        )
    return Button(t=t, x=row.x, y=row.y, button=_BUTTONS[row.button], pressed=row.pressed)
