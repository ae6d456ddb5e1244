"""The viewer's state (attempt, comparison, selection), and the panes that follow from it."""

from dataclasses import dataclass, replace
from typing import Literal

from recorder.base.geometry import Box
from recorder.gui.language import tr
from recorder.gui.review.viewer.canvas import Pane
from recorder.gui.review.viewer.overlays import Overlay
from recorder.gui.review.viewer.pictures import Pair, Picture, Side
from recorder.media.still_record import Still
from recorder.store.reviews import EvidenceBox
from recorder.store.stored import StoredAttempt

Mode = Literal["side", "flip", "changes", "video", "still"]


@dataclass(frozen=True)
class Comparison:
    """Another attempt's still on the left, and the same still of this attempt on the right."""

    other: StoredAttempt
    name: str
    kind: Literal["before", "after"] = "after"


@dataclass
class Scene:
    attempt: StoredAttempt
    comparison: Comparison | None = None
    pair: Pair | None = None
    """None while it loads."""
    opened: bool = False
    """Whether the view has been taken to the likeliest change."""
    flipped: bool = False
    """In the flip mode: whether the first of the pair is up."""
    stop: int | None = None
    """Which of ``stops`` the view has jumped to."""
    selected: int | None = None
    still: Still | None = None
    """In the still mode: the one before an action, or before a drag's release."""
    boxes: tuple[EvidenceBox, ...] = ()

    @property
    def key(self) -> str:
        return " ".join(f"{attempt.id}/{still.file if still else ''}" for attempt, still in self.sides)

    @property
    def sides(self) -> tuple[Side, Side]:
        own, comparison = self.attempt, self.comparison
        if comparison is None:
            return (own, own.record.before), (own, own.record.after)
        other, kind = comparison.other, comparison.kind
        return (other, other.record.still(kind)), (own, own.record.still(kind))

    @property
    def stops(self) -> list[Box]:
        """Every change, and last the pointer if its shape is one."""
        if self.pair is None:
            return []
        still = self.pair.second.still
        pointer = [still.pointer.box] if self.pair.pointer_changed and still and still.pointer else []
        return [*(self.pair.changes or ()), *pointer]

    @property
    def current_stop(self) -> Box | None:
        return None if self.stop is None else self.stops[self.stop]

    def stills_of(self, kind: Literal["action", "release"]) -> dict[int, Still]:
        """By the place of the action that each belongs to."""
        record = self.attempt.record
        if not any(still.kind == kind for still in record.stills):
            return {}
        find = record.still_before if kind == "action" else record.still_before_release
        return {index: still for index, action in enumerate(self.attempt.actions) if (still := find(action))}

    def pair_panes(self, mode: Mode) -> list[Pane]:
        first, second = (self._pair_pane(side, dimmed=mode == "changes") for side in (0, 1))
        if mode == "side":
            return [first, second]
        return [first if mode == "flip" and self.flipped else second]

    def _pair_pane(self, side: int, *, dimmed: bool) -> Pane:
        kind = self.comparison.kind if self.comparison else ("before", "after")[side]
        caption = tr("Before") if kind == "before" else tr("After")
        if self.comparison:
            caption = f"{tr('This attempt') if side else self.comparison.name} · {caption}"
        if self.pair is None:
            return Pane(Picture(), caption)
        attempt, picture = self.sides[side][0], (self.pair.first, self.pair.second)[side]
        own = attempt is self.attempt
        # The after-still stays clear of rings, which would sit right on the change.
        with_actions = not side or self.comparison or self.pair.first.image is None
        overlay = Overlay(
            changes=self.pair.changes or [],
            current_change=self.current_stop,
            dimmed=dimmed and self.pair.changes is not None,
            actions=dict(enumerate(attempt.actions)) if with_actions else {},
            selected=self.selected if own else None,
            marks=self._marks_on(picture) if own else [],
        )
        if picture.image and picture.problem:
            caption = f"{caption} · {picture.problem}"
        return Pane(picture, caption, tr("This attempt has no such still."), overlay)

    def frame_pane(self, picture: Picture, frames: int) -> Pane:
        caption = tr("Video")
        if picture.frame is not None:
            caption = tr("Frame {} of {} · {:.3f} s").format(picture.frame + 1, frames, picture.time)
        return self._moment_pane(picture, caption)

    def still_pane(self, picture: Picture | None) -> Pane:
        release = self.still is not None and self.still.kind == "release"
        caption = tr("Just before the release of action {}") if release else tr("Just before action {}")
        return self._moment_pane(picture or Picture(), caption.format((self.selected or 0) + 1))

    def _moment_pane(self, picture: Picture, caption: str) -> Pane:
        overlay = Overlay(marks=self._marks_on(picture), selected=self.selected)
        if self.selected is not None:
            overlay = replace(overlay, actions={self.selected: self.attempt.actions[self.selected]})
        return Pane(picture, caption, overlay=overlay)

    def _marks_on(self, picture: Picture) -> list[Box]:
        file = picture.still.file if picture.still else None
        return [mark.box for mark in self.boxes if mark.still == file and (file or mark.time == picture.time)]

    def changes_text(self) -> str:
        if self.pair is None:
            return ""
        if self.pair.changes is None:
            return tr("Nothing to compare")
        if self.stop is not None:
            box = self.stops[self.stop]
            return tr("Change {} of {} · {}×{} px").format(self.stop + 1, len(self.stops), box.width, box.height)
        if not self.pair.changes:
            return tr("Only the pointer changed") if self.stops else tr("No pixel changed")
        return tr("1 change") if len(self.stops) == 1 else tr("{} changes").format(len(self.stops))
