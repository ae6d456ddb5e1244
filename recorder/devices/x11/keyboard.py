"""From raw key codes to key events."""

import re

from Xlib import X

from recorder.base.events import KEYPAD_ENTER, Key, Modifier
from recorder.devices.x11.frozen_input import KeyboardState
from recorder.devices.x11.input_method import InputMethod
from recorder.devices.x11.keymap import Composer, Keymap, symbol_for, symbol_name, symbol_named, symbol_text

_MODIFIER_MASKS: dict[Modifier, int] = {
    "ctrl": X.ControlMask,
    "alt": X.Mod1Mask,
    "shift": X.ShiftMask,
    "win": X.Mod4Mask,
}

# Our name for each key that types nothing, and X's names for it. The first is the one to send.
_X_NAMES = {
    "ctrl": "Control_L Control_R",
    "alt": "Alt_L Alt_R Meta_L Meta_R",
    "shift": "Shift_L Shift_R",
    "win": "Super_L Super_R",
    "altgr": "ISO_Level3_Shift Mode_switch",
    "enter": "Return KP_Enter",
    "compose": "Multi_key",
    "tab": "Tab ISO_Left_Tab",
    "space": "space",
    "backspace": "BackSpace",
    "esc": "Escape",
    "delete": "Delete KP_Delete",
    "insert": "Insert KP_Insert",
    "home": "Home KP_Home",
    "end": "End KP_End",
    "pageup": "Prior KP_Prior",
    "pagedown": "Next KP_Next",
    "left": "Left KP_Left",
    "right": "Right KP_Right",
    "up": "Up KP_Up",
    "down": "Down KP_Down",
    "clear": "Clear KP_Begin",
    "capslock": "Caps_Lock",
    "numlock": "Num_Lock",
    "scrolllock": "Scroll_Lock",
    "printscreen": "Print",
    "pause": "Pause",
    "apps": "Menu",
    "add": "KP_Add",
    "subtract": "KP_Subtract",
    "multiply": "KP_Multiply",
    "divide": "KP_Divide",
    "decimal": "KP_Decimal KP_Separator",
    "volumeup": "XF86AudioRaiseVolume",
    "volumedown": "XF86AudioLowerVolume",
    "volumemute": "XF86AudioMute",
    "browserback": "XF86Back",
    "browserforward": "XF86Forward",
    **{f"num{digit}": f"KP_{digit}" for digit in range(10)},
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
}
_OUR_NAMES = {x_name: name for name, x_names in _X_NAMES.items() for x_name in x_names.split()}
_CHOOSING_TEXT = X.Mod3Mask | X.Mod5Mask
_LAYOUT_SWITCH = re.compile(r"ISO_(Next|Prev|First|Last)_Group")


def modifiers_in(state: int) -> tuple[Modifier, ...]:
    return tuple(name for name, mask in _MODIFIER_MASKS.items() if state & mask)


def symbol_of_key(name: str) -> int:
    """0 if X has no such key."""
    if name == KEYPAD_ENTER:
        return symbol_named("KP_Enter")
    if name in _X_NAMES:
        return symbol_named(_X_NAMES[name].split()[0])
    return ord(name) if len(name) == 1 and name.isascii() else 0


class X11Keyboard:
    def __init__(self) -> None:
        self.keymap = Keymap()
        self.state = KeyboardState(self.keymap)
        self._composer = Composer()
        self._input_method = InputMethod()
        self._lent: dict[int, tuple[int, int]] = {}
        """A key's symbols without and with Shift."""

    def note_remapping(self, code: int, symbols: list[int]) -> None:
        """Typing tools lend a spare key to one character and take it back before the keymap could be read again."""
        letter = symbol_text(symbols[0]) if len(symbols) == 1 else ""
        if letter and letter.lower() != letter.upper() and len(letter.swapcase()) == 1:
            self._lent[code] = symbol_for(letter.lower()), symbol_for(letter.upper())  # As the server expands it.
        elif len(set(symbols)) == 1 and symbols[0]:
            self._lent[code] = symbols[0], symbols[0]
        else:
            self._lent.pop(code, None)

    def note_click(self) -> None:
        self._composer.reset()
        self._input_method.may_have_switched()

    def translate(self, t: float, code: int, state: int, pressed: bool) -> Key | None:
        """None for a key that the layout has switched off."""
        modifiers = modifiers_in(state)
        symbol = self._lent[code][state & X.ShiftMask] if code in self._lent else self.keymap.symbol(code, state)
        if symbol_name(symbol) == "VoidSymbol" and not self.keymap.modifiers_set_by(code, state):
            return None
        name = "" if code in self._lent and symbol_text(symbol) else self._name(code, state, symbol)
        shortcut = bool(set(modifiers) - {"shift"})
        text = self._composer.feed(symbol) if pressed and not shortcut else ""
        if shortcut or name in _MODIFIER_MASKS:
            self._input_method.may_have_switched()
        converted = pressed and not shortcut and name not in _MODIFIER_MASKS and code not in self._lent
        return Key(
            t=t,
            pressed=pressed,
            code=code,
            name=name,
            text=text or "",
            dead=text is None,
            keypad=symbol_name(symbol) == "KP_Enter",
            modifiers=modifiers,
            input_method=converted and self._input_method.is_converting(t),
        )

    def _name(self, code: int, state: int, symbol: int) -> str:
        meaning = symbol_name(symbol)
        # Num Lock decides what the keypad's keys are, and Shift may make Compose of another.
        if meaning.startswith("KP_") or meaning == "Multi_key" or code in self._lent:
            return _OUR_NAMES.get(meaning, symbol_text(symbol))
        held = self.keymap.modifiers_set_by(code, state)
        if names := modifiers_in(held) or ("altgr",) * bool(held & _CHOOSING_TEXT):
            return names[0]
        for plain in self.keymap.plain_symbols(code, state):
            if (x_name := symbol_name(plain)) in _OUR_NAMES:
                return _OUR_NAMES[x_name]
            if _LAYOUT_SWITCH.match(x_name):
                return "modechange"
            if (character := symbol_text(plain)) and character.isascii():
                return character.lower()
            if not (character or x_name.startswith("dead_")):  # Only a letter goes by its place on other layouts.
                return x_name.removeprefix("XF86").lower()
        return ""
