"""A clip's frame as the few pieces in which it differs from the frame before, with the pointer drawn in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recorder.base.geometry import Box, Point
from recorder.media.images import Pixels, PointerShape, draw_pointer, size_of

# Setting FFmpeg up for a new size costs more than converting a small part does, so patches come in few sizes.
_TILE_WIDTH, _TILE_HEIGHT = 128, 16

PlacedPointer = tuple[PointerShape, Point]


class Patch(NamedTuple):
    place: Box
    pixels: Pixels
    """A row or column short where the picture's side is odd. It may be a view of the whole frame."""


def even_size(size: tuple[int, int]) -> tuple[int, int]:
    """H.264 needs even sides, so an odd one gains a row or column: pixel positions stay those of the stills."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


class PatchCutter:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size, self._whole = size, Box(0, 0, *even_size(size))
        self._pointer: PlacedPointer | None = None
        self._has_begun = False

    def cut(self, pixels: Pixels, changed: Sequence[Box] | None, pointer: PlacedPointer | None) -> list[Patch]:
        """To be painted in order. ``changed`` holds all that differs from the last frame; None if that is unknown."""
        if size_of(pixels) != self._size:
            pixels, changed = _cut_or_padded(pixels, self._size), None
        boxes = [*changed] if changed is not None and self._has_begun else [self._whole]
        moved = pointer != self._pointer
        if self._pointer and moved:
            boxes.append(self._pointer[0].box_at(self._pointer[1]))
        patches = [Patch(tiles, pixels[tiles.slices]) for box in boxes if (tiles := self._tiles(box))]
        under = self._tiles(pointer[0].box_at(pointer[1])) if pointer else None
        if pointer and under and (moved or any(under.overlap(patch.place) for patch in patches)):
            shape, (x, y) = pointer
            patches.append(Patch(under, pixels[under.slices].copy()))
            draw_pointer(patches[-1].pixels, shape, (x - under.left, y - under.top))
        self._pointer, self._has_begun = pointer, True
        return patches

    def _tiles(self, box: Box) -> Box | None:
        """The box, widened to whole tiles of the picture."""
        left, top = box.left - box.left % _TILE_WIDTH, box.top - box.top % _TILE_HEIGHT
        right, bottom = box.right + -box.right % _TILE_WIDTH, box.bottom + -box.bottom % _TILE_HEIGHT
        return Box(left, top, right - left, bottom - top).overlap(self._whole)


def _cut_or_padded(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """When the resolution changes the clip keeps its size, so that positions in it stay true."""
    part = pixels[: size[1], : size[0]]
    return np.pad(part, ((0, size[1] - part.shape[0]), (0, size[0] - part.shape[1]), (0, 0)))
