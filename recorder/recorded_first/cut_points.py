"""Where a take can be cut between two actions, and where one step seems to end and the next to begin."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from recorder.actions.model import Action
from recorder.base.events import Button, Event, Key, Move, ScreenChange, begins_input
from recorder.media.states.comparison import compare_screens
from recorder.media.still_record import Still
from recorder.store.stored import StoredAttempt

# Seconds.
_TYPED_AHEAD = 0.3
"""An action that follows another so soon did not wait for its result."""
_STILL_DRAWING = 0.1
_LEAD = 0.3
_JUST_BEFORE = 0.001
HOVER_HEIGHT = 120
"""In pixels at 100%. A change that is taller is more than a highlight or a tooltip."""
_PAUSES_TRIED = 4
_HOLDS = {"keydown": 1, "keyup": -1, "mouse down": 1, "mouse up": -1}


@dataclass(frozen=True)
class CutPoint:
    action: int
    """The first one after it."""
    time: float
    still: Still
    """The screen at that time: one part's after-still, and the next one's before-still."""
    settled: bool = True


class CutFinder:
    def __init__(self, attempt: StoredAttempt) -> None:
        self._attempt, self._record, self._actions = attempt, attempt.record, attempt.actions

    @cached_property
    def _events(self) -> list[Event]:
        return self._attempt.events()

    def possible(self) -> list[int]:
        """The actions before which nothing is held down, and of which a lossless still was kept."""
        held, found = 0, []
        for index, action in enumerate(self._actions):
            apart = index and self._actions[index - 1].end <= action.start
            if apart and not held and self._record.still_before(action):
                found.append(index)
            held = max(held + _HOLDS.get(action.action_type, 0), 0)
        return found

    def proposed(self) -> list[int]:
        """Those of them that begin another step."""
        return [index for index in self.possible() if _begins_step(self._actions, index)]

    def before(self, index: int) -> CutPoint:
        """As early as the screen showed the last action's whole result: at best, before the pointer set off.

        The still just before the next action always shows that result, but also what is about to be clicked.
        """
        last, action = self._actions[index - 1], self._actions[index]
        latest = self._record.still_before(action)
        assert latest is not None, "it is not among the possible ones"
        between = [event for event in self._events if last.end < event.t < action.start]
        began = min((event.t for event in between if begins_input(event)), default=action.start)  # Ctrl comes first.
        changes = [event for event in between if isinstance(event, ScreenChange)]
        tall = [each.t for each in changes if each.box.height > HOVER_HEIGHT * self._record.area.scale]
        drawn = max(tall if action.position else [each.t for each in changes], default=last.end)
        settled = began - last.end >= _TYPED_AHEAD and began - drawn >= _STILL_DRAWING
        pauses = [each for each in self._record.stills if each.kind == "pause" and last.end <= each.time <= began]
        for pause in pauses[-_PAUSES_TRIED:]:
            if self._shows_the_same(pause, latest):
                return CutPoint(index, pause.time - _JUST_BEFORE * (pause.time == began), pause, settled)
        stirs = (each.t for each in between if isinstance(each, Move | Button | Key | ScreenChange) and each.t < began)
        calm = max(stirs, default=last.end)
        return CutPoint(index, round(max((calm + began) / 2, began - _LEAD), 4), latest, settled)

    def _shows_the_same(self, one: Still, other: Still) -> bool:
        then, now = (self._attempt.pixels(still, pointer=False) for still in (one, other))
        first, second = (still.pointer.position if still.pointer else None for still in (one, other))
        found = compare_screens(then, now, pointers=(first, second), scale=self._record.area.scale)
        # A trace away from the pointer, such as an Undo button that lights up, is a late part of the result.
        reach = round(HOVER_HEIGHT * self._record.area.scale)
        places = [place for place in (first, second) if place]
        hovered = all(any(trace.grown(reach).contains(*place) for place in places) for trace in found.traces)
        return hovered and not found.differences


def _begins_step(actions: Sequence[Action], index: int) -> bool:
    last, action = actions[index - 1], actions[index]
    if last.action_type == "move to" or all(later.action_type == "move to" for later in actions[index:]):
        return False  # A hover belongs to what it leads up to.
    if action.start - last.end < _TYPED_AHEAD and action.action_type != "move to":
        return False
    if last.action_type == action.action_type == "scroll":
        return _way(last) != _way(action)
    same_key = last.action_type == action.action_type == "press" and last.value == action.value
    return not (same_key or (_is_typing(action) and _goes_on_typing(actions[:index])))


def _way(scroll: Action) -> list[bool]:
    return [amount > 0 for amount in scroll.value] if isinstance(scroll.value, tuple) else []


def _is_typing(action: Action) -> bool:
    return action.action_type == "write" or (action.action_type == "press" and action.value in ("backspace", "space"))


def _goes_on_typing(earlier: Sequence[Action]) -> bool:
    """A slip that is put right at once is part of typing the text."""
    for action in reversed(earlier):
        if action.action_type == "write" or not _is_typing(action):
            return action.action_type == "write"
    return False
