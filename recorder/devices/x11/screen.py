"""The screen and the pointer. DAMAGE says where pixels may have changed, so a still screen costs nothing."""

import contextlib

import numpy as np
from Xlib import error

from recorder.base.errors import RecorderError
from recorder.base.geometry import Box
from recorder.base.messages import Message
from recorder.devices.mss_screen import MssGrabber
from recorder.devices.protocols import GrabMethod, LivePointer
from recorder.devices.x11.connection import LOST, connect, disconnect, display_lost
from recorder.devices.x11.lock import LockWatch
from recorder.devices.x11.screen_news import ScreenNews
from recorder.devices.x11.shared_memory import SharedMemory
from recorder.media.images import Pixels, PointerShape


class X11Screen:
    def __init__(self) -> None:
        self._connection = connection = connect()
        self._root = connection.screen().root
        self._grabber = MssGrabber()
        self._shared: SharedMemory | None = None
        if connection.query_extension("MIT-SHM"):
            with contextlib.suppress(RecorderError):
                self._shared = SharedMemory(connection.screen().width_in_pixels, connection.screen().height_in_pixels)
        self._news = ScreenNews()
        connection.xfixes_query_version()
        self._lock: LockWatch | None = None
        self._shape: PointerShape | None = None

    def grab(self, box: Box) -> Pixels:
        return self.peek(box).copy()

    def peek(self, box: Box) -> Pixels:
        return self._shared.peek(box) if self._shared else self._grabber.grab(box)

    def method(self) -> GrabMethod:
        if not self._news.tells_damage:
            return GrabMethod("mss", False, Message("The X server has no DAMAGE extension."))
        return GrabMethod("X11 DAMAGE", True)

    def part_to_grab(self, box: Box) -> Box | None:
        if not self._news.tells_damage:
            return box
        damaged = self._news.take_damage()
        return damaged and damaged.overlap(box)

    def pointer(self) -> LivePointer | None:
        (x, y), shape_changed = self._news.pointer()
        if shape_changed:
            self._shape = self._read_shape()
        return LivePointer(x, y, self._shape)

    def is_locked(self, monitor: Box) -> bool:
        try:
            self._lock = self._lock or LockWatch()
            return self._lock.is_locked(monitor)
        except LOST:
            raise display_lost() from None

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        self._grabber.close()
        if self._shared:
            self._shared.close()
        self._news.close()
        disconnect(self._connection)

    def _read_shape(self) -> PointerShape | None:
        try:
            image = self._connection.xfixes_get_cursor_image(self._root)
        except error.XError:  # The program that made the shape has gone.
            return None
        except LOST:
            raise display_lost() from None
        pixels = np.array(image.cursor_image, "<u4").view(np.uint8).reshape(image.height, image.width, 4)
        alpha = pixels[..., 3:].astype(np.uint16)
        if not alpha.any():
            return None
        pixels[..., :3] = np.minimum(pixels[..., :3].astype(np.uint16) * 255 // np.maximum(alpha, 1), 255)
        return PointerShape(pixels, (image.xhot, image.yhot))
