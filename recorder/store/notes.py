"""What is added after recording. Notes are only ever appended, and the latest word on a matter holds."""

from typing import Literal

from pydantic import Field

from recorder.actions.model import Action
from recorder.base.geometry import Box
from recorder.base.records import Model, Record, Timestamp, new_id, now
from recorder.plan.model import Instructions
from recorder.store.attempt import Variant


class Entry(Record):
    """A line of an author's log. The id lets copies of a log merge without doubling."""

    id: str = Field(default_factory=new_id)
    author: str
    at: Timestamp = Field(default_factory=now)


class Mask(Model):
    """A part of the screen that no export may show."""

    box: Box
    size: tuple[int, int]
    """Of the still that it was drawn on. On a picture of another size the box would cover something else."""


class PrivacyNote(Entry):
    """These add up rather than override, so that no colleague's note can undo another's by coming later."""

    mask: Mask | None = None
    hidden_text: str | None = None
    lifts: str | None = None
    """The id of a note whose mask or hidden text no longer applies."""


class AttemptNote(PrivacyNote):
    """Each field that is not None overrides what the attempt, or an earlier note, says."""

    set_aside: bool | None = None
    variant: Variant | None = None
    actions: tuple[Action, ...] | None = None
    """Corrected actions. The raw events stay as they are."""
    instructions: Instructions | None = None
    """A later wording of the step, for which the attempt was confirmed to hold too."""


class TaskNote(PrivacyNote):
    step: str | None = None
    mark: Literal["skipped", "unskipped"] | None = None
    ignored_areas: tuple[Box, ...] | None = None
    """Parts of the image, such as a clock, that comparisons pass over."""
    deleted: tuple[str, ...] | None = None
    """The ids of attempts that were deleted for good. No merge or import brings them back."""
