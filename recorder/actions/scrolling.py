"""Wheel and touchpad deltas into scrolls."""

import math
from collections.abc import Iterator, Sequence

from recorder.actions.model import Action
from recorder.actions.positions import apart, is_outside, pixel
from recorder.base.events import Scroll
from recorder.base.geometry import Area

_PAUSE_SECONDS = 1.0
_DRIFT = 30
_WOBBLE_NOTCHES = 0.5


def continues(burst: Sequence[Scroll], event: Scroll) -> bool:
    first = burst[0]
    return (
        event.t - burst[-1].t <= _PAUSE_SECONDS and apart(first, event) <= _DRIFT and event.modifiers == first.modifiers
    )


def scroll_actions(burst: Sequence[Scroll], area: Area) -> Iterator[Action]:
    """One for each direction taken: down and up again is not the same as no scroll. A finger's wobble is no turn."""
    first = 0
    turn: int | None = None
    ahead = back = 0j
    for index, event in enumerate(burst):
        delta = complex(event.dx, event.dy)
        if (delta * ahead.conjugate()).real >= 0:
            ahead, back, turn = ahead + back + delta, 0j, None
            continue
        back, turn = back + delta, index if turn is None else turn
        if abs(back) >= _WOBBLE_NOTCHES:
            yield _scroll(burst[first:turn], area)
            first, ahead, back, turn = turn, back, 0j, None
    yield _scroll(burst[first:], area)


def _scroll(events: Sequence[Scroll], area: Area) -> Action:
    dx, dy = math.fsum(event.dx for event in events), math.fsum(event.dy for event in events)
    first = events[0]
    return Action(
        action_type="scroll",
        position=pixel(first, area),
        value=(_meant(dx, dy), _meant(dy, dx)),
        modifiers=first.modifiers or (),
        outside=is_outside(first, area),
        start=first.t,
        end=events[-1].t,
    )


def _meant(notches: float, other_axis: float) -> float:
    if abs(notches) < min(_WOBBLE_NOTCHES, abs(other_axis) / 3):
        return 0.0
    return round(notches, 3) or 0.0  # Never -0.0.
