"""The toolkit's own lists of actions, for where there is no log to derive them from."""

from typing import Any

from pydantic import ValidationError

from recorder.actions.keys import join_hotkey, split_hotkey
from recorder.actions.model import Action
from recorder.importers.pynput_keys import PynputKeys

_TYPES = {"click": "left click", "move": "move to", "drag": "drag to", "pressed_and_released_key": "press"}
_KEY_TYPES = ("press", "hotkey", "keydown", "keyup")


def toolkit_actions(listed: object) -> list[Action] | None:
    """From an export's ``actions`` or a capture's actions.json. None unless every one is understood."""
    if not (isinstance(listed, list) and all(isinstance(entry, dict) for entry in listed)):
        return None
    try:
        return [_action(entry if "action_type" in entry else _as_exported(entry)) for entry in listed]
    except ValidationError:
        return None


def _as_exported(entry: dict[str, Any]) -> dict[str, Any]:
    kind, start = entry.get("Action"), entry.get("Position")
    if entry.get("Key") == "ctrl+scroll":
        return {"action_type": "scroll", "position": start, "value": entry.get("Delta"), "modifiers": ["ctrl"]}
    return {
        "action_type": kind,
        "position": (entry.get("end_position") or start) if kind in ("move", "drag") else start,
        "origin": start if kind == "drag" else None,
        "value": entry.get("Key") or entry.get("Delta"),
    }


def _action(entry: dict[str, Any]) -> Action:
    kind = str(entry["action_type"])
    fields = {name: entry[name] for name in ("value", "modifiers") if name in entry}
    places = {name: _pixel(entry.get(name)) for name in ("position", "origin")}
    action = Action.model_validate({"action_type": _TYPES.get(kind, kind), **fields, **places})
    if action.action_type not in _KEY_TYPES or not isinstance(action.value, str):
        return action
    names = [_key_name(spelling) for spelling in split_hotkey(action.value)]
    single = action.action_type == "hotkey" and len(names) == 1
    return action.but(value=join_hotkey(names), action_type="press" if single else action.action_type)


def _pixel(place: object) -> object:
    """On macOS they come in fractions."""
    if not isinstance(place, list):
        return place
    return [round(n) if isinstance(n, int | float) and abs(n) < 1e6 else None for n in place]


def _key_name(spelling: str) -> str:
    key = PynputKeys("x11").event(spelling, 0.0, pressed=True)
    return key.name if key and key.name else spelling
