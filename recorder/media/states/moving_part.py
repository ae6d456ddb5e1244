"""One thing on a screen that changes by itself, such as a clock or a spinner, and how to know it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from recorder.base.geometry import Box
from recorder.media.images import PixelMask, Pixels, size_of
from recorder.media.states.ink import FAINTEST_INK, NOISE, alike, clipped, contrast, main_colour, rim, runs

_SURROUNDINGS = 10
_MOST_GROWTH = 40
# 11:11 has little more than half the ink of 08:08.
_INK_RANGE = 1.9


@dataclass(frozen=True, eq=False)
class MovingPart:
    screen: tuple[int, int]
    box: Box
    looks: tuple[Pixels, ...]
    """Pictures of it with its surroundings, as ``surrounded`` cuts them."""
    period: float | None = None
    """The longest that it was seen to stand still, in seconds; None if it was not watched for long enough."""

    def is_in(self, pixels: Pixels) -> bool:
        """The surroundings are the same, and the box has about as much ink of the same colour in the same places."""
        if size_of(pixels) != self.screen:
            return False
        look = pixels[surrounded(self.box, self.screen).slices]
        changed_around = contrast(look, self.looks[0])[~self._inside] > NOISE
        if changed_around.sum() > 0.03 * changed_around.size:
            return False
        if self.period is not None and len(self.looks) == 2:  # It blinks, so it has no third look.
            return any(alike(look[self._inside], known[self._inside]) for known in self.looks)
        ink, colour = self._ink(look), self._colour(look)
        amounts = np.linalg.norm(self._colours, axis=1)
        amount = np.linalg.norm(colour)
        if not amounts.min() / _INK_RANGE <= amount <= amounts.max() * _INK_RANGE:
            return False
        same_colour = (self._colours @ colour >= 0.98 * amounts * amount)[amounts > 0].any()
        return bool(same_colour and (ink & ~self._inked).sum() <= 0.1 * ink.sum())

    @cached_property
    def _inside(self) -> PixelMask:
        inside = np.zeros(self.looks[0].shape[:2], bool)
        inside[
            self.box._replace(left=min(self.box.left, _SURROUNDINGS), top=min(self.box.top, _SURROUNDINGS)).slices
        ] = True
        return inside

    @cached_property
    def _paper(self) -> Pixels:
        return main_colour(self.looks[0])

    @cached_property
    def _colours(self) -> NDArray[np.float64]:
        return np.array([self._colour(look) for look in self.looks])

    @cached_property
    def _inked(self) -> PixelMask:
        """Where it has had ink, or nearly. In a line of figures that is anywhere."""
        if self.box.width > 2.5 * self.box.height:
            return self._inside
        inked, reach = np.any([self._ink(look) for look in self.looks], axis=0), max(2, self.box.height // 8)
        for axis in (0, 1):
            padded = np.pad(inked, [(reach, reach) if each == axis else (0, 0) for each in (0, 1)])
            inked = sliding_window_view(padded, 2 * reach + 1, axis=axis).any(axis=-1)
        return np.asarray(inked)

    def _ink(self, look: Pixels) -> PixelMask:
        return (contrast(look, self._paper) > FAINTEST_INK) & self._inside

    def _colour(self, look: Pixels) -> NDArray[np.float64]:
        """The sum of its ink in each channel."""
        return np.asarray((look[self._inside][:, :3].astype(float) - self._paper[:3]).sum(axis=0))


def surrounded(box: Box, screen: tuple[int, int]) -> Box:
    return box.grown(_SURROUNDINGS).overlap(Box(0, 0, *screen)) or box


def distinct(looks: Sequence[Pixels]) -> tuple[Pixels, ...]:
    kept: list[Pixels] = []
    for look in looks:
        if not any(alike(look, known) for known in kept):
            kept.append(look.copy())
    return tuple(kept)


def whole_figure(pixels: Pixels, changed: Box) -> Box:
    """The box grown over the ink that touches it: from an arc to its ring. As it was, if there is no end to that."""
    paper, box = main_colour(pixels[changed.grown(4).slices]), changed
    for _ in range(_MOST_GROWTH):
        around = clipped(box.grown(1), pixels)
        ink = contrast(pixels[around.slices], paper) > FAINTEST_INK
        if not rim(ink).any():
            return box
        left, top, right, bottom = (int(side.any()) for side in (ink[:, 0], ink[0], ink[:, -1], ink[-1]))
        box = clipped(Box(box.left - left, box.top - top, box.width + left + right, box.height + top + bottom), pixels)
    return changed


def whole_clock(pixels: Pixels, digits: Box) -> Box | None:
    """The time that some digits belong to: pairs of figures with colons between them. None if there is no colon."""
    height = digits.height
    line = clipped(Box(digits.left - 8 * height, digits.top, digits.width + 16 * height, height), pixels)
    strength = contrast(pixels[line.slices], main_colour(pixels[digits.grown(4).slices]))
    ink = strength > 0.4 * strength[:, digits.left - line.left : digits.right - line.left].max()
    glyphs = runs(ink.any(axis=0))

    def is_colon(start: int, end: int) -> bool:
        dots = runs(ink[:, start:end].any(axis=1))
        return end - start <= 0.4 * height and len(dots) == 2 and all(b - a <= 0.35 * height for a, b in dots)

    def is_figure(start: int, end: int) -> bool:
        return bool(ink[:, start:end].any(axis=1).mean() >= 0.75)

    def pair_beside(colon: int, step: int) -> int:
        """The furthest glyph of the two figures on one side of a colon. A space ends them early."""
        last = colon
        while 0 <= last + step < len(glyphs) and abs(last - colon) < 2 and is_figure(*glyphs[last + step]):
            before, after = sorted((glyphs[last], glyphs[last + step]))
            span = abs(glyphs[last + step][step > 0] - glyphs[colon][step > 0])
            if after[0] - before[1] > 0.6 * height or span > 2.3 * height:
                break
            last += step
        return last

    times: list[Box] = []
    for index, glyph in enumerate(glyphs):
        if is_colon(*glyph) and (first := pair_beside(index, -1)) < index < (last := pair_beside(index, 1)):
            time = Box(line.left + glyphs[first][0], line.top, glyphs[last][1] - glyphs[first][0], line.height)
            times.append(times.pop().union(time) if times and times[-1].overlap(time) else time)
    clock = next((time.union(digits) for time in times if time.overlap(digits)), None)
    # A 1 is narrower than the figure that will follow it.
    spare = height // 3
    return clock and clipped(Box(clock.left - spare, clock.top - 1, clock.width + 2 * spare, clock.height + 2), pixels)
