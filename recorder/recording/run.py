"""A run, as the app and the command line see it: a capture process to give orders to and get reports from."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator

from recorder.base.errors import RecorderError, explain
from recorder.base.frame_memory import KEEP_FRAME_MEMORY
from recorder.base.messages import Message, sentences
from recorder.base.processes import python_module
from recorder.base.records import Model
from recorder.plan.model import Plan
from recorder.recording.protocol import Ask, Finished, Order, Report, ReportLine, Request
from recorder.store.workspace import Workspace

_CREATE_NO_WINDOW = 0x08000000
_SAVING_SECONDS = 60

ReportListener = Callable[[Report, Callable[[Order], None]], None]
"""Gets each report, and a way to give orders that any thread may use."""
Runner = Callable[[Request, ReportListener], None]
"""Makes a run, with the prompter or without, and returns when it has ended."""


class Run:
    def __init__(self, request: Request, on_report: Callable[[Report], None]) -> None:
        """``on_report`` is called on another thread. Its last call is with ``Finished``, whatever happens."""
        self._workspace, self._on_report = Workspace(request.workspace), on_report
        self._process = subprocess.Popen(
            python_module("recorder.recording.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=KEEP_FRAME_MEMORY | dict(os.environ),
            creationflags=_CREATE_NO_WINDOW if sys.platform == "win32" else 0,
        )
        self._writing = threading.Lock()
        self._reader = threading.Thread(target=self._read, name="run", daemon=True)
        self._write(request)
        self._reader.start()

    def send(self, order: Order) -> None:
        self._write(order)

    def close(self) -> None:
        """End the run, and wait until all is saved. A running take is kept as incomplete."""
        assert self._process.stdin is not None
        with self._writing, contextlib.suppress(OSError):
            self._process.stdin.close()
        self._reader.join(_SAVING_SECONDS)
        if self._reader.is_alive():
            self._process.kill()
            self._reader.join()

    def _write(self, message: Model) -> None:
        assert self._process.stdin is not None
        with self._writing, contextlib.suppress(OSError, ValueError):  # The reader reports a process that has gone.
            self._process.stdin.write(message.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()

    def _read(self) -> None:
        assert self._process.stdout is not None
        last = None
        with self._process.stdout as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    break
                report = ReportLine.model_validate_json(line).root
                if isinstance(report, Finished):
                    last = report
                else:
                    self._on_report(report)
        code = self._process.wait()
        try:
            last = last or Finished.because_of(self._after_death(code))
        except Exception as error:  # Whoever waits for the last report must get one.
            last = Finished.because_of(explain(error))
        self._on_report(last)

    def _after_death(self, code: int) -> RecorderError:
        from recorder.recording.loop.saving import salvage  # Late: it loads the video library.

        salvaged, _ = salvage(self._workspace, patience=0.5)  # What cannot be salvaged is left for `check`.
        kept = Message("The take that was running is kept as incomplete.") if salvaged else ""
        what = sentences(Message("The capture process died (exit code {}).", code), kept)
        return RecorderError(what, fix="Saved attempts are safe. Start the run again.")


def run_unprompted(request: Request, listener: ReportListener) -> None:
    """Until the run ends. Ctrl+C ends it in order."""
    reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
    run, report = Run(request, reports.put), None
    with interrupts_call(lambda: run.send(Ask(action="quit"))), contextlib.closing(run):
        while not isinstance(report, Finished):
            with contextlib.suppress(queue.Empty):
                report = reports.get(timeout=0.5)  # On Windows an endless wait is deaf to Ctrl+C.
                listener(report, run.send)
    if report.error:
        raise report.error


@contextlib.contextmanager
def interrupts_call(stop: Callable[[], object]) -> Iterator[None]:
    """In place of what Ctrl+C and a request to terminate would do."""
    interrupts = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

    def handle(*_: object) -> None:
        """On a thread, since the signal may have come in the middle of a write to the pipe that ``stop`` uses."""
        threading.Thread(target=stop, name="interrupt", daemon=True).start()

    with contextlib.ExitStack() as stack:
        for number in interrupts:
            stack.callback(signal.signal, number, signal.signal(number, handle))
        yield


def require_frozen(plan: Plan, where: object) -> None:
    if not plan.is_frozen:
        what = "The plan was edited after it was frozen." if plan.frozen else "The plan is still a draft."
        raise RecorderError(what, where=where, fix="Check it, then run `criticgui plan freeze FILE --reviewer ID`.")
