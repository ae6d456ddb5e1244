"""A button's order comes by a pipe and input by the hooks, so the order may arrive first though it was given last."""

import queue
from contextlib import closing

import psutil
import pytest

from recorder.base.events import Button, Move, clock
from recorder.base.settings import Settings
from recorder.devices.desktop import open_desktop
from recorder.recording.drivers.person import PersonDriver
from recorder.recording.loop.step_loop import StepLoop
from recorder.recording.protocol import Ask, Began, Press, Request, RunView, Saved
from recorder.recording.run import Run
from tests.support.attempts import make_plan
from tests.support.recording import done, flags, show_scene

pytestmark = pytest.mark.x11


@pytest.fixture
def request_for_a_run(display, workspace):
    show_scene(display, "patch")
    return Request(workspace=workspace.root, plan=make_plan(steps=["One", "Two", "Three"]), settings=Settings())


def stroke(*points):
    """A click or a drag, made now."""
    (x, y), *rest = points
    pressed = Button(t=clock(), x=x, y=y, button="left", pressed=True)
    moves = [Move(t=clock(), x=x, y=y) for x, y in rest]
    return [pressed, *moves, Button(t=clock(), x=points[-1][0], y=points[-1][1], button="left", pressed=False)]


@pytest.mark.parametrize("presses", [1, 2])
def test_input_that_an_order_has_overtaken_goes_to_the_take_in_which_it_was_made(request_for_a_run, workspace, presses):
    began, saved = [], []

    def on_report(report):
        if isinstance(report, Began) and not began:
            began.append(report)
            drag = stroke((600, 500), (900, 500), (900, 700))
            for _ in range(presses):
                loop.post(Press(control="next"))
            for event in (*drag, *stroke((700, 600))):
                loop.post_input(event)
            loop.post(Press(control="hold"))
        elif isinstance(report, Saved):
            saved.append(workspace.attempt(report.attempt))
            if len(saved) > presses:
                loop.post(Ask(action="quit"))

    loop = StepLoop(request_for_a_run, open_desktop(), None, on_report)
    loop.post(Press(control="next"))
    loop.run(PersonDriver(loop))
    assert [done(each) for each in saved] == [
        [("drag to", (900, 700))],
        *[[]] * (presses - 1),
        [("left click", (700, 600))],
    ]
    assert saved[0].actions[0].path == ((900, 500),)


def test_a_step_that_was_done_while_the_recorder_stood_still_is_not_dropped_as_empty(
    request_for_a_run, display, workspace
):
    reports = queue.SimpleQueue()

    def expect(kind):
        while not isinstance(report := reports.get(timeout=20), kind):
            pass
        return report

    with closing(Run(request_for_a_run, reports.put)) as run:
        (worker,) = [each for each in psutil.Process().children() if "recorder.recording.worker" in each.cmdline()]
        expect(RunView)
        for _ in range(2):
            run.send(Press(control="next"))
            expect(Began)
        worker.suspend()
        display.xdotool("sleep", 1.2, *(word for x in range(600, 650) for word in ("mousemove", x, 500)), "click", 1)
        run.send(Press(control="hold"))
        worker.resume()
        attempt = workspace.attempt(expect(Saved).attempt)
    assert done(attempt) == [("left click", (649, 500))]
    assert "stood-still" in flags(attempt)
