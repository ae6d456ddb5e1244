"""Input through one RECORD context. With one for the mouse and one for the keyboard, the two would race."""

import contextlib
import math
import struct
import threading
from collections.abc import Callable, Collection
from typing import Any

from Xlib import X, Xatom
from Xlib.ext import record

from recorder.base.errors import RecorderError, explain
from recorder.base.events import Button, InputEvent, MouseButton, Move, Scroll, clock
from recorder.devices.x11.connection import LOST, Connection, connect, disconnect, display_lost, pending_events
from recorder.devices.x11.keyboard import X11Keyboard, modifiers_in
from recorder.devices.x11.swallowing import GrabbedKeys, SilencedKeys, key_codes, swallow_keys

BUTTONS: dict[int, MouseButton] = {1: "left", 2: "middle", 3: "right", 8: "back", 9: "forward"}
WHEEL = {4: (0, 1), 5: (0, -1), 6: (-1, 0), 7: (1, 0)}
_EVENT_BYTES = 32
_CHANGE_KEYBOARD_MAPPING = 100
_START_SECONDS = 20


class ServerClock:
    """Maps the server's milliseconds onto our clock. The smallest delay ever seen is the best guess at the offset."""

    _DRIFT = 1e-4  # Two clocks can part by this much a second, so an old guess is trusted less and less.

    def __init__(self) -> None:
        self._offset = math.inf
        self._seconds = self._latest = 0.0
        self._milliseconds: int | None = None

    def to_local(self, milliseconds: int, arrived: float) -> float:
        previous = milliseconds if self._milliseconds is None else self._milliseconds
        elapsed = ((milliseconds - previous + 2**31) % 2**32 - 2**31) / 1000  # The counter wraps every 49 days.
        self._milliseconds, self._seconds = milliseconds, self._seconds + elapsed
        self._offset = min(self._offset + max(elapsed, 0) * self._DRIFT, arrived - self._seconds)
        self._latest = max(self._latest, self._seconds + self._offset)
        return self._latest


class X11Hooks:
    def __init__(self) -> None:
        self._control = connect()
        self._controlling = threading.Lock()
        """The library waits for ever for a reply if the display goes while another thread is reading from it."""
        self._clock = ServerClock()
        self._listening = threading.Event()
        self._stopping = False
        self._button_map: dict[int, int] = {}
        self._swallowed: GrabbedKeys | SilencedKeys | None = None

    def start(
        self, emit: Callable[[InputEvent], None], fail: Callable[[RecorderError], None], swallow: Collection[str]
    ) -> None:
        self._emit, self._keyboard = emit, X11Keyboard()
        self._calibrate()
        self._swallowed = swallow_keys(self._control, swallow)
        wanted = dict.fromkeys(("core_replies", "delivered_events", "errors"), (0, 0)) | {
            "core_requests": (_CHANGE_KEYBOARD_MAPPING, _CHANGE_KEYBOARD_MAPPING),
            "device_events": (X.KeyPress, X.MotionNotify),
            "ext_requests": (0, 0, 0, 0),
            "ext_replies": (0, 0, 0, 0),
            "client_started": False,
            "client_died": False,
        }
        ranges = [wanted, wanted | self._swallowed.to_record]
        self._context = self._control.record_create_context(0, [record.AllClients], ranges)
        self._control.sync()
        self._thread = threading.Thread(target=self._listen, args=(connect(), fail), name="hooks", daemon=True)
        self._thread.start()
        if not self._listening.wait(_START_SECONDS):
            raise RecorderError("The X server does not report input.", fix="Run `criticgui doctor`.")

    def swallow(self, names: Collection[str]) -> None:
        if self._swallowed:
            with self._controlling, contextlib.suppress(*LOST):  # The listener reports it.
                self._swallowed.change(key_codes(self._control, names))

    def stop(self) -> None:
        self._stopping = True
        if self._listening.is_set():
            with self._controlling, contextlib.suppress(*LOST):
                self._control.record_disable_context(self._context)
                self._control.flush()
            self._thread.join(2)
        if self._swallowed:
            self._swallowed.close()
        disconnect(self._control)

    def _calibrate(self) -> None:
        """A property change is the cheapest way to have the server tell its time."""
        window = self._control.screen().root.create_window(0, 0, 1, 1, 0, 0, event_mask=X.PropertyChangeMask)
        for _ in range(20):
            window.change_property(Xatom.WM_NAME, Xatom.STRING, 8, b"clock")
            while (event := self._control.next_event()).type != X.PropertyNotify:
                pass
            self._clock.to_local(event.time, clock())
        window.destroy()

    def _listen(self, connection: Connection, fail: Callable[[RecorderError], None]) -> None:
        problem = RecorderError("The input listener stopped.", fix="Start the run again.")
        try:
            connection.record_enable_context(self._context, self._receive)
        except LOST:
            problem = display_lost()
        except Exception as error:
            problem = explain(error)
        if not self._stopping:
            fail(problem)
        self._keyboard.keymap.close()
        disconnect(connection)

    def _receive(self, reply: Any) -> None:
        arrived = clock()
        if reply.category == record.StartOfData:
            self._listening.set()
        elif reply.category == record.FromClient and not reply.client_swapped:
            self._read_remappings(bytes(reply.data))
        elif reply.category == record.FromServer and self._swallowed:
            for start in range(0, len(reply.data), _EVENT_BYTES):
                with self._controlling:
                    if not (raw := self._swallowed.read(reply.data[start : start + _EVENT_BYTES])):
                        continue
                    kind, detail, milliseconds, x, y, state = raw
                    event = self._translate(kind, detail, self._clock.to_local(milliseconds, arrived), x, y, state)
                if event:
                    self._emit(event)

    def _read_remappings(self, requests: bytes) -> None:
        while len(requests) >= 8:
            count, words, first, width = struct.unpack_from("=xBHBB", requests)
            if words != 2 + count * width:
                return
            for index in range(count):
                symbols = struct.unpack_from(f"={width}I", requests, 8 + 4 * width * index)
                self._keyboard.note_remapping(first + index, list(symbols))
            requests = requests[4 * words :]

    def _translate(self, kind: int, detail: int, t: float, x: int, y: int, state: int) -> InputEvent | None:
        if kind == X.KeyPress:
            self._follow_layout()
        if kind in (X.KeyPress, X.KeyRelease):
            state = self._keyboard.state.of_key(detail, kind == X.KeyPress, (x, y), state)
            return self._keyboard.translate(t, detail, state, kind == X.KeyPress)
        state = self._keyboard.state.of_pointer((x, y), state)
        if kind == X.MotionNotify:
            return Move(t=t, x=x, y=y)
        detail = self._as_mapped(detail, kind == X.ButtonPress)
        if detail in BUTTONS:
            self._keyboard.note_click()
            pressed = kind == X.ButtonPress
            return Button(t=t, x=x, y=y, button=BUTTONS[detail], pressed=pressed, modifiers=modifiers_in(state))
        if detail in WHEEL and kind == X.ButtonPress:
            return Scroll(t=t, x=x, y=y, dx=WHEEL[detail][0], dy=WHEEL[detail][1], modifiers=modifiers_in(state))
        return None

    def _as_mapped(self, button: int, pressed: bool) -> int:
        """RECORD reports a button before the pointer's map has swapped it. The map cannot change while one is down."""
        if pressed and not self._stopping:
            self._button_map = dict(enumerate(self._control.get_pointer_mapping(), 1))
        return self._button_map.get(button, button)

    def _follow_layout(self) -> None:
        if self._stopping:
            return
        self._control.sync()
        if any(event.type == X.MappingNotify for event in pending_events(self._control)):
            self._keyboard.keymap.reload()
