"""One imported attempt's stills, clip and actions, put together in its folder. Nothing absent is made up."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from recorder.actions.code import to_code
from recorder.actions.model import Action
from recorder.actions.parse import parse_code
from recorder.base.errors import RecorderError
from recorder.base.events import Event, InputHabits, System
from recorder.base.files import sha256_of
from recorder.base.geometry import Area, Box
from recorder.base.messages import Message, sentences
from recorder.base.progress import Progress
from recorder.importers.agent_code import what_ran
from recorder.importers.files import SourceFiles, inside
from recorder.media.still_record import PaintedPointer, Still, StillKind
from recorder.media.transcode import Cut, adopt_clip
from recorder.media.video_reader import VideoReader
from recorder.store.archives import Name
from recorder.store.attempt import Flag

DAMAGED = "damaged-source"
UNREAD_CODE = "code-not-understood"
ORDER_GUESSED = "order-guessed"
PIXEL_LIMIT = 64_000_000
_VIDEO, _EVENTS = "video.mp4", "events.jsonl"
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP")
_KEPT_AS_IT_IS = {"PNG": "png", "JPEG": "jpg"}
_MEND = Message("The attempt came in without it. Restore the file, and import again.")


class ImportedEvidence:
    def __init__(self, files: SourceFiles, folder: Path, where: str, progress: Progress) -> None:
        """``folder`` lies in one that is the import's own, for scratch files."""
        self.files, self.folder, self._where, self._progress = files, folder, where, progress
        self.thorough = True
        """Whether each picture is decoded to the end, which is most of the work."""
        self.sources: dict[str, str] = {}
        """Where each still's file came from."""
        self.size: tuple[int, int] | None = None
        """Of the first still."""
        self.desktop: Box | None = None
        """What the stills show, in the units of the events, where those are not their pixels."""
        self.scale, self.habits, self.complete = 1.0, InputHabits(), True
        self.stills: list[Still] = []
        self.actions: tuple[Action, ...] = ()
        self.code = ""
        self.flags: dict[str, Flag] = {}
        self.duration = 0.0
        self.frame_times: list[float] = []
        self.marks: dict[str, object] = {}
        """The fields of the attempt's review that point into these stills and frames."""

    def flag(self, *flags: Flag) -> None:
        self.flags |= {flag.code: flag for flag in flags}

    @contextmanager
    def optional(self, part: Message) -> Iterator[None]:
        """A damaged part costs the attempt only that part."""
        whole = False
        with self.files.reporting(self._where, _MEND):
            yield
            whole = True
        if not whole:
            self.flag(Flag(code=DAMAGED, message=Message("The source's {} was missing or damaged.", part)))

    def add_named_still(self, kind: StillKind, folder: Name, relative: str | None, **details: Any) -> str | None:
        """``relative`` is as the log has it; None if the source never had such a picture. Returns the new name."""
        if relative:
            with self.optional(Message("screenshot")):
                name = inside(folder, relative)
                self.add_still(kind, self.files.read(name), self.files.where(name), **details)
                return self.stills[-1].file
        return None

    def add_still(
        self, kind: StillKind, data: bytes, where: str, time: float = 0.0, pointer: PaintedPointer | None = None
    ) -> None:
        data, suffix, size = _checked_picture(data, where, thorough=self.thorough)
        self.size = self.size or size
        if size != self.size:
            self.flag(Flag(code="resolution-changed", message="The stills differ in size."))
        repeated = kind not in ("before", "after") or any(still.kind == kind for still in self.stills)
        file = f"{kind}-{len(self.stills):03}.{suffix}" if repeated else f"{kind}.{suffix}"
        (self.folder / file).write_bytes(data)
        self.sources[file] = where
        self.stills.append(Still(kind=kind, file=file, time=time, painted_pointer=pointer))

    @contextmanager
    def video(self, name: Name) -> Iterator[VideoReader]:
        path = self.files.on_disk(name, self.folder.parent)
        try:
            with VideoReader(path, self.size, memory=0) as reader:
                if not 0 < reader.size[0] * reader.size[1] <= PIXEL_LIMIT:
                    raise RecorderError("The video's frames are empty or too large.", where=path)
                yield reader
        except RecorderError as error:
            if error.where != str(path):
                raise
            raise RecorderError("The video cannot be read.", where=self.files.where(name)) from None

    def add_clip(self, reader: VideoReader, cut: Cut | None = None) -> None:
        """With no ``cut``, all of the video."""
        target = self.folder / _VIDEO
        try:
            adopt_clip(reader, target, cut, self.size or reader.size, self._progress)
            with VideoReader(target, self.size, memory=0) as written:
                written.frame(0)
                self.duration, self.frame_times = written.duration, written.times
        finally:
            if not self.frame_times:
                target.unlink(missing_ok=True)

    def add_events(self, events: Sequence[Event]) -> None:
        (self.folder / _EVENTS).write_bytes("".join(event.model_dump_json() + "\n" for event in events).encode())

    def set_actions(self, actions: Sequence[Action]) -> None:
        self.actions, self.code = tuple(actions), to_code(actions, self.habits)

    def set_wait(self) -> None:
        """For a log that does not say how long."""
        self.actions, self.code = (Action(action_type="wait"),), "# wait"

    def read_code(self, code: str, *, fractions: bool = False) -> None:
        """The code is written anew from its actions: in pixels, and without the agent's thoughts."""
        try:
            self.set_actions(parse_code(code, self.size if fractions else None))
        except RecorderError as refusal:
            self.keep_as_text(code, refusal.what)

    def read_agents_code(self, code: str, systems: Sequence[System]) -> None:
        """As far as it had any effect on one of these systems, of which the first is the likeliest."""
        self.habits = InputHabits(system=systems[0])
        try:
            actions, flags = what_ran(code, systems)
        except RecorderError as refusal:
            self.keep_as_text(code, refusal.what)
        else:
            self.set_actions(actions)
            self.flag(*flags)

    def keep_as_text(self, code: str, why: str) -> None:
        """As comments, so that whoever replays an export does not run it either."""
        self.code = "\n".join(f"# {line}" for line in code.replace("\0", "\ufffd").strip().splitlines())
        self.flag(Flag(code=UNREAD_CODE, message=sentences("The action is kept as text only.", why)))

    @property
    def area(self) -> Area:
        size = self.size or (self.desktop[2:] if self.desktop else extent(_points(self.actions)))
        return Area(box=self.desktop or Box(0, 0, *size), size=size, scale=self.scale)

    def fields(self) -> dict[str, object]:
        """Those of the attempt's record that the evidence decides."""
        checksums = {file.name: sha256_of(file) for file in sorted(self.folder.iterdir())}
        return {
            "area": self.area,
            "habits": self.habits,
            "status": "complete" if self.complete else "incomplete",
            "duration": self.duration,
            "stills": self.stills,
            "video": _VIDEO if _VIDEO in checksums else None,
            "events": _EVENTS if _EVENTS in checksums else None,
            "actions": self.actions,
            "action_code": self.code,
            "flags": tuple(self.flags.values()),
            "frames": len(self.frame_times),
            "checksums": checksums,
        }


def extent(points: Sequence[tuple[float, float]]) -> tuple[int, int]:
    """With no picture to go by, the screen was at least this large."""
    return int(max([0, *(x for x, _ in points)])) + 1, int(max([0, *(y for _, y in points)])) + 1


def _points(actions: Sequence[Action]) -> list[tuple[float, float]]:
    return [point for action in actions for point in (action.position, action.origin, *action.path) if point]


def _checked_picture(data: bytes, where: str, *, thorough: bool) -> tuple[bytes, str, tuple[int, int]]:
    """The bytes to store, their suffix and their size. Decoded in full, since a cut-off file has a good header."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > PIXEL_LIMIT:
                what = Message("The picture has more than the limit of {:,} pixels.", PIXEL_LIMIT)
                raise RecorderError(what, where=where)
            if thorough:
                image.load()
            if image.format in _KEPT_AS_IT_IS:
                return data, _KEPT_AS_IT_IS[image.format], image.size
            image.convert("RGB").save(converted := io.BytesIO(), "PNG")
            return converted.getvalue(), "png", image.size
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise RecorderError("This is not a whole PNG, JPEG, WebP or BMP picture.", where=where) from None
