"""The toolkit's events.log, as our events."""

import re
from dataclasses import dataclass
from datetime import datetime

from recorder.base.errors import RecorderError
from recorder.base.events import Button, InputEvent, Key, MouseButton, Move, Scroll, System
from recorder.importers.files import SourceFiles
from recorder.importers.pynput_keys import PynputKeys
from recorder.importers.raw_events import LINES_LOST
from recorder.store.attempt import Flag
from recorder.store.sources import Name

_LINE = re.compile(r"(\d{4}-\d\d-\d\d \d\d-\d\d-\d\d-\d{6}) - (.*)")
_PAIR = r"\(([-+]?\d{1,6}(?:\.\d+)?), *([-+]?\d{1,6}(?:\.\d+)?)\)"
_POINTER = re.compile(rf"Mouse (click at|right click at|release at|move to) {_PAIR}")
_SCROLL = re.compile(rf"(Mouse scroll|Hotkey \(ctrl\+scroll\)) at {_PAIR} with delta {_PAIR}")
_KEY = re.compile(r"Key (pressed|released): (.+)")
_STOP_MODIFIERS, _STOP_KEY = {"ctrl", "shift"}, "f11"


@dataclass(frozen=True)
class Log:
    events: list[InputEvent]
    """In seconds from the first, and without the stop chord."""
    end: float
    system: System
    flags: list[Flag]


def read_log(files: SourceFiles, name: Name) -> Log:
    lines = list(files.lines(name))
    # Only on Windows does pynput name the side of the left Ctrl, with which every log ends.
    system: System = "x11" if any((text or "").endswith("Key.ctrl") for text, _ in lines) else "windows"
    reader, read = _Reader(system), 0
    for text, where in lines:
        if text is not None:
            with files.reporting(where):
                reader.read(text)
                read += 1
    return Log(*_without_stop_chord(reader.events), system, [LINES_LOST] * (read < len(lines)))


class _Reader:
    def __init__(self, system: System) -> None:
        self.events: list[InputEvent] = []
        self._keys = PynputKeys(system)
        self._first: datetime | None = None
        self._t = 0.0
        self._down: list[MouseButton] = []

    def read(self, text: str) -> None:
        if not (line := _LINE.fullmatch(text)):
            raise RecorderError("This line is not an event.")
        try:
            stamp = datetime.strptime(line[1], "%Y-%m-%d %H-%M-%S-%f")
        except ValueError:
            raise RecorderError("This line's time is not valid.") from None
        self._first = self._first or stamp
        self._t = max(self._t, (stamp - self._first).total_seconds())  # It is the wall clock, which can go back.
        if event := self._event(line[2], self._t):
            self.events.append(event)

    def _event(self, text: str, t: float) -> InputEvent | None:
        if found := _KEY.fullmatch(text):
            return self._keys.event(found[2], t, pressed=found[1] == "pressed")
        if found := _SCROLL.fullmatch(text):
            x, y, dx, dy = map(float, found.groups()[1:])
            return Scroll(t=t, x=x, y=y, dx=dx, dy=dy, modifiers=("ctrl",) if "ctrl" in found[1] else None)
        if not (found := _POINTER.fullmatch(text)):
            raise RecorderError("This line is not an event.")
        kind, x, y = found[1], float(found[2]), float(found[3])
        if kind == "move to":
            return Move(t=t, x=x, y=y)
        if kind == "release at":  # It does not say of which button.
            return Button(t=t, x=x, y=y, button=self._down.pop() if self._down else "left", pressed=False)
        self._down.append("right" if kind == "right click at" else "left")
        return Button(t=t, x=x, y=y, button=self._down[-1], pressed=True)


def _without_stop_chord(events: list[InputEvent]) -> tuple[list[InputEvent], float]:
    """Also when the take was stopped. The toolkit may stop before it has logged the F11."""
    end = events[-1].t if events else 0.0
    tail: list[tuple[int, Key]] = []
    for index, event in reversed(list(enumerate(events))):
        if isinstance(event, Key) and event.name in (*_STOP_MODIFIERS, _STOP_KEY):
            tail.insert(0, (index, event))
        elif not (isinstance(event, Move) or (isinstance(event, Key) and not event.pressed)):
            break
    held: dict[str, list[int]] = {}
    chord: set[int] = set()
    for place, (index, key) in enumerate(tail):
        if key.pressed:
            held.setdefault(key.name, []).append(index)
        else:
            held.pop(key.name, None)
        if key.pressed and held.keys() >= _STOP_MODIFIERS:
            chord = {at for presses in held.values() for at in presses} | {at for at, _ in tail[place:]}
            if key.name == _STOP_KEY:
                break
    kept = [event for index, event in enumerate(events) if index not in chord]
    return kept, events[min(chord)].t if chord else end
