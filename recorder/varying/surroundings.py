"""What lay around each pointer action of an attempt: by its programs' word where that was kept, else by the pixels."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from recorder.actions.model import Action
from recorder.base.geometry import Box
from recorder.base.records import read_lines
from recorder.capture.control_log import CONTROLS, ControlsAround
from recorder.devices.controls import Control
from recorder.media.changes import changed_box
from recorder.media.drawn_controls import controls_at, empty_spots
from recorder.media.outlines import gap_between
from recorder.media.screen_parts import ScreenParts
from recorder.media.still_record import Still
from recorder.media.words import words_around
from recorder.store.stored import StoredAttempt
from recorder.varying.variation import Surroundings, Widget

_SAME_MOMENT = 0.002
_MOST_NEIGHBOURS = 6
_HIGHEST_CONTROL = 120
"""Anything higher is a document or a list, in which the place matters more than the control."""
_OTHER_KIND, _OUT_OF_LINE, _OTHER_SIZE = 80, 40, 40
"""How many pixels further away each makes a neighbour seem."""
_IMPLAUSIBLE = 260
_EDGE_TO_EDGE = ("entry", "cell", "tab")
"""Kinds of control that leave no room between them."""
_SAME_PLACE = 3


def surroundings_of(attempt: StoredAttempt) -> tuple[Surroundings, ...]:
    """One for each of ``attempt.actions``; empty for keys, and where no picture shows the screen before the action."""
    record = attempt.record
    log = record.attachments.get(CONTROLS)
    told = read_lines(ControlsAround, attempt.path(log))[0] if log else []

    @cache
    def parts_of(still: Still) -> ScreenParts:
        return ScreenParts(attempt.pixels(still, pointer=False), record.area.scale)

    def around(index: int, action: Action) -> Surroundings:
        point = action.origin or action.position
        still = record.still_before(action) or (record.before if index == 0 else None)
        if point is None or action.outside or still is None:
            return Surroundings()
        # A corrected action may keep its time and be somewhere else.
        fitting = (one for one in told if abs(one.t - action.start) <= _SAME_MOMENT)
        controls = next((one for one in fitting if math.dist(one.position, point) <= _SAME_PLACE), None)
        found = surroundings_at(parts_of(still), action, controls)
        if action.action_type == "move to" and record.before:  # What it opened was not yet there to aim at.
            then, now = (attempt.pixels(each, pointer=False) for each in (record.before, still))
            stayed = (one for one in found.neighbours if not changed_box(then[one.box.slices], now[one.box.slices]))
            return replace(found, neighbours=tuple(stayed))
        return found

    return tuple(around(index, action) for index, action in enumerate(attempt.actions))


def surroundings_at(parts: ScreenParts, action: Action, told: ControlsAround | None = None) -> Surroundings:
    point = action.origin or action.position
    if point is None or not parts.box.contains(*point):
        return Surroundings()
    drawn, alike = controls_at(parts, point)
    taken = [other.box.grown(parts.length(3)) for other in told.neighbours if other.box] if told else []
    target, kind = (Widget(drawn.box), str(drawn.kind)) if drawn else (None, "")
    candidates = [(Widget(part.box), part.kind == kind) for part in alike if not part.faint]
    neighbours = _likeliest(drawn.box, candidates, parts.scale) if drawn else ()
    if told and (named := _named_target(parts, told, drawn.box if drawn and drawn.kind == "choice" else None)):
        target, kind = Widget(named[0], named[1].name, named[1].role), named[1].kind
        others = [other for other in told.neighbours if other.enabled and other is not named[1]]
        listed = [(Widget(one.box, one.name, one.role), one.kind == kind) for one in others if one.box]
        # The program may have been too slow to tell of all.
        untold = [one for one in candidates if one[1] and not any(box.overlap(one[0].box) for box in taken)]
        neighbours = _likeliest(target.box, listed, parts.scale) or _likeliest(target.box, untold, parts.scale)
    over_text = action.action_type == "drag to" or (action.clicked_button and action.count > 1)
    words = tuple(words_around(parts, point, action.position or point)) if over_text else ()
    if target is None:
        return Surroundings(words=words)
    spots = (
        [] if kind in _EDGE_TO_EDGE else empty_spots(parts, point, target.box, [*taken, *(one.box for one in alike)])
    )
    return Surroundings(target, neighbours, tuple(spots), words)


def _named_target(parts: ScreenParts, told: ControlsAround, choice: Box | None) -> tuple[Box, Control] | None:
    """``choice`` is a check box with its label, as the pixels show it: a browser gives the box without the label."""
    target = told.target
    if target.kind and target.box and target.box.height <= parts.length(_HIGHEST_CONTROL):
        return target.box, target
    for other in told.neighbours:
        if choice and other.box and other.kind == "choice" and choice.contains(*other.box.centre):
            return choice.union(other.box), other
    return None


def _likeliest(target: Box, candidates: Iterable[tuple[Widget, bool]], scale: float) -> tuple[Widget, ...]:
    """Each candidate comes with whether it is of the target's kind."""

    def remoteness(box: Box, same_kind: bool) -> float:
        in_line = box.top <= target.centre[1] < box.bottom or box.left <= target.centre[0] < box.right
        in_line |= abs(box.left - target.left) <= 3 * scale
        distance = 0.8 * gap_between(box, target) + 0.2 * math.dist(box.centre, target.centre)
        unlike = min(abs(math.log2(box.width / target.width)), 1.5) * (not same_kind or box.width < box.height * 1.5)
        unlike += min(abs(math.log2(box.height / target.height)), 1)
        return distance / scale + _OTHER_KIND * (not same_kind) + _OUT_OF_LINE * (not in_line) + _OTHER_SIZE * unlike

    apart = [(widget, same) for widget, same in candidates if not target.contains(*widget.box.centre)]
    ranked = sorted(((remoteness(widget.box, same), widget.box, n) for n, (widget, same) in enumerate(apart)))
    return tuple(apart[n][0] for cost, _, n in ranked[:_MOST_NEIGHBOURS] if cost <= _IMPLAUSIBLE)
