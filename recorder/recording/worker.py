"""The capture process. It reads orders from standard input, and ends when the app that started it goes away."""

import contextlib
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO, cast

from recorder.base.app_files import start_logging
from recorder.base.errors import RecorderError, explain
from recorder.base.frame_memory import reserve_frame_memory
from recorder.base.messages import Message
from recorder.devices.android.choice import PhoneChoice
from recorder.devices.desktop import open_desktop, prepare_for_capture
from recorder.devices.private_display import DISPLAY_SIZE, nested_size, own_display
from recorder.devices.protocols import Desktop
from recorder.devices.session import has_display, is_wayland
from recorder.recording.drivers.agent import AgentDriver
from recorder.recording.drivers.person import PersonDriver
from recorder.recording.drivers.unplanned import UnplannedDriver
from recorder.recording.drivers.variations import VariationDriver
from recorder.recording.loop.mirroring import Mirroring
from recorder.recording.loop.saving import salvage
from recorder.recording.loop.step_loop import Driver, StepLoop
from recorder.recording.protocol import Ask, Finished, Notice, OrderLine, Report, Request, Stage
from recorder.store.live import recording_lock
from recorder.store.workspace import Workspace

if TYPE_CHECKING:
    from recorder.devices.android.phone import Phone

# Hooks need the interpreter for a moment at each event, and Windows holds all input until they have had it.
_SWITCH_SECONDS = 0.001


def main() -> None:
    orders, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(0, 1)  # Libraries print; only reports may reach the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the app too, which ends the run in order.
    sys.setswitchinterval(_SWITCH_SECONDS)
    start_logging()

    def report(message: Report) -> None:
        with contextlib.suppress(OSError):  # With the app gone, saving still goes on.
            reports.write(message.model_dump_json().encode() + b"\n")

    problem = None
    try:
        if line := orders.readline():
            _serve(Request.model_validate_json(line), orders, report)
    except Exception as error:
        if not isinstance(error, RecorderError):
            logging.getLogger(__name__).exception("The run failed")
        problem = explain(error)
    report(Finished.because_of(problem))
    logging.shutdown()
    os._exit(0)  # A thread that is stuck in another program's call must not keep the process alive.


def _serve(request: Request, orders: BinaryIO, report: Callable[[Report], None]) -> None:
    with contextlib.ExitStack() as stack:
        os.environ.update(request.display)
        place = request.launch.place if request.launch else "desktop"
        if request.launch and place != "desktop":
            os.environ.update(stack.enter_context(own_display(place, _display_size(request))))
            request = request.model_copy(update={"stage": Stage()})  # All of it, whatever was chosen on the desktop.
        workspace, choice = Workspace(request.workspace), request.stage.target.phone
        phone = stack.enter_context(contextlib.closing(_open_phone(choice))) if choice else None
        device = phone or _checked_desktop()
        salvaged, problems = salvage(workspace)
        stack.enter_context(recording_lock(workspace, device.name))
        if phone:
            loop = _phone_loop(request, phone, report)
        else:  # In a nested display the keys are heard there, which works on a Wayland desktop too.
            reserve_frame_memory(max(each.box.width * each.box.height for each in device.monitors()))
            host = None if request.display or place == "private" else cast(Desktop, device)
            loop = StepLoop(request, device, host, report)
        driver = _driver_for(loop)
        for attempt in salvaged:
            position = attempt.record.step.position
            report(Notice(text=Message("A cut-off take of {} was kept as {}.", position, attempt.id)))
        for problem in problems:
            report(Notice(text=str(problem)))
        signal.signal(signal.SIGTERM, lambda *_: loop.post(Ask(action="quit")))
        threading.Thread(target=_relay, args=(orders, loop), name="orders", daemon=True).start()
        loop.run(driver)


def _checked_desktop() -> Desktop:
    desktop = open_desktop()
    desktop.check()
    prepare_for_capture()
    return desktop


def _open_phone(choice: PhoneChoice) -> "Phone":
    from recorder.devices.android.phone import Phone  # Late: adb's library is slow to load.

    phone = Phone(choice)
    phone.check()
    return phone


def _phone_loop(request: Request, phone: "Phone", report: Callable[[Report], None]) -> StepLoop:
    """The computer stays free while `vary` works on a phone, so then it takes none of its keys."""
    has_keys = has_display() and not is_wayland() and request.source != "replayed"
    loop = StepLoop(request, phone, _checked_desktop() if has_keys else None, report, phone.application())
    loop.after_input = phone.hooks().afterwards
    if request.mirrored:
        loop.mirroring = Mirroring(phone, report, loop.later, loop.takes.miss)
    elif not (has_keys or request.trajectory or request.source == "replayed"):
        raise RecorderError("The recorder's keys cannot be heard here.", fix="Run it on a desktop, without --no-gui.")
    return loop


def _display_size(request: Request) -> tuple[int, int]:
    """That of the task's references, since no screen of another size would match; else what fits the monitor."""
    rows = Workspace(request.workspace).catalogue(request.plan.task_id)
    if sizes := [each.record.area.size for each in rows if each.in_use and each.record.own_display]:
        return sizes[-1]
    return DISPLAY_SIZE if is_wayland() or not has_display() else nested_size(open_desktop().monitors()[0].box)


def _driver_for(loop: StepLoop) -> Driver:
    if loop.request.trajectory:
        return AgentDriver(loop)
    if loop.request.recorded_first:
        return UnplannedDriver(loop)
    return VariationDriver(loop) if loop.request.source == "replayed" else PersonDriver(loop)


def _relay(orders: BinaryIO, loop: StepLoop) -> None:
    try:
        for line in orders:
            loop.post(OrderLine.model_validate_json(line).root)
    finally:
        loop.post(Ask(action="quit"))


if __name__ == "__main__":
    main()
