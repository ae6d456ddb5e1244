"""Gestures on a real editor, recorded by the real command, then replayed by the real PyAutoGUI."""

import json
import math
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from recorder.actions.dialect import PRESSABLE
from recorder.actions.parse import parse_code
from recorder.base.settings import Settings, save_settings
from scripts.pyautogui_env import ensure
from tests.actions.hands import as_code_tells
from tests.actions.logging_window import TITLE
from tests.support.recording import Recording, write_plan

pytestmark = pytest.mark.x11
HERE = Path(__file__).parent


def drag(*points, button=1, before_drop=""):
    first, *rest = (f"mousemove {x} {y}" for x, y in points)
    return f"{first} mousedown {button} sleep 0.05 {' sleep 0.03 '.join(rest)} {before_drop} mouseup {button}"


def held(key, gesture):
    return f"keydown {key} {gesture} keyup {key}"


# xdotool commands; a semicolon starts another xdotool, since `type` takes all that follows it.
GESTURES = {
    "click": "mousemove 300 200 click 1",
    "right click": "mousemove 400 250 click 3",
    "middle click": "mousemove 500 300 click 2",
    "double click": "mousemove 330 350 click --repeat 2 --delay 30 1",
    "triple click": "mousemove 600 400 click --repeat 3 --delay 30 1",
    "double right click": "mousemove 400 450 click --repeat 2 --delay 30 3",
    "two clicks on one spot": "mousemove 700 200 click 1 sleep 0.9 click 1",
    "two clicks on one spot around a key": "mousemove 750 300 click 1 key End sleep 0.9 click 1",
    "quick clicks on two spots": "mousemove 300 500 click 1 mousemove 500 550 click 1",
    "long press": "mousemove 800 350 mousedown 1 sleep 1.2 mouseup 1",
    "shift click": held("shift", "mousemove 900 600 click 1"),
    "ctrl over two clicks": held("ctrl", "mousemove 300 250 click 1 mousemove 450 350 click 1"),
    "drag": drag((200, 200), (350, 250), (500, 300)),
    "drag that waits": drag((200, 300), (400, 300), before_drop="sleep 0.7 mousemove 600 300"),
    "right drag": drag((600, 500), (500, 500), (400, 500), button=3),
    "drag around corners": drag((300, 150), (700, 150), (700, 550), (350, 550)),
    "shift drag": held("shift", drag((800, 200), (850, 250), (900, 300))),
    "ctrl pressed during a drag": drag((250, 400), (500, 450), before_drop="keydown ctrl") + " keyup ctrl",
    "escape during a drag": drag((550, 250), (750, 350), before_drop="key Escape sleep 0.2"),
    "double click and drag": "mousemove 330 600 click --delay 30 1 " + drag((330, 600), (500, 600), (700, 600)),
    "scroll down": "mousemove 600 300 click --repeat 3 --delay 20 5",
    "scroll down and up": "mousemove 500 400 click --repeat 4 --delay 20 5 click --repeat 2 --delay 20 4",
    "scroll right and left": "mousemove 400 300 click --repeat 3 --delay 20 7 click 6",
    "ctrl scroll": held("ctrl", "mousemove 700 400 click --repeat 2 --delay 20 4"),
    "hover": "mousemove 200 200 mousemove 120 120 mousemove 60 60 sleep 1.2",
    "text": "type 'Draft 2, final'",
    "quotes and symbols": "type " + shlex.quote("""it's "x" \\n #{}$%&|~`^>"""),
    "less than": "type 'a<b'",
    "correction": "type Drsf ; key BackSpace BackSpace ; type aft",
    "two lines": "type one ; key Return ; type two",
    "caps lock": "key Caps_Lock 38 56 Caps_Lock 54",
    "numpad": "key Num_Lock 87 88 84 Num_Lock",
    "space": "key space",
    "held backspace": "keydown BackSpace sleep 0.9 keyup BackSpace",
    "arrows": "key Down Down Right Home Next Delete",
    "select with shift": held("shift", "key Right Right Right Down"),
    "select all and replace": "key ctrl+a ; type new",
    "three keys": "key ctrl+shift+End",
    "shift tab": "key shift+Tab",
    "function key": "key F5",
    "alt alone": "key alt",
    "ctrl held over tabs": held("ctrl", "key Tab Tab Tab"),
    "ctrl tab twice": "key ctrl+Tab ctrl+Tab",
    "cut and paste": "key shift+Home ctrl+x Down ctrl+v",
    "plus-minus, then paste what was copied earlier": "key plusminus ctrl+v",
    # Key codes, which type by whatever layout is set. The accent is first, as Qt lets it overtake waiting keys.
    "German letters, a dead key and AltGr": "key 21 26 34 20 " + held("108", "key 24"),
    "Russian letters": "key 42 43 56",
}
LAYOUTS = {"German letters, a dead key and AltGr": "de", "Russian letters": "ru"}


class Talker:
    """A program that answers in JSON lines."""

    def __init__(self, display, *command):
        self._process = display.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def answer(self):
        return json.loads(self._process.stdout.readline())

    def ask(self, question):
        self._process.stdin.write(json.dumps(question).encode() + b"\n")
        self._process.stdin.flush()
        return self.answer()


def perform(display, gesture):
    for command in gesture.split(" ; "):
        display.xdotool(*shlex.split(command))


def set_layout(name):
    subprocess.run(["setxkbmap", name], check=True)


def strays(trail, other):
    """How far the points of one drag lie from the nearest of another's."""
    return max((min(math.dist(point, near) for near in other) for point in trail), default=0)


@pytest.mark.timeout(900)
def test_replayed_code_does_what_the_person_did(display, workspace):
    python = ensure()
    save_settings(Settings(capture={"settle_input_ms": 50, "settle_change_ms": 50}))
    window = Talker(display, sys.executable, HERE / "logging_window.py")
    display.xdotool("windowfocus", "--sync", display.window(TITLE))

    def effect():
        display.xdotool("key", "Pause", "mousemove", 1000, 700)
        return window.answer()

    effect()
    untouched = effect()
    recording = Recording(display, workspace, write_plan(workspace, len(GESTURES) + 1))
    performed = {}
    for name, gesture in GESTURES.items():
        if name in LAYOUTS:
            set_layout(LAYOUTS[name])
        attempt = recording.take(lambda gesture=gesture: perform(display, gesture))
        performed[name] = attempt, effect()
    recording.end()
    set_layout("us")

    replayer = Talker(display, python, HERE / "replayer.py")
    assert PRESSABLE["x11"] - {"command"} <= set(replayer.answer())
    assert performed["plus-minus, then paste what was copied earlier"][0].actions[1].pasted == "copied earlier"
    differences = []
    for name, (attempt, done) in performed.items():
        code = attempt.action_code
        assert done != untouched, name
        assert as_code_tells(parse_code(code)) == as_code_tells(attempt.actions), name
        # A hover lasts until the next step, which code cannot say.
        replayer.ask(code + "\ntime.sleep(1.2)" * (name == "hover"))
        replayed = effect()
        if strays(done.pop("trail"), replayed.pop("trail")) > 30 or replayed != done:
            differences.append(f"{name}\n{code}\nperformed {done}\nreplayed  {replayed}")
    assert not differences, "\n\n".join(differences)
