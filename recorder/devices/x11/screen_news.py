"""What is asked for every frame: where the screen was drawn on, and what the pointer does.

It is spoken in X's own bytes, since the library takes longer over these three messages than a small frame's grab.
"""

import select
import struct

from Xlib.ext import damage

from recorder.base.geometry import Box, Point
from recorder.devices.x11.connection import connect, disconnect, display_lost

_SIZE = 32
"""Of every event, and of the one reply that is asked for."""
_ERROR, _REPLY = 0, 1
_QUERY_POINTER, _DAMAGE_CREATE, _DAMAGE_SUBTRACT = 38, 1, 3
_DISPLAY_CURSOR_NOTIFY_MASK = 1


class ScreenNews:
    def __init__(self) -> None:
        self._connection = connection = connect()
        root = connection.screen().root
        connection.xfixes_query_version()
        connection.xfixes_select_cursor_input(root, _DISPLAY_CURSOR_NOTIFY_MASK)
        self._shape_event = connection.query_extension("XFIXES").first_event + 1
        if extension := connection.query_extension("DAMAGE"):
            connection.damage_query_version()
        connection.sync()  # From here on the library neither reads nor writes.
        self._socket, self._unread = connection.display.socket, b""
        self._query_pointer = struct.pack("=BxHI", _QUERY_POINTER, 2, root.id)
        self._damaged: Box | None = None
        self._damage_event: int | None = None
        self._shape_changed = True
        if extension:
            opcode, watch = extension.major_opcode, connection.display.allocate_resource_id()
            self._damage_event = extension.first_event
            self._clear_damage = struct.pack("=BBHI8x", opcode, _DAMAGE_SUBTRACT, 4, watch)
            level = damage.DamageReportBoundingBox
            self._ask_pointer(first=struct.pack("=BBHIIB3x", opcode, _DAMAGE_CREATE, 4, watch, root.id, level))

    @property
    def tells_damage(self) -> bool:
        return self._damage_event is not None

    def take_damage(self) -> Box | None:
        """Around all that was drawn since the last call. Grab after it: what is drawn meanwhile is told again."""
        while select.select([self._socket], [], [], 0)[0]:
            self._read()
        damaged, self._damaged = self._damaged, None
        if damaged is None:
            return None
        self._ask_pointer(first=self._clear_damage)  # The answer shows that the server has got that far.
        # A notice that crossed the clearing may be from either side of it, so it counts now and next time too.
        return damaged.union(self._damaged or damaged)

    def pointer(self) -> tuple[Point, bool]:
        """Its place, and whether its shape has changed since the last call."""
        place = self._ask_pointer()
        changed, self._shape_changed = self._shape_changed, False
        return place, changed

    def close(self) -> None:
        disconnect(self._connection)

    def _ask_pointer(self, first: bytes = b"") -> Point:
        try:
            self._socket.sendall(first + self._query_pointer)
        except OSError:
            raise display_lost() from None
        while (place := self._read()) is None:
            pass
        return place

    def _read(self) -> Point | None:
        """Waits for data, and notes its events. Returns the pointer's place if that was among it."""
        try:
            received = self._socket.recv(4096)
        except OSError:
            received = b""
        if not received:
            raise display_lost()
        data, place = self._unread + received, None
        whole = len(data) - len(data) % _SIZE
        self._unread = data[whole:]
        for start in range(0, whole, _SIZE):
            kind = data[start] & 0x7F
            if kind == _REPLY:
                place = struct.unpack_from("=hh", data, start + 16)
            elif kind == self._damage_event:
                box = Box(*struct.unpack_from("=hhHH", data, start + 16))
                self._damaged = box.union(self._damaged or box)
            elif kind == self._shape_event:
                self._shape_changed = True
            elif kind == _ERROR:  # It may stand in place of the reply, and only a server that is going refuses these.
                raise display_lost()
        return place
