"""No child process outlives the app, even after `kill -9`. The capture process alone is tested with recording."""

import contextlib
import shlex
import subprocess
import sys

import psutil
import pytest

from recorder.base.processes import python_module
from recorder.practice.remote import PRACTICE_COMMAND
from tests.support.agents import ScriptedModel
from tests.support.chat_server import HANG
from tests.support.waiting import has_ended, wait_for


def children_after_a_kill(command, is_under_way):
    """Their command lines, once all of them have ended."""
    with subprocess.Popen(command, stdin=subprocess.PIPE) as app:
        children = {}
        try:
            wait_for(lambda: app.poll() is not None or is_under_way(), timeout=120)
            assert app.poll() is None
            for child in psutil.Process(app.pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    children[child] = " ".join(child.cmdline())
            app.kill()
            wait_for(lambda: all(map(has_ended, children)), f"the end of {children}")
        finally:
            app.kill()
            for child in children:
                with contextlib.suppress(psutil.NoSuchProcess):
                    child.kill()
    return "\n".join(children.values())


@pytest.mark.x11
def test_the_private_display_its_application_and_the_capture_process(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with ScriptedModel(operator=[HANG]) as model:
        options = "--task", "Wait", "--software", "Practice", "--virtual", shlex.join(PRACTICE_COMMAND), *model.options
        children = children_after_a_kill(python_module("recorder", "agent", "run", *options), lambda: model.requests)
    assert all(name in children for name in ("Xvfb", "openbox", "recorder.gui.practice", "recorder.recording.worker"))


@pytest.mark.parametrize("way", ["--attached", "--driven"])
def test_the_practice_window_closes_with_its_owners_pipe(way):
    with subprocess.Popen([*PRACTICE_COMMAND, way], stdin=subprocess.PIPE) as window:
        try:
            window.stdin.close()
            assert window.wait(120) == 0
        finally:
            window.kill()


OWNER = """
import pathlib, subprocess, sys
from recorder.base.processes import child_process
waiting = "import threading; print(flush=True); threading.Event().wait(600)"
with child_process([sys.executable, "-c", waiting], stdout=subprocess.PIPE) as child:
    child.stdout.readline()
    pathlib.Path(sys.argv[1]).touch()
    input()
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS cannot tie a child to its parent")
def test_a_program_that_watches_no_pipe(tmp_path):
    started = tmp_path / "started"
    assert children_after_a_kill([sys.executable, "-c", OWNER, started], started.exists)


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is a shell script")
def test_ffmpeg(filled, tmp_path, write_settings):
    endless, started = tmp_path / "ffmpeg", tmp_path / "started"
    endless.write_text(f"#!/bin/sh\n: >{shlex.quote(str(started))}\nexec sleep 600\n")
    endless.chmod(0o755)
    write_settings(export={"ffmpeg": str(endless)})
    command = python_module("recorder", "export", str(tmp_path / "out"), "--task", "AA09", "--fps", "10")
    assert children_after_a_kill(command, started.exists)
