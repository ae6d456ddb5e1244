"""What a record says of a still. It is apart from the pixels, so that reading records does not load numpy."""

from typing import Literal

from recorder.base.geometry import Box, Point
from recorder.base.records import Model, RelativePath

StillKind = Literal["before", "after", "action", "release"]
TakenKind = StillKind | Literal["pause"]
"""A ``pause`` is a place at which a take that was recorded first may be cut. It is never exported."""


class StillPointer(Model):
    position: Point
    shape: RelativePath
    """A PNG named after its content: equal names mean equal shapes, across attempts too."""
    hotspot: Point
    name: str = ""
    box: Box
    """The part of the still that the pointer was drawn over."""
    under: RelativePath
    """That part as it was without the pointer."""


class PaintedPointer(Model):
    """What an export says of the pointer in a still. Its shape, and what it hides, are not known."""

    position: Point
    name: str = ""


class Still(Model):
    kind: str
    """A ``StillKind``, or a later version's, which readers pass over.

    ``action`` is the screen just before an action began; ``release`` is just before a drag ended.
    """
    file: RelativePath
    time: float
    """Seconds of the clip. For ``action`` and ``release``, the time of the event that the still precedes."""
    pointer: StillPointer | None = None
    painted_pointer: PaintedPointer | None = None

    def files(self) -> list[str]:
        return [self.file, *((self.pointer.shape, self.pointer.under) if self.pointer else ())]
