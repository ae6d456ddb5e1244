"""Looking at the recorded area, and remembering its last few states."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property, reduce

from recorder.base.errors import RecorderError
from recorder.base.events import clock
from recorder.base.geometry import Area, Box, Point
from recorder.base.messages import Message
from recorder.base.records import Model
from recorder.capture.canvases import Canvases
from recorder.devices.android.choice import PhoneChoice
from recorder.devices.protocols import Device, Monitor
from recorder.devices.slow_screen import SlowScreen
from recorder.media.changes import changed_parts
from recorder.media.images import Pixels, PointerShape, size_of
from recorder.media.stills import encode_still

# Events are stamped when they happen but arrive a little later; the past is kept for that long.
_MEMORY_SECONDS = 0.25
_MEMORY_BYTES = 50_000_000
# Some drawing (overlays, page flips) is never announced, so the screen is also grabbed unasked: at every look
# once that has shown something, and half as often each time that it shows nothing.
_LEAST_TRUST_SECONDS, _FIRST_TRUST_SECONDS, _MOST_TRUST_SECONDS = 0.01, 1.0, 4.0
_RESTING_POINTER_SECONDS = 0.2


class RecordingTarget(Model):
    """What to record: a monitor, a box of the desktop, or a phone."""

    monitor: int = 0
    box: Box | None = None
    phone: PhoneChoice | None = None

    def locate(self, monitors: list[Monitor]) -> tuple[Box, Monitor]:
        if self.box is None:
            if not 0 <= self.monitor < len(monitors):
                what = Message("There is no monitor {}.", self.monitor + 1)
                raise RecorderError(what, fix=Message("Choose one from 1 to {}.", len(monitors)))
            return monitors[self.monitor].box, monitors[self.monitor]
        touched = [(part, monitor) for monitor in monitors if (part := monitor.box.overlap(self.box))]
        if not touched:
            raise RecorderError("The recorded area lies on no monitor.", fix="Choose the area again.")
        box = touched[0][0]
        for part, _ in touched:
            box = box.union(part)
        return box, max(touched, key=lambda pair: pair[0].width * pair[0].height)[1]


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    """When the grab ended, so that nothing in the picture is later than its time."""
    pixels: Pixels
    """Without the pointer. Never modified; frames in which only the pointer moved share the array."""
    pointer: tuple[PointerShape, Point] | None
    changed: Box | None
    """Against the frame before; None if only the pointer changed."""
    parts: tuple[Box, ...] = ()
    """Smaller boxes that hold all of that change, if they are known."""

    @cached_property
    def png(self) -> bytes:
        """Kept, since one step's after-still is the next one's before-still."""
        return encode_still(self.pixels, self.pointer)


class Camera:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._screen = device.screen()
        self._frames: deque[Frame] = deque()
        self._layout: list[Monitor] = []
        self._grabbed = self._pointer_seen = 0.0
        self._trust_seconds = _FIRST_TRUST_SECONDS
        self._canvases = Canvases()
        self._monitor: Box
        self._target = RecordingTarget()
        self.area: Area

    def warm_up(self) -> None:
        """The system's notices of change may take a second to start, which must not fall in a take."""
        self._screen.method()

    def aim(self, target: RecordingTarget) -> Frame:
        """Find the target as the monitors are now, and take a first look."""
        monitors, self._target = self._device.monitors(), target
        box, monitor = target.locate(monitors)
        if self._layout and monitors != self._layout:
            self._screen.close()
            self._screen = self._device.screen()
        self._layout, self._monitor = monitors, monitor.box
        pixels = self._screen.grab(box)
        self._grabbed = clock()
        self._canvases.start_from(pixels)
        self.area = Area(box=box, size=size_of(pixels), scale=monitor.scale)
        self._frames = deque([Frame(self._grabbed, pixels, self._pointer(), Box(0, 0, *self.area.size))])
        return self.latest

    @property
    def latest(self) -> Frame:
        return self._frames[-1]

    @property
    def seen_until(self) -> float:
        """The latest picture is known to have held until then. On a phone that is a while ago."""
        return self._screen.seen_until if isinstance(self._screen, SlowScreen) else math.inf

    def follow(self) -> Frame | None:
        """Like ``look``, outside a take: an app may turn a phone's screen."""
        return self.aim(self._target) if self._target.phone and self.monitors_changed() else self.look()

    def monitors_changed(self) -> bool:
        return self._device.monitors() != self._layout

    def is_locked(self) -> bool:
        return self._screen.is_locked(self._monitor)

    def look(self, *, force: bool = False, pointer_at_rest: bool = False) -> Frame | None:
        """The new frame, if the picture or the pointer has changed. A pointer at rest is asked after less often."""
        last, pixels, t = self.latest, self.latest.pixels, clock()
        parts: tuple[Box, ...] = ()
        announced = self._screen.part_to_grab(self.area.box)
        if force or t - self._grabbed > self._trust_seconds:
            pixels, parts = self._refreshed(pixels, self.area.box)
            self._grabbed = t = clock()
            if not announced:
                trust = _LEAST_TRUST_SECONDS if parts else 2 * self._trust_seconds
                self._trust_seconds = min(trust, _MOST_TRUST_SECONDS)
        elif announced:
            pixels, parts = self._refreshed(pixels, _widened(announced, self.area.box))
            t = clock()
        pointer = last.pointer
        if force or not pointer_at_rest or t - self._pointer_seen >= _RESTING_POINTER_SECONDS:
            pointer, self._pointer_seen = self._pointer(), t
        if not parts and pointer == last.pointer:
            return None
        self._frames.append(Frame(t, pixels, pointer, reduce(Box.union, parts) if parts else None, parts))
        while len(self._frames) > 3 and (
            self._frames[1].t < t - _MEMORY_SECONDS or len(self._frames) * pixels.nbytes > _MEMORY_BYTES
        ):
            self._frames.popleft()
        return self.latest

    def before(self, t: float) -> Frame:
        """The screen as it was last seen before a moment ago; the oldest look that is remembered, at worst."""
        return next((frame for frame in reversed(self._frames) if frame.t <= t), self._frames[0])

    def since(self, frame: Frame) -> list[Frame]:
        return [later for later in self._frames if later.t > frame.t]

    def close(self) -> None:
        self._screen.close()

    def _refreshed(self, pixels: Pixels, part: Box) -> tuple[Pixels, tuple[Box, ...]]:
        """The picture with one part of the desktop grabbed anew, and what changed in it."""
        grabbed = self._screen.peek(part)
        place = Box(0, 0, *self.area.size) if part == self.area.box else self.area.box_in_image(part)
        if place is None or size_of(grabbed) != (place.width, place.height):
            raise RecorderError("The screen's size changed.")
        found = changed_parts(pixels[place.slices], grabbed)
        parts = tuple(box._replace(left=box.left + place.left, top=box.top + place.top) for box in found)
        return self._canvases.paint(grabbed, place, parts) if parts else pixels, parts

    def _pointer(self) -> tuple[PointerShape, Point] | None:
        pointer = self._screen.pointer()
        if pointer is None or pointer.shape is None or not self.area.box.contains(pointer.x, pointer.y):
            return None
        return pointer.shape, self.area.to_image(pointer.x, pointer.y)


def _widened(part: Box, whole: Box) -> Box:
    """Whole rows lie in one piece in memory, and are compared a third faster than rows that lack their ends."""
    return part._replace(left=whole.left, width=whole.width) if part.width > 0.75 * whole.width else part


def refuse_black(frame: Frame) -> None:
    if not frame.pixels[::8, ::8, :3].any() and not frame.pixels[..., :3].any():
        raise RecorderError(
            "The recorded area is entirely black.",
            fix="Put the application in it. If it is there, the system is withholding the picture: unlock the "
            "screen, allow screen recording, and keep a remote desktop's window open.",
        )
