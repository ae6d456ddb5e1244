"""Crashes and other faults during a run: nothing saved is lost, and the message names the cause."""

import json
import os
import signal
import time

import psutil
import pytest

from tests.support.command import criticgui, criticgui_json
from tests.support.recording import Recording, capture_process, done, flags, show_scene, write_plan
from tests.support.video import decode, duration_of
from tests.support.waiting import has_ended, wait_for

pytestmark = pytest.mark.x11


@pytest.fixture
def second_take(display, workspace):
    """A run with one attempt saved, and text typed into the next take."""
    show_scene(display, "typing")
    recording = Recording(display, workspace, write_plan(workspace))
    recording.first = recording.take(lambda: display.type("one"))
    recording.start()
    recording.began = time.monotonic()
    recording.type("second take")
    return recording


def assert_first_is_whole_and_second_kept(recording):
    rows = criticgui_json("list")
    assert [row["status"] for row in rows] == ["complete", "incomplete"]
    assert rows[0]["id"] == recording.first.id
    criticgui("check")
    cut_off = recording.workspace.attempt(rows[1]["id"])
    assert "cut-off" in flags(cut_off)
    return cut_off


def test_after_kill_9_the_cut_off_take_is_salvaged_short_of_at_most_a_second(display, workspace, second_take):
    worker = capture_process(second_take)
    display.xdotool("sleep", 1.0)  # The promise is about all but the last second, so let that second pass.
    lasted = time.monotonic() - second_take.began
    worker.suspend()
    second_take.process.kill()
    worker.kill()
    wait_for(lambda: has_ended(worker))

    assert "check --repair" in criticgui("check", ok=False).stderr
    assert "Salvaged" in criticgui("check", "--repair").stdout
    cut_off = assert_first_is_whole_and_second_kept(second_take)
    assert done(cut_off) == [("write", "second take")]
    assert duration_of(cut_off.media()["video"]) >= lasted - 1.0
    assert len(list(decode(cut_off.media()["video"]))) == cut_off.record.frames > 3
    assert cut_off.pixels(cut_off.record.before).shape == (800, 1280, 4)


def test_the_capture_process_does_not_outlive_the_app(second_take):
    worker = capture_process(second_take)
    second_take.process.kill()
    wait_for(lambda: has_ended(worker))
    assert done(assert_first_is_whole_and_second_kept(second_take)) == [("write", "second take")]


def test_the_app_outlives_the_capture_process_and_says_so(second_take):
    capture_process(second_take).kill()
    second_take.ended(code=1)
    assert "The capture process died" in second_take.errors
    assert "kept as incomplete" in second_take.errors
    assert_first_is_whole_and_second_kept(second_take)


def test_ctrl_c_ends_the_run_in_order(second_take):
    for process in (capture_process(second_take).pid, second_take.process.pid):
        os.kill(process, signal.SIGINT)
    second_take.expect("incomplete")
    second_take.ended()
    assert_first_is_whole_and_second_kept(second_take)


def test_the_display_going_away_keeps_the_take(display, second_take):
    display.kill_server()
    second_take.expect("incomplete")
    second_take.ended(code=1)
    assert "The display went away" in second_take.errors
    assert done(assert_first_is_whole_and_second_kept(second_take)) == [("write", "second take")]


def test_the_display_going_away_under_the_prompter_keeps_the_take_and_leaves_no_process(display, workspace):
    show_scene(display, "typing")
    recording = Recording(display, workspace, write_plan(workspace), gui=True)
    recording.first = recording.take(lambda: display.type("one"))
    recording.start()
    worker = capture_process(recording)
    display.kill_server()
    assert recording.process.wait(60) == 1
    assert "The display went away" in recording.errors
    wait_for(lambda: has_ended(worker))
    assert_first_is_whole_and_second_kept(recording)


def test_a_disk_that_takes_no_more_stops_the_run_and_keeps_what_was_written(display, second_take):
    capture_process(second_take).rlimit(psutil.RLIMIT_FSIZE, (2000, 2000))
    display.type(" and more")
    second_take.ended(code=1)
    assert "A take could not be saved" in second_take.errors or "File too large" in second_take.errors
    assert_first_is_whole_and_second_kept(second_take)


def test_a_forgotten_take_stops_at_its_limit_and_the_run_goes_on(display, workspace, write_settings):
    write_settings(capture={"take_limit_s": 1})
    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace))
    recording.start()
    forgotten = recording.saved("incomplete")
    recording.end()
    assert "limit of 1 seconds" in forgotten.record.flags[0].message
    assert "take_limit_s" in recording.errors


def test_check_names_a_changed_file_a_damaged_record_and_a_newer_one(display, workspace):
    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace, 4))
    changed, damaged, newer, sound = (recording.take(lambda: None) for _ in range(4))
    changed.media()["after"].write_bytes(b"not a picture")
    (damaged.folder / "attempt.json").write_text('{"id": ')
    (newer.folder / "attempt.json").write_text(json.dumps({"format": 99}))
    said = criticgui("check", ok=False).stderr
    assert f"{changed.id}/after.png: The file is not as it was recorded" in said
    assert f"{damaged.id}/attempt.json: This is damaged" in said
    assert f"{newer.id}/attempt.json: A newer version" in said
    assert [row["id"] for row in criticgui_json("list")] == [changed.id, sound.id]
