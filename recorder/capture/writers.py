"""Writing a take's clip and its stills, each on a thread of its own."""

import queue
import threading
import weakref
from collections import deque
from functools import reduce
from pathlib import Path

from recorder.base.geometry import Box
from recorder.capture.camera import Frame
from recorder.capture.journal import LIVE_VIDEO, JournalEntry, LineFile
from recorder.media.images import Pixels
from recorder.media.patches import Patch, PatchCutter
from recorder.media.still_record import Still, TakenKind
from recorder.media.stills import write_still
from recorder.media.video_writer import VideoWriter

_CLIP_BACKLOG_BYTES = _STILL_BACKLOG_BYTES = 100_000_000
# Enough to get over a take's start, and so few that a kill loses less than a second.
_CLIP_BACKLOG_FRAMES = 18


class ClipWriter:
    """If the encoder falls behind, frames are dropped and counted; the newest is always kept, with its true time."""

    def __init__(self, folder: Path, journal: LineFile, size: tuple[int, int], origin: float, quality: int) -> None:
        self._path, self._journal, self._origin, self._quality = folder / LIVE_VIDEO, journal, origin, quality
        self._size, self._cutter = size, PatchCutter(size)
        self._waiting: deque[tuple[float, list[Patch]]] = deque()
        self._covered: float | None = None
        self._ending = False
        self._wake = threading.Condition()
        self.dropped = 0
        self.gaps: list[tuple[float, float]] = []
        """From the first of a run of dropped frames to the next that was kept, on the live clock."""
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="clip", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        changed = frame.parts or ([frame.changed] if frame.changed else [])
        with self._wake:
            if self._is_full():
                lost_t, lost = self._waiting.pop()
                boxes = [*changed, *(patch.place for patch in lost)]
                changed = [reduce(Box.union, boxes)] if boxes else []
                goes_on = self.gaps and self.gaps[-1][1] == lost_t
                self.gaps.append((self.gaps.pop()[0] if goes_on else lost_t, frame.t))
                self.dropped += 1
            patches = self._cutter.cut(frame.pixels, changed, frame.pointer)
            if self._waiting:  # A view would keep its whole frame in memory for as long as it waits.
                patches = [Patch(place, pixels.copy()) for place, pixels in patches]
            self._waiting.append((frame.t, patches))
            self._wake.notify()

    def cover(self, t: float) -> None:
        """Every frame up to ``t`` has been added, so a salvaged clip may last until then."""
        with self._wake:
            self._covered = t
            self._wake.notify()

    def end(self, t: float) -> None:
        with self._wake:
            self._covered, self._ending = t, True
            self._wake.notify()

    def wait(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        writer = None
        try:
            while True:
                with self._wake:
                    self._wake.wait_for(lambda: self._waiting or self._covered is not None)
                    frame = self._waiting.popleft() if self._waiting else None
                    covered, ending = self._covered, self._ending
                    if frame is None:
                        self._covered = None
                if frame:
                    writer = writer or VideoWriter(self._path, self._size, self._quality)
                    self._encode(writer, *frame)
                elif covered is not None:
                    self._journal.add(JournalEntry(clip_until=round(covered - self._origin, 4)))
                    if ending:
                        break
        except Exception as error:
            self.error = error
        finally:
            try:
                if writer:
                    writer.close()
            except Exception as error:
                self.error = self.error or error

    def _encode(self, writer: VideoWriter, t: float, patches: list[Patch]) -> None:
        time = max(t - self._origin, 0.0)
        writer.write_patches(patches, time)
        self._journal.add(JournalEntry(clip_until=round(time, 4)))

    def _is_full(self) -> bool:
        held = sum(patch.pixels.nbytes for _, patches in self._waiting for patch in patches)
        return len(self._waiting) >= (2 if held > _CLIP_BACKLOG_BYTES else _CLIP_BACKLOG_FRAMES)


class StillWriter:
    """The before- and after-stills are always written. Others are skipped, and counted, if memory would run away."""

    def __init__(self, folder: Path, journal: LineFile) -> None:
        self._folder, self._journal = folder, journal
        self._waiting: queue.SimpleQueue[tuple[TakenKind, float, Frame] | None] = queue.SimpleQueue()
        self._last: tuple[weakref.ref[Pixels], object, Still] | None = None
        self._count = 0
        self.skipped = 0
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="stills", daemon=True)
        self._thread.start()

    def add(self, kind: TakenKind, time: float, frame: Frame) -> None:
        room = max(4, _STILL_BACKLOG_BYTES // frame.pixels.nbytes)
        if kind not in ("before", "after") and self._waiting.qsize() > room:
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
                self._journal.add(JournalEntry(still=self._write(*job)))
            except Exception as error:
                self.error = error

    def _write(self, kind: TakenKind, time: float, frame: Frame) -> Still:
        name = f"{kind}.png"
        if kind not in ("before", "after"):
            if self._last and self._last[0]() is frame.pixels and self._last[1] == frame.pointer:
                return self._last[2].model_copy(update={"kind": kind, "time": time})
            self._count += 1
            name = f"stills/{self._count:03}.png"
        still = write_still(self._folder, name, kind, time, frame.pixels, frame.pointer, frame.png)
        self._last = weakref.ref(frame.pixels), frame.pointer, still
        return still
