"""What the stills and the clip show, against a scene whose every reaction is known."""

import subprocess

import pytest

from recorder.base.events import Key
from recorder.media.images import read_image, size_of
from tests.support.command import criticgui
from tests.support.recording import Recording, colour_number, done, flags, show_scene, write_plan
from tests.support.video import decode, duration_of
from tests.support.waiting import wait_for

pytestmark = pytest.mark.x11


def test_a_clicks_effect_is_in_the_clip_between_its_start_and_the_next(display, workspace):
    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace))
    recording.start()
    for number in range(1, 5):
        display.click(600 + 50 * number, 500)
        wait_for(lambda number=number: colour_number(display.grab()) == number)
        display.xdotool("sleep", 0.6)  # A person's pace: the clip has 30 frames a second, and no more.
    attempt = recording.save()

    record, frames = attempt.record, [(t, colour_number(pixels)) for t, pixels in decode(attempt.media()["video"])]
    starts = [action.start for action in attempt.actions]
    assert len(starts) == 4
    for number, (start, following) in enumerate(zip(starts, [*starts[1:], record.duration], strict=True), 1):
        assert start < next(t for t, shown in frames if shown == number) < following
        assert colour_number(attempt.pixels(record.still_before(attempt.actions[number - 1]))) == number - 1
    assert (colour_number(attempt.pixels(record.before)), colour_number(attempt.pixels(record.after))) == (0, 4)
    assert len(frames) == record.frames <= 12, "only changed frames are encoded"
    assert duration_of(attempt.media()["video"]) == pytest.approx(record.duration, abs=0.01)
    assert (attempt.pixels(record.after, pointer=False)[..., :3] == display.grab()[..., :3]).all()
    assert (attempt.pixels(record.after)[..., :3] != display.grab()[..., :3]).any(), "the still shows the pointer"


def test_a_reaction_600_ms_late_is_in_the_after_still_though_the_hand_moved_on(display, workspace, write_settings):
    write_settings(capture={"settle_input_ms": 1500})  # The default leaves a loaded machine only 100 ms to draw in.
    show_scene(display, "late")
    recording = Recording(display, workspace, write_plan(workspace))
    recording.start()
    display.xdotool("mousemove", 700, 500, "click", 1, "key", "F9", "mousemove", 900, 600)
    attempt = recording.saved()
    assert colour_number(attempt.pixels(attempt.record.after)) == 1
    assert done(attempt) == [("left click", (700, 500))]
    assert "unsettled" not in flags(attempt)


def test_a_spinner_holds_saving_up_only_until_the_time_out(display, workspace, write_settings):
    write_settings(capture={"settle_timeout_ms": 1000, "settle_change_ms": 900})
    show_scene(display, "spinner")
    attempt = Recording(display, workspace, write_plan(workspace)).take(lambda: display.click(700, 500))
    assert attempt.complete
    assert "unsettled" in flags(attempt)


def test_a_spinner_that_never_stops_is_learnt_and_hides_no_change_beside_it(display, workspace, write_settings):
    # On a busy machine the spinner stalls, which must not pass for a screen that has settled.
    write_settings(capture={"settle_timeout_ms": 60_000, "settle_input_ms": 300, "settle_change_ms": 900})
    show_scene(display, "spinner")
    recording = Recording(display, workspace, write_plan(workspace))
    learning = recording.take(lambda: display.click(700, 500))
    idle = recording.take(lambda: display.key("a"))
    assert colour_number(learning.pixels(learning.record.after)) == 1
    assert not {"unsettled", "unchanged"} & flags(learning)
    assert ("unchanged" in flags(idle), [event for event in idle.events() if event.type == "change"]) == (True, [])


def test_a_change_of_the_pointers_shape_alone_is_kept(display, workspace):
    show_scene(display, "patch")
    display.xdotool("mousemove", 700, 500)
    attempt = Recording(display, workspace, write_plan(workspace)).take(lambda: display.click(700, 500, 3))
    before, after = attempt.record.before, attempt.record.after
    assert before.pointer.shape != after.pointer.shape
    assert read_image(attempt.path(after.pointer.shape))[..., 3].any()
    assert (attempt.pixels(before) != attempt.pixels(after)).any()
    assert [flag.level for flag in attempt.record.flags if flag.code == "unchanged"] == ["info"]


def test_an_odd_area_has_true_stills_a_valid_clip_and_flags_input_outside_it(display, workspace):
    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace), "--area", "51,41,401,303")
    attempt = recording.take(lambda: (display.click(60, 50), display.click(900, 700)))
    assert size_of(attempt.pixels(attempt.record.after)) == (401, 303)
    assert [(action.position, action.outside) for action in attempt.actions] == [((9, 9), False), ((400, 302), True)]
    assert "outside-area" in flags(attempt)
    assert size_of(next(decode(attempt.media()["video"]))[1]) == (402, 304)


def test_a_drag_keeps_the_still_just_before_its_release(display, practice, workspace):
    places = practice.state().places
    start, end = places["stamp"].centre, places["signature box"].centre
    recording = Recording(display, workspace, write_plan(workspace))
    recording.start()
    display.xdotool("mousemove", *start, "mousedown", 1, "mousemove", start[0] + 30, start[1], "mousemove", *end)
    assert practice.wait_for(lambda state: state.stamped).stamped
    display.xdotool("sleep", 0.6, "mouseup", 1)
    attempt = recording.save()
    (drag,) = attempt.actions
    assert (drag.action_type, drag.origin, drag.position) == ("drag to", start, end)
    box = places["signature box"].slices
    held = attempt.pixels(attempt.record.still_before_release(drag), pointer=False)[box]
    assert (held == attempt.pixels(attempt.record.after, pointer=False)[box]).all()
    assert (held != attempt.pixels(attempt.record.before, pointer=False)[box]).any()


def test_a_screen_that_changes_with_no_input_is_flagged(display, practice, workspace):
    window = display.window("Practice window")
    attempt = Recording(display, workspace, write_plan(workspace)).take(
        lambda: display.xdotool("windowmove", "--sync", window, 10, 10)
    )
    assert flags(attempt) >= {"no-input", "change-without-input"}


def test_a_take_over_a_change_of_resolution_is_flagged_and_the_next_is_right(display, workspace):
    show_scene(display, "patch")
    recording = Recording(display, workspace, write_plan(workspace))
    resize = "xrandr --newmode small 0 800 0 0 0 600 0 0 0; xrandr --addmode screen small; xrandr -s 800x600"
    during = recording.take(lambda: subprocess.run(resize, shell=True, check=True))
    following = recording.take(lambda: display.click(700, 500))
    assert "resolution-changed" in flags(during)
    assert size_of(during.pixels(during.record.after)) == following.record.area.size == (800, 600)
    assert len(list(decode(during.media()["video"]))) == during.record.frames
    assert (done(following), flags(following) - {"frames-dropped"}) == ([("left click", (700, 500))], set())


def test_ten_thousand_events_a_millisecond_apart_all_arrive_in_order(display, workspace):
    show_scene(display, "patch")
    letters = "".join(chr(97 + number * 7 % 26) for number in range(5000))
    attempt = Recording(display, workspace, write_plan(workspace)).take(
        lambda: display.xdotool("type", "--delay", 4, letters)
    )
    keys = [event for event in attempt.events() if isinstance(event, Key)]
    assert len(keys) == 10_000
    assert "".join(key.text for key in keys) == letters
    assert [key.t for key in keys] == sorted(key.t for key in keys)


def test_nothing_reaches_the_disk_outside_a_take(display, workspace):
    show_scene(display, "typing")
    recording = Recording(display, workspace, write_plan(workspace))
    display.type("secret")
    attempt = recording.take(lambda: display.type("ok"))
    display.type("secret")
    recording.end()
    assert done(attempt) == [("write", "ok")]
    files = [path for path in workspace.recordings.rglob("*") if path.is_file() and path.stat().st_size]
    kept = {path.relative_to(attempt.folder).as_posix() for path in files if path.name != "lock"}
    assert kept == {*attempt.record.checksums, "attempt.json"}


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({}, "entirely black"),
        ({"XDG_SESSION_TYPE": "wayland"}, "choose an X11 session"),
        ({"DISPLAY": ""}, "no display"),
    ],
)
def test_a_desktop_that_cannot_be_recorded_is_refused_with_the_fix(display, workspace, variables, said):
    result = criticgui("record", write_plan(workspace), "--no-gui", "--json", ok=False, env=variables)
    assert said in result.stderr
    assert result.stdout == ""
    assert len(workspace.catalogue()) == 0
