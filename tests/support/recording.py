"""Driving the real `criticgui record` with real keys."""

import json
import queue
import subprocess
import sys
import tempfile
import threading

import psutil
from PIL import ImageColor

from benchmarks import scene
from recorder.base.processes import python_module
from recorder.plan.files import save_plan
from tests.support.attempts import make_plan
from tests.support.waiting import wait_for


def write_plan(workspace, steps=3):
    """A frozen plan file with that many steps."""
    path = workspace.plans / "plan.yaml"
    save_plan(make_plan(steps=[f"Do thing {number}" for number in range(steps)]), path)
    return path


class Recording:
    """Something must be on the screen first: the recorder refuses an all-black one.

    recording = Recording(display, workspace, write_plan(workspace))
    attempt = recording.take(lambda: display.click(10, 10))
    recording.end()
    """

    def __init__(self, display, workspace, plan_path, *options, gui=False):
        self.display, self.workspace = display, workspace
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        command = python_module("recorder", "record", plan_path, "--json", *options, *([] if gui else ["--no-gui"]))
        self.process = display.start(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self._errors)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self.expect("ready")

    def _read(self):
        try:
            for line in self.process.stdout:
                self._lines.put(json.loads(line))
        except ValueError:  # The test ended and closed the pipe.
            pass
        self._lines.put({"state": "exited"})

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read().decode()

    def expect(self, state):
        """The next line, which must have this state."""
        line = self._lines.get(timeout=90)
        assert line["state"] == state, f"{line}\n{self.errors}"
        return line

    def start(self):
        self.display.key("F9")
        self.expect("recording")

    def type(self, text):
        """Returns once the keys are on disk. Until then a fault may rightly lose them, or withhold them."""

        def typed():
            (path,) = self.workspace.recordings.glob(".live/*/*/events.jsonl")
            whole_lines = path.read_bytes().split(b"\n")[:-1]
            return "".join(json.loads(line).get("text", "") for line in whole_lines)

        self.display.type(text)
        wait_for(lambda: typed().endswith(text), f"{text!r} to be stored")

    def saved(self, state="saved"):
        return self.workspace.attempt(self.expect(state)["attempt"])

    def save(self, key="F8"):
        self.display.key(key)
        return self.saved()

    def chain(self):
        attempt = self.save("F9")
        self.expect("recording")
        return attempt

    def take(self, act):
        """One whole take, from waiting to waiting."""
        self.start()
        act()
        return self.save()

    def end(self):
        self.display.key("F8")
        self.ended()

    def ended(self, code=0):
        self.expect("exited")
        assert self.process.wait(60) == code, self.errors
        assert "Traceback" not in self.errors


def show_scene(display, kind):
    """One of benchmarks/scene.py's, over the whole screen."""
    process = display.start([sys.executable, scene.__file__, kind], stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"shown\n"
    wait_for(lambda: display.grab()[-5, -60, :3].max() > 0, "the scene")


def capture_process(recording):
    (child,) = psutil.Process(recording.process.pid).children()
    return child


def colour_number(pixels):
    """Of the scene's patch."""
    blue, green, red = pixels[200, 200, :3].tolist()
    distances = [
        sum(abs(a - b) for a, b in zip((red, green, blue), ImageColor.getrgb(c), strict=True)) for c in scene.COLOURS
    ]
    assert min(distances) < 60
    return distances.index(min(distances))


def done(attempt):
    return [(action.action_type, action.position or action.value) for action in attempt.actions]


def flags(attempt):
    return {flag.code for flag in attempt.record.flags}
