"""A screen that locks during a take, in the two ways in which X11 desktops do it."""

from contextlib import closing

import pytest

from recorder.base.errors import RecorderError
from recorder.base.events import Key, clock
from recorder.base.geometry import Box
from recorder.capture.camera import Camera, RecordingTarget
from recorder.capture.screen_lock import ScreenLock
from recorder.devices.desktop import open_desktop
from tests.support.recording import Recording, flags, show_scene, write_plan
from tests.support.waiting import wait_for

pytestmark = pytest.mark.x11


def grabbing_window(connection, width, height):
    """As i3lock and XScreenSaver make one over the whole screen, and a menu a small one."""
    from Xlib import X

    window = connection.screen().root.create_window(
        0, 0, width, height, 0, X.CopyFromParent, override_redirect=True, background_pixel=0x203040
    )
    window.map()
    wait_for(lambda: window.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess)
    return window


def test_the_password_is_withheld_and_the_take_flagged_while_keys_for_a_menu_are_kept(display, workspace):
    from recorder.devices.x11.connection import connect

    def stored(text):
        lines = next(workspace.root.rglob("events.jsonl")).read_text()
        return text in lines

    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace))
    recording.start()
    with closing(connect()) as connection:
        for size, keys, sign in (((200, 300), "ab", '"text":"b"'), (display.size, "qzx", '"secret":true')):
            window = grabbing_window(connection, *size)
            display.type(keys)
            wait_for(lambda sign=sign: stored(sign))
            window.destroy()
            connection.sync()
    attempt = recording.save()
    assert "screen-locked" in flags(attempt)
    assert [(action.value, action.text_source) for action in attempt.actions] == [("ab", "keys"), (None, "secret")]
    assert {event.name for event in attempt.events() if event.type == "key" and event.code} == {"a", "b"}


@pytest.mark.parametrize("watched_first", [False, True])
def test_every_key_is_withheld_that_can_no_longer_be_asked_about(display, watched_first):
    with closing(Camera(open_desktop())) as camera:
        camera.aim(RecordingTarget())
        lock = ScreenLock(camera)
        assert not lock.hides(Key(t=clock(), pressed=True, code=38, text="a"))
        waiting = [Key(t=clock(), pressed=True, code=38, text="a") for _ in range(3)]
        display.kill_server()
        if watched_first:
            with pytest.raises(RecorderError, match="The display went away"):
                lock.watch(clock() + 5)
        assert [lock.hides(key) for key in waiting] == [True] * 3


def test_a_desktop_that_draws_its_lock_with_no_window_says_so_on_the_bus(display, monkeypatch):
    import subprocess

    from jeepney import DBusAddress, new_signal
    from jeepney.io.blocking import open_dbus_connection

    from recorder.devices.x11 import lock

    bus = display.start(["dbus-daemon", "--session", "--nofork", "--print-address"], stdout=subprocess.PIPE)
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().decode().strip())
    monkeypatch.setattr(lock, "is_own_display", lambda: False)
    saver, monitor = DBusAddress("/org/gnome/ScreenSaver", interface="org.gnome.ScreenSaver"), Box(0, 0, *display.size)
    with closing(lock.LockWatch()) as watch, open_dbus_connection() as desktop:
        assert not watch.is_locked(monitor)
        for active in (True, False):

            def heard(active=active):
                desktop.send(new_signal(saver, "ActiveChanged", "b", (active,)))
                return watch.is_locked(monitor) == active

            wait_for(heard)
