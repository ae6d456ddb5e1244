"""What the hooks hear and the sender sends, against what a window of a real X server gets."""

import subprocess
from contextlib import ExitStack, closing, contextmanager

import pytest

from recorder.actions.model import Action
from recorder.actions.reducer import reduce_events
from recorder.base.events import Key
from recorder.base.geometry import Area, Box
from recorder.devices.desktop import open_desktop
from recorder.devices.protocols import LONGEST_VALUE
from recorder.recording.loop.performer import Performer
from tests.devices.x11.test_layouts import CAPS, CTRL, SHIFT, C, strike
from tests.support.waiting import wait_for

pytestmark = pytest.mark.x11
PAUSE, INSERT = 127, 118
AREA = Area(box=Box(0, 0, 1280, 800), size=(1280, 800))


class Scene:
    """A window over the whole screen, the hooks, and the recorder's own hand."""

    def __init__(self, stack, display):
        from Xlib import X

        from recorder.devices.x11.connection import connect

        self.display, self.desktop, self.heard = display, open_desktop(), []
        self._server = stack.enter_context(closing(connect()))
        mask = X.ButtonPressMask | X.KeyPressMask
        window = self._server.screen().root.create_window(*AREA.box, 0, 0, event_mask=mask, override_redirect=True)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._server.sync()
        hooks = self.desktop.hooks()
        hooks.start(self.heard.append, self.heard.append, ())
        stack.callback(hooks.stop)
        self.performer = Performer(stack.enter_context(closing(self.desktop.sender())), AREA, device=self.desktop)

    def actions(self, words=""):
        """Since it was last asked. The Pause key marks the end."""
        self.display.xdotool(*words.split(), "key", "Pause")
        wait_for(lambda: any(isinstance(e, Key) and e.name == "pause" and not e.pressed for e in self.heard))
        events, self.heard[:] = self.heard[:-2], []
        return reduce_events(events, AREA, self.desktop.habits())

    def did(self, words):
        return [(action.action_type, action.value) for action in self.actions(words)]

    def presses(self):
        """Of buttons and keys, as the window was given them, but for Pause."""
        from Xlib import X

        from recorder.devices.x11.connection import pending_events

        self._server.sync()
        presses = [event for event in pending_events(self._server) if event.type in (X.KeyPress, X.ButtonPress)]
        return [event for event in presses if event.detail != PAUSE]

    def got(self):
        return [event.detail for event in self.presses()]


@pytest.fixture
def scene(display):
    with ExitStack() as stack:
        yield Scene(stack, display)


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def test_swapped_buttons_are_heard_and_sent_as_the_application_gets_them(scene):
    run("xmodmap", "-e", "pointer = 3 2 1 5 4")
    actions = scene.actions("mousemove 300 200 click 3 click 4")
    assert [(each.action_type, each.value) for each in actions] == [("left click", None), ("scroll", (0, -1))]
    assert scene.got() == [1, 5]
    for action in actions:
        scene.performer.perform(action)
    scene.actions()
    assert scene.got() == [1, 5]


def test_a_key_is_what_the_layout_makes_of_it(scene):
    for option, words, expected in [
        ("compose:ralt", "key 108 48 26", [("write", "é")]),
        ("caps:ctrl_modifier", "keydown 66 key 38 keyup 66", [("hotkey", "ctrl+a")]),
        ("ctrl:swapcaps", "keydown 66 key 38 keyup 66 key 37 38 37", [("hotkey", "ctrl+a"), ("write", "A")]),
        ("caps:escape", "key 66", [("press", "esc")]),
        ("caps:none", "key 66", []),
        ("altwin:swap_alt_win", "keydown 133 key 38 keyup 133", [("hotkey", "alt+a")]),
        ("lv3:caps_switch", "key 66", []),
    ]:
        run("setxkbmap", "-option", "", "-option", option)
        assert scene.did(words) == expected, option


@contextmanager
def slow_window_manager():
    """It freezes the pointer at a left click and the keyboard at Insert, and lets them go only at the end."""
    from Xlib import X

    from recorder.devices.x11.connection import connect

    with closing(connect()) as manager:
        root = manager.screen().root
        root.grab_button(1, X.AnyModifier, False, X.ButtonPressMask, X.GrabModeSync, X.GrabModeAsync, X.NONE, X.NONE)
        root.grab_key(INSERT, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)
        manager.sync()
        yield
        root.ungrab_button(1, X.AnyModifier)
        root.ungrab_key(INSERT, X.AnyModifier)
        for release in (X.ReplayPointer, X.ReplayKeyboard):
            manager.allow_events(release, X.CurrentTime)
        manager.sync()


def test_clicks_that_wait_for_the_window_manager_keep_their_modifiers(scene):
    from Xlib import X

    with slow_window_manager():
        scene.display.xdotool("mousemove", 300, 200, "keydown", CTRL, "click", 1, "click", 3, "click", 5)
    actions = scene.actions(f"keyup {CTRL} click 2")
    assert [event.state & X.ControlMask > 0 for event in scene.presses()] == [False, True, True, True, False]
    assert [(each.action_type, each.modifiers) for each in actions] == [
        ("left click", ("ctrl",)),
        ("right click", ("ctrl",)),
        ("scroll", ("ctrl",)),
        ("middle click", ()),
    ]


@pytest.mark.parametrize(("switches", "text"), [((), "Cc"), ((CAPS, -CAPS), "Сс")])
def test_keys_that_wait_for_the_window_manager_keep_their_case_and_layout(scene, switches, text):
    run("setxkbmap", "us,ru", "-option", "grp:caps_toggle")
    strike(*switches)
    with slow_window_manager():
        strike(INSERT, -INSERT, SHIFT, C, -C, -SHIFT, C, -C, CTRL, C, -C, -CTRL)
    assert scene.did("")[-3:] == [("press", "insert"), ("write", text), ("hotkey", "ctrl+c")]
    shift, ctrl = 1, 4
    assert [event.state & (shift | ctrl) for event in scene.presses() if event.detail == C] == [shift, 0, ctrl]


def test_both_enters_and_a_held_key_are_done_again_as_they_were(scene):
    enters = scene.actions("key 36 104")
    assert [(each.value, each.keypad) for each in enters] == [("enter", False), ("enter", True)]
    assert scene.got() == [36, 104]
    for action in (*enters, Action(action_type="press", value="left", count=5, hold=0.8)):
        scene.performer.perform(action)
    *_, held = scene.actions()
    # A busy machine may be late to let go.
    assert (held.value, held.count >= 5, held.hold >= 0.5) == ("left", True, True)
    assert scene.got() == [36, 104, *[113] * held.count]


def test_the_clipboard_is_read_from_another_program_and_set_for_a_replay(scene):
    def copied_by_xclip(text, *options):
        process = scene.display.start(
            ["xclip", "-quiet", "-selection", "clipboard", *options], stdin=subprocess.PIPE, stderr=subprocess.PIPE
        )
        process.stdin.write(text.encode())
        process.stdin.close()
        process.stderr.readline()

    clipboard = scene.desktop.clipboard()
    copied_by_xclip("草稿 😀\n")
    wait_for(lambda: clipboard.read() == "草稿 😀\n")
    for unkept in (["x" * (LONGEST_VALUE + 1)], ["not text", "-t", "image/png"]):
        clipboard.write("earlier")
        copied_by_xclip(*unkept)
        wait_for(lambda: clipboard.read() is None)

    scene.performer.perform(Action(action_type="hotkey", value="ctrl+v", pasted="Entwürfe"))
    assert subprocess.check_output(["xclip", "-o", "-selection", "clipboard"]).decode() == "Entwürfe"
