"""The doctor on a real X server. Its first minute on Windows is in tests/devices/windows."""

import getpass
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from recorder.base.errors import RecorderError
from recorder.base.messages import Message
from recorder.base.progress import Progress
from recorder.base.settings import Settings, load_settings
from recorder.practice.doctor import examination
from recorder.practice.doctor.findings import Finding, failure, passed
from recorder.practice.doctor.report import report_of
from recorder.practice.doctor.window import check_window
from tests.support.command import criticgui_json
from tests.support.display import open_display
from tests.support.waiting import wait_for

BROKEN_HOOKS = """
from recorder.devices.x11 import hooks
from recorder.recording import worker
hooks.swallow_keys = None
worker.main()
"""


@pytest.mark.x11
def test_it_tries_each_monitor_and_layout_by_itself_at_150_percent(monkeypatch, workspace, tmp_path):
    with open_display(monkeypatch, (2200, 800)):
        for monitor in ("A 1200/300x800/200+0+0", "B 1000/250x700/175+1200+0"):
            subprocess.run(
                ["xrandr", "--setmonitor", *monitor.split(), "none" if "B" in monitor else "screen"], check=True
            )
        subprocess.run(["xrdb", "-nocpp", "-merge"], input=b"Xft.dpi: 144\n", check=True)
        subprocess.run(["setxkbmap", "us,de"], check=True)
        findings = {each["name"]: each for each in criticgui_json("doctor", "--report", tmp_path / "report.md")}

    by_the_load = {"Processor", "Clock drift", "Names of controls", "Function keys"}
    assert {name for name, each in findings.items() if each["result"] != "passed"} <= by_the_load, findings
    assert findings.keys() >= {
        "Grabbing",
        "Test input",
        "Clicks",
        "Text",
        "Frames",
        "Clocks",
        "Password box",
        "Pointer shapes",
    }
    assert [findings[f"Monitor {number}"]["detail"][:16] for number in (1, 2)] == [
        "1200×800 at 150%",
        "1000×700 at 150%",
    ]
    assert findings["Layouts"]["detail"].endswith(": 2")
    report = (tmp_path / "report.md").read_text("utf-8")
    assert all(f"| {name} |" in report for name in findings) and workspace.root.name not in report
    assert len(workspace.catalogue()) == 0


@pytest.mark.x11
def test_it_offers_pynput_where_only_that_works(display, workspace, monkeypatch):
    monkeypatch.setattr("recorder.recording.run.python_module", lambda _: [sys.executable, "-c", BROKEN_HOOKS])
    monkeypatch.setattr(examination, "laptop_keys", lambda _: None)
    findings, settings = [], Settings(reviewer="r1")
    examination.examine(workspace, settings, findings.append, Progress())

    *_, native, other = findings
    assert (native.name, native.ok, other.outcome.result) == ("Input", False, "limited")
    other.outcome.offer.accept(settings)
    assert load_settings() == settings == Settings(reviewer="r1", capture={"input": "pynput"})


@pytest.mark.x11
def test_it_leads_a_person_through_the_rest_and_notices_keys_that_need_fn(display, monkeypatch):
    findings, settings = [], Settings()
    with check_window() as window:
        monkeypatch.setattr(examination, "_with_window", lambda tell, work: work(window))
        doctor = threading.Thread(target=examination.guide, args=(settings, findings.append, Progress()))
        doctor.start()

        def asks_with(button):
            """Qt tells the window's new place before the window manager has moved it there."""
            state, shown = window.state(), display.box_of(display.window("Check this computer"))
            return not state.answer and button in state.places and state.places["window"] == shown

        def answer(button, act=lambda: None):
            count = len(findings)
            wait_for(lambda: asks_with(button), "a question")
            act()
            display.click(*window.state().places[button].centre)
            wait_for(lambda: len(findings) > count, "its finding")

        wait_for(lambda: asks_with("done"), "the first question")
        display.key("F9", "XF86AudioMute", "F7")
        wait_for(lambda: "f7" in window.state().keys)
        display.click(*window.state().places["done"].centre)
        wait_for(lambda: not window.state().keys, "other keys to try")
        display.key("bracketright", "backslash", "bracketleft", "grave")
        wait_for(lambda: findings and "name" in window.state().places)
        answer("done", lambda: (display.type("my diaryx"), display.key("BackSpace")))
        answer("done", lambda: display.click(*window.state().places["window"].centre, button=5))
        answer("skip")
        answer("done", lambda: display.type("tulip"))  # Where nothing says that it is a password.
        answer("no")
        doctor.join()

    results = [finding.outcome.result for finding in findings]
    assert results == ["limited", "passed", "passed", "skipped", "limited", "passed"], findings
    assert findings[0].outcome.detail.endswith("did not arrive: F8, F12.")
    assert "diary" not in report_of(findings, settings)
    findings[0].outcome.offer.accept(settings)
    assert load_settings().keys.next == "]" and load_settings().keys.hold == "\\"


@pytest.mark.parametrize(
    "outcome",
    [
        passed(Message("{:.0f} GB free in {}", 12, Path.home() / "客户 secret")),
        failure(PermissionError(13, "denied", r"C:\Users\secret one\OneDrive\CriticGUI")),
        failure(OSError(r"cannot reach \\secret\share")),
        failure(ValueError("cannot read '/srv/secret/file'")),
        failure(RecorderError(Message("The display {} cannot be opened.", f"{socket.gethostname()}:0 secret"))),
        failure(KeyError(f"secret of {getpass.getuser()}")),
    ],
)
def test_the_report_withholds_paths_and_names(outcome):
    report = report_of([Finding("Disk", outcome)], Settings(reviewer="secret"))
    assert "secret" not in report and "[withheld]" in report
