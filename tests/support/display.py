import subprocess
from contextlib import ExitStack, contextmanager

import mss
import numpy as np
import psutil

from recorder.base.geometry import Box
from recorder.base.processes import child_process
from recorder.devices.private_display import virtual_display
from recorder.media.states.comparison import state_differences
from tests.support.waiting import has_ended, wait_for


class Display:
    """A person at a real X server: xdotool for hands, mss for eyes."""

    def __init__(self, stack, size):
        self._stack = stack
        self.size = size

    def start(self, command, **options):
        """A program that is ended with the test."""
        return self._stack.enter_context(child_process([str(part) for part in command], **options))

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=check).stdout.strip()

    def key(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 40, "--", text)

    def click(self, x, y, button=1):
        self.xdotool("mousemove", x, y, "click", button)

    def search(self, *criteria):
        """xdotool gives up if any window closes while it looks, which says nothing about the one that is sought."""
        while True:
            result = subprocess.run(["xdotool", "search", "--onlyvisible", *criteria], capture_output=True, check=False)
            if b"BadWindow" not in result.stderr:
                return result.stdout.decode().split()

    def find_window(self, title):
        return next(iter(self.search("--name", title)), None)

    def window(self, title):
        return wait_for(lambda: self.find_window(title), f"a window named {title}")

    def box_of(self, window):
        report = subprocess.run(["xwininfo", "-id", window], capture_output=True, text=True, check=True).stdout
        facts = dict(line.strip().split(": ", 1) for line in report.splitlines() if ": " in line)
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return Box(*(int(facts[name]) for name in names))

    def kill_server(self):
        (server,) = [child for child in psutil.Process().children() if child.name() == "Xvfb"]
        server.kill()
        wait_for(lambda: has_ended(server), "the X server to end")

    def grab(self):
        with mss.MSS() as screen:
            return np.array(screen.grab(screen.monitors[0]))


def settle(display):
    """Until the screen has been the same, but for a caret, over many looks."""
    rows = slice(0, -130)  # Not the prompter, whose clock ticks.
    first, looks = display.grab()[rows], 0

    def same():
        nonlocal first, looks
        now = display.grab()[rows]
        first, looks = (now, 0) if state_differences(first, now) else (first, looks + 1)
        return looks > 25

    wait_for(same, "the screen to settle")


@contextmanager
def open_display(monkeypatch, size=(1280, 800)):
    with ExitStack() as stack:
        for name, value in stack.enter_context(virtual_display(size)).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("LC_ALL", "C.UTF-8")
        yield Display(stack, size)
