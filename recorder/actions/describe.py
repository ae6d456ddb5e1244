"""One short line about an action, for lists."""

from collections.abc import Iterable

from recorder.actions.keys import split_hotkey
from recorder.actions.model import Action
from recorder.base.geometry import Point

_LONGEST_TEXT = 40
_MULTIPLE = {2: "double-", 3: "triple-"}
_KEY_LABELS = {"pageup": "Page Up", "pagedown": "Page Down", "capslock": "Caps Lock", "printscreen": "Print Screen"}


def describe_action(action: Action) -> str:
    """Plain text, which may hold anything that the person typed."""
    line = _gesture(action)
    held = dict.fromkeys((*action.modifiers, *(action.end_modifiers or ())))
    line = f"{_keys(held)}+{line}" if held else line[:1].upper() + line[1:]
    return f"{line}, outside the recorded area" if action.outside else line


def _gesture(action: Action) -> str:
    value = action.value
    at = _place("at", action.position)
    match action.action_type:
        case "write":
            return _typing(action)
        case "press":
            return f"press {_keys([str(value)])}{_times(action.count)}"
        case "hotkey":
            return f"press {_keys(split_hotkey(str(value)))}{_times(action.count)}"
        case "keydown" | "keyup":
            return f"{'hold' if action.action_type == 'keydown' else 'release'} {_keys([str(value)])}"
        case "mouse down" | "mouse up":
            verb = "hold" if action.action_type == "mouse down" else "release"
            return f"{verb} the {action.button or 'left'} button{at}"
        case "move to":
            return f"move{_place('to', action.position)}"
        case "drag to":
            return _dragging(action)
        case "scroll":
            return f"scroll{_directions(*value) if isinstance(value, tuple) else ''}{at}"
        case "wait":
            return f"wait {value if isinstance(value, float) else action.end - action.start:g} s"
    named = f" {_quoted(action.target.name)}" if action.target and action.target.name else ""
    held = f", held {action.hold:g} s" if action.hold else ""
    return f"{_clicking(action.clicked_button, action.count)}{named}{at}{held}"


def _clicking(button: str | None, count: int) -> str:
    return f"{_MULTIPLE.get(count, '')}{_side(button)}click{'' if count in _MULTIPLE else _times(count)}"


def _dragging(action: Action) -> str:
    verb = f"{_clicking(action.button, action.count)} and drag" if action.count > 1 else f"{_side(action.button)}drag"
    return f"{verb}{_place('from', action.origin)}{_place('to', action.position)}{' along a path' * bool(action.path)}"


def _typing(action: Action) -> str:
    if isinstance(action.value, str):
        return f"type {_quoted(action.value)}"
    if action.text_source == "secret":
        return "type a password (not recorded)"
    return f"type unconfirmed text (keys {_quoted(action.keys)})" if action.keys else "type unconfirmed text"


def _directions(dx: float, dy: float) -> str:
    axes = (("up" if dy > 0 else "down", dy), ("right" if dx > 0 else "left", dx))
    return " and".join(f" {way} {abs(notches):g}" for way, notches in axes if notches)


def _side(button: str | None) -> str:
    return "" if button in (None, "left") else f"{button}-"


def _place(word: str, point: Point | None) -> str:
    return f" {word} ({point[0]}, {point[1]})" if point else ""


def _times(count: int) -> str:
    return f" ×{count}" if count > 1 else ""


def _keys(names: Iterable[str]) -> str:
    return "+".join(_KEY_LABELS.get(name) or _one_line(name.capitalize()) for name in names)


def _quoted(text: str) -> str:
    return f"“{_one_line(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + '…')}”"


def _one_line(text: str) -> str:
    return "⏎".join((text + ".").splitlines())[:-1]
