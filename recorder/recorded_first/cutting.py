"""Splitting and merging takes. Each makes new attempts, whole or not at all, and leaves its sources as they are."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate, pairwise
from pathlib import Path

from recorder.actions.code import to_code
from recorder.actions.model import Action
from recorder.base.errors import RecorderError
from recorder.base.events import Commit, Event, Foreground, Move
from recorder.base.files import sha256_of
from recorder.base.progress import Progress
from recorder.base.records import Model, read_lines
from recorder.capture.control_log import CONTROLS, ControlsAround
from recorder.capture.journal import ATTACHMENTS, EVENTS, VIDEO
from recorder.dataset.from_attempt import verified_path
from recorder.media.joining import join_clips
from recorder.media.states.comparison import compare_screens, state_differences
from recorder.media.still_record import Still
from recorder.media.stills import read_still
from recorder.media.transcode import Cut
from recorder.media.video_reader import VideoReader
from recorder.recorded_first.cut_points import CutFinder, CutPoint
from recorder.recording.loop.flags import input_flags
from recorder.store.attempt import Attempt, Flag
from recorder.store.notes import machine_tag
from recorder.store.stored import RECORD_FILE, StoredAttempt
from recorder.store.workspace import Workspace

_OF_THE_START, _OF_THE_END = ("early-input", "change-without-input"), ("unsettled", "late-change")
_FOUND_ANEW = ("cut-off", "no-input", "outside-area", "unconfirmed-text", "elevated-window", "unchanged")
_READER_MEMORY = 2**24


@dataclass(frozen=True)
class _Stretch:
    """A stretch of an attempt."""

    attempt: StoredAttempt
    start: CutPoint
    end: CutPoint

    @property
    def duration(self) -> float:
        return round(self.end.time - self.start.time, 4)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.attempt.actions[self.start.action : self.end.action]

    @property
    def from_the_start(self) -> bool:
        return self.start.still.kind == "before"

    @property
    def to_the_end(self) -> bool:
        return self.end.still.kind == "after"

    def holds(self, time: float) -> bool:
        return (self.from_the_start or time >= self.start.time) and (self.to_the_end or time < self.end.time)

    def overlaps(self, start: float, end: float) -> bool:
        """Its after-still may have been taken a little after its end."""
        return end >= self.start.time and start <= max(self.end.time, self.end.still.time)


def split_take(
    workspace: Workspace, attempt: StoredAttempt, before: Sequence[int] | None, progress: Progress | None = None
) -> list[StoredAttempt]:
    """Before these actions, or else wherever another step seems to begin, or else wherever it can be.

    In a take that was cut off, what follows the last cut has no end, and makes no part.
    """
    finder, (first, last) = CutFinder(attempt), _ends(attempt)
    if len(attempt.actions) < 2:
        raise RecorderError("The take has only one action, so it cannot be split.", where=attempt.id)
    before = before or finder.proposed() or finder.possible()
    if not before or not set(before) <= set(finder.possible()):
        what = "The take cannot be split there: a key or a button is held down, or no still was kept."
        raise RecorderError(what, where=attempt.id, fix="Choose another action.")
    points = [first, *map(finder.before, sorted(before)), last]
    parts = [_Stretch(attempt, start, end) for start, end in pairwise(filter(None, points))]
    return [_publish(workspace, [part]) for part in (progress or Progress()).track(parts)]


def merge_takes(workspace: Workspace, attempts: Sequence[StoredAttempt]) -> StoredAttempt:
    """Each must begin on the screen on which the one before it ended, or the result would hide what lay between."""
    parts = []
    for attempt in attempts:
        start, end = _ends(attempt)
        if not (start and end):
            raise RecorderError("An incomplete take cannot be merged.", where=attempt.id)
        parts.append(_Stretch(attempt, start, end))
    for one, other in pairwise(parts):
        if not _goes_on(one, other):
            what = "These takes cannot be merged: the second began on another screen than the first ended on."
            raise RecorderError(what, where=other.attempt.id, fix="Leave them as two steps.")
    return _publish(workspace, parts)


def _ends(attempt: StoredAttempt) -> tuple[CutPoint | None, CutPoint | None]:
    before, after = attempt.record.before, attempt.record.after if attempt.complete else None
    end = CutPoint(len(attempt.actions), max(attempt.record.duration, after.time), after) if after else None
    return CutPoint(0, 0.0, before) if before else None, end


def _goes_on(one: _Stretch, other: _Stretch) -> bool:
    area, stills = one.attempt.record.area, ((one.attempt, one.end.still), (other.attempt, other.start.still))
    then, now = (attempt.pixels(still, pointer=False) for attempt, still in stills)
    first, second = (still.pointer.position if still.pointer else None for _, still in stills)
    same_area = area == other.attempt.record.area
    return same_area and not compare_screens(then, now, pointers=(first, second), scale=area.scale).differences


def _publish(workspace: Workspace, parts: Sequence[_Stretch]) -> StoredAttempt:
    """The id follows from what is cut, so work that a crash or Undo makes us repeat is found already done."""
    facts = [machine_tag(), *((part.attempt.id, part.start.time, part.end.time, part.actions) for part in parts)]
    digest, source = hashlib.sha256(ascii(facts).encode()).hexdigest(), parts[0].attempt.record
    attempt_id = f"k{digest[:12]}"
    if (workspace.task_folder(source.task.task_id) / attempt_id / RECORD_FILE).exists():
        return workspace.attempt(attempt_id)
    with workspace.scratch_folder() as scratch:
        (folder := scratch / attempt_id).mkdir()
        sources = (each for part in parts for each in (*(part.attempt.record.cut_from or ()), part.attempt.id))
        fields = {
            "id": attempt_id,
            "created_at": source.created_at + timedelta(seconds=parts[0].start.time),
            "step": source.step.model_copy(update={"id": f"s{digest[12:20]}"}),
            "status": "complete",
            "cut_from": tuple(dict.fromkeys(sources)),
            "start_state": source.start_state if parts[0].from_the_start else None,
        }
        record = Attempt.model_validate(dict(source) | fields | _write_evidence(folder, parts))
        checksums = {file: sha256_of(folder / file) for file in sorted(record.files())}
        return workspace.publish(folder, record.model_copy(update={"checksums": checksums}))


def _write_evidence(folder: Path, parts: Sequence[_Stretch]) -> dict[str, object]:
    """The fields of a record that describe it."""
    source, (*offsets, duration) = parts[0].attempt.record, accumulate((part.duration for part in parts), initial=0.0)
    shifted = [(part, offset - part.start.time) for part, offset in zip(parts, offsets, strict=True)]
    actions = [
        action.but(start=_at(action.start, by), end=_at(min(action.end, part.end.time), by))
        for part, by in shifted
        for action in part.actions
    ]
    events = [event for part, by in shifted for event in _events(part, by)]
    controls = [line for part, by in shifted for line in _controls(part, by)]
    _write_lines(folder / EVENTS, events)
    if controls:
        _write_lines(folder / ATTACHMENTS / CONTROLS, controls)
    stills = _copy_stills(folder, shifted, round(duration, 4))
    frames = _write_clip(folder / VIDEO, parts)
    flags = [*input_flags(events, actions), *_inherited_flags(parts)]
    before, after = (read_still(folder, still, pointer=False) for still in (stills[0], stills[-1]))
    if not state_differences(before, after, scale=source.area.scale):
        flags.append(Flag(code="unchanged", message="The screen ended as it began.", level="info"))
    return {
        "duration": round(duration, 4),
        "stills": stills,
        "video": VIDEO if frames else None,
        "events": EVENTS,
        "attachments": {CONTROLS: f"{ATTACHMENTS}/{CONTROLS}"} if controls else {},
        "actions": actions,
        "action_code": to_code(actions, source.habits),
        "flags": list({flag.code: flag for flag in flags}.values()),
        "frames": frames,
        "frames_dropped": sum(p.attempt.record.frames_dropped for p in parts if p.from_the_start and p.to_the_end),
        "checksums": {},
    }


def _at(time: float, by: float) -> float:
    return round(time + by, 4)


def _events(part: _Stretch, by: float) -> Iterator[Event]:
    """Like any take's, they begin with where the pointer was and which window was in front."""
    if part.attempt.record.events:
        verified_path(part.attempt, part.attempt.record.events)
    events = part.attempt.events()
    for kind in () if part.from_the_start else (Move, Foreground):
        if earlier := [event for event in events if isinstance(event, kind) and event.t < part.start.time]:
            yield earlier[-1].model_copy(update={"t": _at(part.start.time, by)})
    for event in events:
        if isinstance(event, Commit):  # It may have been read a moment after the cut.
            if part.holds(event.since):
                yield event.model_copy(update={"t": _at(event.t, by), "since": _at(event.since, by)})
        elif part.holds(event.t):
            yield event.model_copy(update={"t": _at(event.t, by)})


def _controls(part: _Stretch, by: float) -> list[ControlsAround]:
    log = part.attempt.record.attachments.get(CONTROLS)
    lines = read_lines(ControlsAround, verified_path(part.attempt, log))[0] if log else []
    return [line.model_copy(update={"t": _at(line.t, by)}) for line in lines if part.holds(line.t)]


def _write_lines(path: Path, lines: Sequence[Model]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"".join(line.model_dump_json(exclude_none=True).encode() + b"\n" for line in lines))


def _copy_stills(folder: Path, shifted: Sequence[tuple[_Stretch, float]], duration: float) -> list[Still]:
    """Where two parts meet, the still is kept as a pause, so that they can be parted just there again."""

    def copy(part: _Stretch, still: Still, kind: str, time: float) -> Still:
        name = f"{kind}.png" if kind in ("before", "after") else f"stills/{len(stills):03}.png"
        pointer = still.pointer and still.pointer.model_copy(update={"under": f"pointer/under-{Path(name).name}"})
        copied = still.model_copy(update={"kind": kind, "file": name, "time": time, "pointer": pointer})
        for source, target in zip(still.files(), copied.files(), strict=True):
            (folder / target).parent.mkdir(exist_ok=True)
            shutil.copyfile(verified_path(part.attempt, source), folder / target)
        return copied

    stills: list[Still] = []
    for part, by in shifted:
        stills.append(copy(part, part.start.still, "pause" if stills else "before", _at(part.start.time, by)))
        for still in part.attempt.record.stills:
            used = still.kind == "pause" and still in (part.start.still, part.end.still)
            if still.kind in ("action", "release", "pause") and part.holds(still.time) and not used:
                stills.append(copy(part, still, still.kind, _at(still.time, by)))
    last = shifted[-1][0]
    return [*stills, copy(last, last.end.still, "after", duration)]


def _write_clip(target: Path, parts: Sequence[_Stretch]) -> int:
    with ExitStack() as stack:
        cuts = []
        for part in parts:
            record = part.attempt.record
            if record.video is None:
                return 0
            reader = VideoReader(verified_path(part.attempt, record.video), record.area.size, _READER_MEMORY)
            cuts.append((stack.enter_context(reader), Cut(part.start.time, part.end.time)))
        return join_clips(cuts, target)


def _inherited_flags(parts: Sequence[_Stretch]) -> Iterator[Flag]:
    """A warning about a take as a whole may be about any of its parts."""
    for part in parts:
        is_first, is_last = part is parts[0] and part.from_the_start, part is parts[-1] and part.to_the_end
        passed_over = [*_FOUND_ANEW, *(() if is_first else _OF_THE_START), *(() if is_last else _OF_THE_END)]
        counted = part.from_the_start and part.to_the_end  # Else a count of dropped frames is not this part's.
        for flag in part.attempt.record.flags:
            is_own = counted or flag.level == "warning" or flag.code != "frames-dropped"
            is_near = flag.during is None or any(part.overlaps(*stretch) for stretch in flag.during)
            if flag.code not in passed_over and is_own and is_near:
                yield flag.model_copy(update={"during": None})
    if not parts[-1].end.settled:
        yield Flag(code="unsettled", message="The next input came before the screen had settled.")
