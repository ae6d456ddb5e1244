"""The files of a take in progress. Each line is written at once, so whatever a kill leaves can be read back."""

import threading
from dataclasses import dataclass
from pathlib import Path

from recorder.base.events import Event, EventLine
from recorder.base.held_files import when_free
from recorder.base.records import Model, read_lines
from recorder.media.still_record import Still
from recorder.media.video_writer import finish_clip

EVENTS, VIDEO = "events.jsonl", "video.mp4"
JOURNAL, LIVE_VIDEO = "journal.jsonl", "live.nut"
ATTACHMENTS = "attachments"
"""A file that is put in this folder of a take is saved as an attachment, under its name."""
WORKING_FILES = (JOURNAL, LIVE_VIDEO, VIDEO, "before.png", "after.png", "stills/[0-9]*.png", "pointer/*.png")
"""What capture writes, and may go unless the attempt's record names it."""


class JournalEntry(Model):
    """Something that is now whole on disk."""

    still: Still | None = None
    clip_until: float | None = None


class LineFile:
    def __init__(self, path: Path) -> None:
        self._file = path.open("ab")
        self._lock = threading.Lock()

    def add(self, line: Model) -> None:
        with self._lock:
            self._file.write(line.model_dump_json(exclude_none=True).encode() + b"\n")
            self._file.flush()

    def close(self) -> None:
        with self._lock:
            self._file.close()


@dataclass(frozen=True)
class TakeContents:
    events: list[Event]
    stills: list[Still]
    duration: float
    frames: int
    attachments: dict[str, str]


def gather_evidence(folder: Path) -> TakeContents:
    """Read a take's folder, whole or cut off, and make its MP4. It can be repeated."""
    lines, bad_lines = read_lines(EventLine, folder / EVENTS)
    marks, bad_marks = read_lines(JournalEntry, folder / JOURNAL)
    for problem in (*bad_lines, *bad_marks):
        if isinstance(problem.__cause__, PermissionError):  # A file that is held is not one with nothing in it.
            raise problem
    duration = max((mark.clip_until for mark in marks if mark.clip_until is not None), default=-1.0)
    frames = when_free(lambda: finish_clip(folder / LIVE_VIDEO, folder / VIDEO, duration))
    stills = [mark.still for mark in marks if mark.still and all((folder / f).exists() for f in mark.still.files())]
    attachments = {
        file.name: f"{ATTACHMENTS}/{file.name}" for file in folder.glob(f"{ATTACHMENTS}/*") if file.is_file()
    }
    return TakeContents([line.root for line in lines], stills, max(duration, 0.0), frames, attachments)
