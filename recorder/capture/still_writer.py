"""Writing a take's stills on a thread of its own."""

import queue
import threading
import weakref
from pathlib import Path

from recorder.capture.camera import Frame
from recorder.capture.journal import LineFile, Mark
from recorder.media.images import Pixels
from recorder.media.stills import Still, StillKind, write_still

_BACKLOG_BYTES = 100_000_000


class StillWriter:
    """The before- and after-stills are always written. Others are skipped, and counted, if memory would run away."""

    def __init__(self, folder: Path, journal: LineFile) -> None:
        self._folder, self._journal = folder, journal
        self._waiting: queue.SimpleQueue[tuple[StillKind, float, Frame] | None] = queue.SimpleQueue()
        self._last: tuple[weakref.ref[Pixels], object, Still] | None = None
        self._count = 0
        self.skipped = 0
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="stills", daemon=True)
        self._thread.start()

    def add(self, kind: StillKind, time: float, frame: Frame) -> None:
        if kind in ("action", "release") and self._waiting.qsize() > max(4, _BACKLOG_BYTES // frame.pixels.nbytes):
            self.skipped += 1
        else:
            self._waiting.put((kind, time, frame))

    def end(self) -> None:
        self._waiting.put(None)

    def wait(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        while job := self._waiting.get():
            try:
                self._journal.add(Mark(still=self._write(*job)))
            except Exception as error:
                self.error = error

    def _write(self, kind: StillKind, time: float, frame: Frame) -> Still:
        name = f"{kind}.png"
        if kind in ("action", "release"):
            if self._last and self._last[0]() is frame.pixels and self._last[1] == frame.pointer:
                return self._last[2].model_copy(update={"kind": kind, "time": time})
            self._count += 1
            name = f"stills/{self._count:03}.png"
        still = write_still(self._folder, name, kind, time, frame.pixels, frame.pointer, frame.png)
        self._last = weakref.ref(frame.pixels), frame.pointer, still
        return still
