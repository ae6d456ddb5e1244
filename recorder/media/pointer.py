"""The mouse pointer's shape, and drawing it into a picture."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recorder.base.geometry import Box, Point
from recorder.media.images import Pixels, size_of


@dataclass(frozen=True, eq=False)
class PointerShape:
    pixels: Pixels
    """At the scale of the frames."""
    hotspot: Point
    name: str = ""
    """The system's name for it, if any: ``arrow``, ``text``, ``hand``."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.pixels.tobytes() + repr(self.hotspot).encode()).hexdigest()[:10]

    def box_at(self, position: Point) -> Box:
        return Box(position[0] - self.hotspot[0], position[1] - self.hotspot[1], *size_of(self.pixels))


def draw_pointer(pixels: Pixels, shape: PointerShape, position: Point) -> None:
    """Blend the shape into ``pixels`` in place, as far as it lies inside them."""
    box = shape.box_at(position)
    visible = box.overlap(Box(0, 0, *size_of(pixels)))
    if visible is None:
        return
    part = shape.pixels[visible._replace(left=visible.left - box.left, top=visible.top - box.top).slices]
    alpha = part[..., 3:].astype(np.uint16)
    target = pixels[visible.slices][..., :3]
    target[:] = (part[..., :3] * alpha + target * (255 - alpha) + 127) // 255
