"""Whether two screens show the same state of an application."""

from collections.abc import Iterable

import numpy as np

from recorder.base.geometry import Box, Point
from recorder.media.changes import changed_regions, is_caret
from recorder.media.images import Pixels

# Gradients and shadows are dithered, and come out a little differently each time.
_NOISE = 6
# What lights up under the pointer is a faint tint, perhaps with a border; a tick, a letter or a pressed button is more.
_HOVER_TINT, _HOVER_BORDER = 30, 80
_HOVER_HEIGHT = 80
_SHORTEST_CARET = 12


def state_differences(
    expected: Pixels, seen: Pixels, *, ignore: Iterable[Box] = (), pointers: Iterable[Point] = (), scale: float = 1.0
) -> list[Box]:
    """What differs, apart from a blinking caret, the highlight under a pointer, and the ignored areas.

    Both pictures must be without the pointer. ``pointers`` says where it was in each.
    """
    boxes = changed_regions(expected, seen, tolerance=_NOISE, ignore=ignore)
    if expected.shape != seen.shape:
        return boxes
    points = list(pointers)
    boxes = [box for box in boxes if not _is_highlight(expected[box.slices], seen[box.slices], box, points, scale)]
    carets = [box for box in boxes if _is_caret(expected[box.slices], seen[box.slices], box, scale)]
    # Two carets mean that it stands somewhere else, which is a difference.
    return [box for box in boxes if box not in carets] if len(carets) == 1 else boxes


def _contrast(one: Pixels, other: Pixels) -> Pixels:
    distance: Pixels = (np.maximum(one, other) - np.minimum(one, other))[..., :3].max(axis=2)
    return distance


def _is_highlight(one: Pixels, other: Pixels, box: Box, pointers: list[Point], scale: float) -> bool:
    if box.height > _HOVER_HEIGHT * scale or not any(box.grown(4).contains(*point) for point in pointers):
        return False
    contrast = _contrast(one, other)
    return bool(contrast.max() <= _HOVER_BORDER and np.median(contrast) <= _HOVER_TINT)


def _is_caret(one: Pixels, other: Pixels, box: Box, scale: float) -> bool:
    """Taller than a letter l, and solid from top to bottom."""
    if not is_caret(box, scale) or box.height < _SHORTEST_CARET * scale:
        return False
    return bool((_contrast(one, other).max(axis=1) > _NOISE).mean() > 0.6)
