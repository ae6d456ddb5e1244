"""Key names, and how they join into hotkeys."""

import re
from collections.abc import Collection, Iterable

from recorder.base.events import Key, Modifier

MODIFIERS: tuple[Modifier, ...] = ("win", "command", "ctrl", "alt", "shift")
"""In the order in which hotkeys are written."""

# Switchers step on for as long as their modifier stays down, and Alt with the numpad spells one character.
_CYCLING: dict[str, Collection[str]] = {
    "alt": {"tab", "`", *(f"num{digit}" for digit in range(10))},
    "ctrl": {"tab"},
    "command": {"tab", "`"},
    "win": {"tab", "`", "space", "p"},
}


def in_order(modifiers: Collection[str]) -> tuple[Modifier, ...]:
    return tuple(modifier for modifier in MODIFIERS if modifier in modifiers)


def as_modifier(name: object) -> Modifier | None:
    return next((modifier for modifier in MODIFIERS if modifier == name), None)


def cycles(modifier: str, name: str) -> bool:
    """Whether two presses under one hold of the modifier differ from the hotkey pressed twice."""
    return name in _CYCLING.get(modifier, ())


def join_hotkey(names: Iterable[str]) -> str:
    return "+".join(names)


def split_hotkey(hotkey: str) -> list[str]:
    """``ctrl++`` is Ctrl and the plus key."""
    return re.findall(r"(\+|[^+]+)\+?", hotkey)


def typed_text(key: Key) -> str:
    """The key's text, unless that is a control character, as some sources give for Enter or Ctrl+A."""
    return "" if re.search(r"[\x00-\x1f\x7f]", key.text) else key.text


def key_name(key: Key) -> str:
    """Never empty: a key that the system has no name for goes by its code."""
    if key.name:
        return key.name
    if len(key.text) == 1 and key.text < " " and "ctrl" in (key.modifiers or ()):
        return chr(ord(key.text) + 64).lower()
    return typed_text(key).lower() or f"key{key.code}"
