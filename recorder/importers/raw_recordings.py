"""Raw DuckTrack and AgentNetTool recordings: one log and one video, cut into a step at each action."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Annotated

from pydantic import Field

from recorder.actions.model import Action
from recorder.actions.reducer import reduce_events
from recorder.base.errors import RecorderError
from recorder.base.events import Event, Foreground, InputHabits, Key, System
from recorder.base.geometry import Area, Box
from recorder.base.messages import Message
from recorder.base.records import Model
from recorder.export.packing import LEAD_IN
from recorder.importers.evidence import DAMAGED, ImportedEvidence, extent
from recorder.importers.files import LooseText, SourceFiles
from recorder.importers.incoming import Incoming, stable_id, unplanned_step
from recorder.importers.raw_events import (
    LINES_LOST,
    ListedStep,
    Seconds,
    read_listed_steps,
    read_raw_log,
    read_top_windows,
)
from recorder.media.images import encode_png
from recorder.media.still_record import StillKind
from recorder.media.transcode import Cut, same_shape
from recorder.media.video_reader import frame_at
from recorder.recording.loop.flags import input_flags
from recorder.store.archives import Name
from recorder.store.attempt import Flag, Origin, Task

EVENTS_FILE = "events.jsonl"
_VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".webm", ".avi")
_SYSTEMS: dict[str, System] = {"darwin": "macos", "linux": "x11"}
_STOP_HOTKEY = "ctrl+alt+t"
# Seconds.
_ROUNDING = 0.002
_JUST_BEFORE = 0.05
_SETTLING = 0.7
_LONGEST_TAIL = 5.0
_FROM_VIDEO = Flag(
    code="stills-from-video",
    message="The stills are frames of a compressed video, whose times may be half a second off.",
    level="info",
)
_UNSETTLED = Flag(code="unsettled", message="The next action came before the screen could settle.")
_OTHER_SHAPE = Flag(
    code="resolution-changed", message="The video has another shape than the screen, so positions may be off."
)
_time = attrgetter("t")
_Side = Annotated[int, Field(gt=0, le=100_000)]


class _Metadata(Model):
    """The rest names the machine, and is not read."""

    system: LooseText = ""
    screen_width: _Side | None = None
    screen_height: _Side | None = None
    start_time: LooseText = ""
    video_start_timestamp: Seconds | None = None
    obs_record_state_timings: dict[str, list[Seconds]] | None = None

    @property
    def video_start(self) -> float | None:
        """Of the two, OBS's own is the later, so no before-still shows its action's effect."""
        started = (self.obs_record_state_timings or {}).get("OBS_WEBSOCKET_OUTPUT_STARTED")
        return started[0] if started else self.video_start_timestamp


class _TaskName(Model):
    task_name: LooseText = ""


@dataclass(frozen=True)
class _Recording:
    events: list[Event]
    """In order, in seconds of the video."""
    desktop: Box
    habits: InputHabits
    video: Name | None
    flags: list[Flag]
    kept: list[tuple[float, float]] | None
    """The times that an annotator has not deleted. None if the tool kept no list of steps."""


@dataclass(frozen=True)
class _RawGesture:
    actions: list[Action]
    """In desktop units."""
    cut: Cut
    settled: bool


def read(files: SourceFiles, name: Name) -> Iterator[Incoming]:
    metadata = files.record(_Metadata, name.with_name("metadata.json")) or _Metadata()
    goal = (files.record(_TaskName, name.with_name("task_name.json")) or _TaskName()).task_name
    recording, origin = _recording(files, name, metadata)
    area = Area(box=recording.desktop, size=recording.desktop[2:])
    actions = reduce_events(recording.events, area, recording.habits)
    tool = "ducktrack" if metadata.video_start_timestamp is None else "agentnettool"
    end = actions[-1].end + _LONGEST_TAIL if actions else 0.0
    if tool == "agentnettool" and actions and (actions[-1].action_type, actions[-1].value) == ("hotkey", _STOP_HOTKEY):
        end = actions.pop().start
    run = stable_id("raw", metadata.start_time, origin)
    task = Task(task_id=f"{tool}-{stable_id(goal or run)}", query=goal)
    for index, step in enumerate(_steps(actions, end)):
        start = f"{step.actions[0].start:.3f}"
        yield Incoming(
            id=stable_id(run, start, step.actions[0].action_type),
            where=files.where(name),
            source="human_demonstration",
            task=task,
            step=unplanned_step(run, index, goal),
            run=run,
            origin=Origin(format=tool, trajectory=run, source_id=start),
            gather=partial(_gather, recording, step),
            left_out=None if _is_kept(step, recording.kept) else "removed",
        )


def _recording(files: SourceFiles, name: Name, metadata: _Metadata) -> tuple[_Recording, float]:
    """Also the time stamp that became 0."""
    system = _SYSTEMS.get(metadata.system.lower(), "windows")
    log, windows = read_raw_log(files, name, system), name.with_name("top_window.jsonl")
    origin = next((t for t in (metadata.video_start, *(each.t for each in log.events[:1])) if t is not None), 0.0)
    logged = sorted([*log.events, *(read_top_windows(files, windows) if files.has(windows) else ())], key=_time)
    events = [event.model_copy(update={"t": round(log.unpaused(event.t) - origin, 4)}) for event in logged]
    size = extent([(each.x, each.y) for each in log.events if not isinstance(each, Key)])
    videos = [each for each in files.listing(name.parent).files if each.suffix.lower() in _VIDEO_SUFFIXES]
    if videos and not (metadata.video_start is not None and metadata.screen_width and metadata.screen_height):
        what = "Without the screen's size and the video's start from metadata.json, the video cannot be cut."
        raise RecorderError(what, fix="The recording was left out. Restore that file, and import again.")
    desktop = Box(0, 0, metadata.screen_width or size[0], metadata.screen_height or size[1])
    video = min(videos, key=lambda each: _VIDEO_SUFFIXES.index(each.suffix.lower()), default=None)
    listed, kept = name.with_name("reduced_events_vis.jsonl"), None
    if files.has(listed):
        kept = _kept_times(read_listed_steps(files, listed), lambda t: log.unpaused(t) - origin)
    return _Recording(events, desktop, InputHabits(system=system), video, [LINES_LOST] * (not log.whole), kept), origin


def _kept_times(steps: Sequence[ListedStep], seconds: Callable[[float], float]) -> list[tuple[float, float]]:
    """Nothing was deleted between steps whose ids follow each other: what we find there, the tool took for no step."""
    spans, due = [(-math.inf, -math.inf)], 0
    for step in steps:
        start, end = seconds(step.start_time), seconds(step.end_time or step.start_time)
        spans.append((min(spans[-1][1], start) if step.id == due else start, end))
        due = -1 if step.id is None else step.id + 1
    return spans


def _is_kept(step: _RawGesture, kept: Sequence[tuple[float, float]] | None) -> bool:
    first, last = step.actions[0].start - _ROUNDING, max(action.end for action in step.actions) + _ROUNDING
    return kept is None or any(start <= last and first <= end for start, end in kept)


def _steps(actions: Sequence[Action], end: float) -> Iterator[_RawGesture]:
    groups, previous = list(_gestures(actions)), 0.0
    for place, group in enumerate(groups, 1):
        first, last = min(action.start for action in group), max(action.end for action in group)
        following = (groups[place][0].start if place < len(groups) else end) - _JUST_BEFORE
        start = max(min(max(first - LEAD_IN, previous), first - _JUST_BEFORE), 0.0)
        stop = max(min(following, last + _LONGEST_TAIL), last, start + _JUST_BEFORE)
        yield _RawGesture(group, Cut(round(start, 3), round(stop, 3)), following - last >= _SETTLING)
        previous = last


def _gestures(actions: Sequence[Action]) -> Iterator[list[Action]]:
    """An action each, but all that is done while a key or button is held belongs together."""
    releases = {"keydown": "keyup", "mouse down": "mouse up"}
    last_seen = {(action.action_type, action.value, action.button): at for at, action in enumerate(actions)}
    group: list[Action] = []
    awaited: set[tuple[str, object, object]] = set()
    for index, action in enumerate(actions):
        group.append(action)
        awaited.discard((action.action_type, action.value, action.button))
        release = (releases.get(action.action_type, ""), action.value, action.button)
        if last_seen.get(release, -1) > index:  # type: ignore[arg-type]
            awaited.add(release)
        if not awaited:
            yield group
            group = []


def _gather(recording: _Recording, step: _RawGesture, evidence: ImportedEvidence) -> None:
    cut, evidence.desktop, evidence.habits = step.cut, recording.desktop, recording.habits
    if recording.video:
        with evidence.optional(Message("video")):
            _add_pictures(recording.video, step, evidence)
    else:
        evidence.flag(Flag(code=DAMAGED, message="The recording came without its video.", level="info"))
    evidence.duration = evidence.duration or cut.duration
    evidence.set_actions([_in_clip(action, cut, evidence.area) for action in step.actions])
    first = bisect_left(recording.events, cut.start, key=_time)
    last = bisect_right(recording.events, cut.end, key=_time)
    window = next((each for each in reversed(recording.events[:first]) if isinstance(each, Foreground)), None)
    events = [*([window] if window else []), *recording.events[first:last]]
    evidence.add_events([event.model_copy(update={"t": cut.time(event.t)}) for event in events])
    evidence.flag(*recording.flags, *input_flags([], evidence.actions))


def _add_pictures(video: Name, step: _RawGesture, evidence: ImportedEvidence) -> None:
    cut, first, where = step.cut, step.actions[0], evidence.files.where(video)
    with evidence.video(video) as reader:
        if not reader.times[0] < first.start <= step.actions[-1].end <= reader.duration:
            what = "The video does not cover all of the log."
            raise RecorderError(what, where=where, fix="Those steps have no stills.")
        end = min(cut.end, reader.duration)
        # By kind: the time that a still is filed under, and that of its frame.
        moments: list[tuple[StillKind, float, float]] = [("before", cut.start, first.start - _JUST_BEFORE)]
        moments += [("release", a.end, a.end - _JUST_BEFORE) for a in step.actions if a.action_type == "drag to"]
        for kind, time, shown in [*moments, ("after", end, end)]:
            evidence.add_still(kind, encode_png(reader.frame(frame_at(reader.times, shown))), where, cut.time(time))
        evidence.add_clip(reader, Cut(cut.start, end))
        evidence.flag(_FROM_VIDEO, *[_UNSETTLED] * (not step.settled))
        if not same_shape(reader.size, evidence.area.box[2:]):
            evidence.flag(_OTHER_SHAPE)


def _in_clip(action: Action, cut: Cut, area: Area) -> Action:
    return action.but(
        start=cut.time(action.start),
        end=cut.time(action.end),
        position=action.position and area.to_image(*action.position),
        origin=action.origin and area.to_image(*action.origin),
        path=tuple(area.to_image(*point) for point in action.path),
    )
