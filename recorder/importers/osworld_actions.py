"""OSWorld's actions as code. Its `computer_13` action space writes them as objects."""

import json
from typing import Any

from recorder.actions.text import whole_characters

_AT = {"x": "x", "y": "y"}
_CALLS = {
    "MOVE_TO": ("moveTo", _AT),
    "CLICK": ("click", _AT | {"button": "button", "num_clicks": "clicks"}),
    "RIGHT_CLICK": ("rightClick", _AT),
    "DOUBLE_CLICK": ("doubleClick", _AT),
    "MOUSE_DOWN": ("mouseDown", {"button": "button"}),
    "MOUSE_UP": ("mouseUp", {"button": "button"}),
    "DRAG_TO": ("dragTo", _AT),
    "TYPING": ("write", {"text": "message"}),
    "PRESS": ("press", {"key": "keys"}),
    "KEY_DOWN": ("keyDown", {"key": "key"}),
    "KEY_UP": ("keyUp", {"key": "key"}),
    "HOTKEY": ("hotkey", {"keys": "keys"}),
}
"""By action type: PyAutoGUI's function, and its name for each parameter."""


def as_code(action: str | dict[str, Any]) -> str:
    """An object that is not understood stays as it is, for the parser to refuse."""
    if isinstance(action, str):
        return action.strip()
    if isinstance(command := action.get("command"), str):  # Runners for tool-calling models keep the code here.
        return whole_characters(command).strip()
    kind, given = str(action.get("action_type")), action.get("parameters")
    given = given if isinstance(given, dict) else {name: action[name] for name in action if name != "action_type"}
    if kind == "WAIT":
        return kind
    if kind == "SCROLL" and given and given.keys() <= {"dx", "dy"}:
        axes = (("scroll", given.get("dy")), ("hscroll", given.get("dx")))
        return "\n".join(f"pyautogui.{function}({notches!r})" for function, notches in axes if notches)
    function, names = _CALLS.get(kind, ("", {}))
    if function and given.keys() <= names.keys():
        return f"pyautogui.{function}({', '.join(f'{names[name]}={value!r}' for name, value in given.items())})"
    return whole_characters(json.dumps(action, ensure_ascii=False))
