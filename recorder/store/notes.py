"""What is added after recording. Notes are only ever appended, and the latest word on a matter holds."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from recorder.actions.model import Action
from recorder.base.geometry import Box
from recorder.base.records import Record, new_id, now
from recorder.plan.model import Instructions
from recorder.store.attempt import Variant


class Entry(Record):
    """A line of an author's log. The id lets copies of a log merge without doubling."""

    id: str = Field(default_factory=new_id)
    author: str
    at: datetime = Field(default_factory=now)


class AttemptNote(Entry):
    """Each field that is not None overrides what the attempt, or an earlier note, says."""

    set_aside: bool | None = None
    variant: Variant | None = None
    actions: tuple[Action, ...] | None = None
    """Corrected actions. The raw events stay as they are."""
    instructions: Instructions | None = None
    """A later wording of the step, for which the attempt was confirmed to hold too."""


class TaskNote(Entry):
    step: str | None = None
    mark: Literal["skipped", "unskipped"] | None = None
    ignored_areas: tuple[Box, ...] | None = None
    """Parts of the image, such as a clock, that comparisons pass over."""
