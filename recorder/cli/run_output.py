"""Following a run from the terminal, as text or as JSON lines."""

import queue
import signal
from collections.abc import Callable
from pathlib import Path

from recorder.base.settings import KeySettings
from recorder.cli.shell import print_json, say, warn
from recorder.recording.messages import Ask, Began, Finished, Notice, Report, Request, Saved, View
from recorder.recording.run import Run


def follow_run(request: Request, show: Callable[[Report], None], *, restore: bool = False) -> None:
    """Until the run ends. Ctrl+C ends it in order."""
    reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
    run = Run(request, reports.put)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: run.send(Ask(action="quit")))
    try:
        if restore:
            run.send(Ask(action="restore"))
        while True:
            try:
                report = reports.get(timeout=0.5)  # On Windows an endless wait is deaf to Ctrl+C.
            except queue.Empty:
                continue
            show(report)
            if isinstance(report, Finished):
                if report.error:
                    raise report.error
                return
    finally:
        run.close()


class RunPrinter:
    def __init__(self, keys: KeySettings, as_json: bool, working_copy: Path | None = None) -> None:
        self._keys, self._as_json, self._working_copy = keys, as_json, working_copy
        self._view: View | None = None

    def show(self, report: Report) -> None:
        if isinstance(report, View):
            self._show_view(report)
        elif isinstance(report, Began):
            self._print({"state": "recording"}, f"● Recording {report.position}")
        elif isinstance(report, Saved):
            self._show_saved(report)
        elif isinstance(report, Notice):
            if report.topic:
                self._print({"state": report.topic, "message": report.text}, report.text)
            else:
                warn(report.text)

    def _show_view(self, view: View) -> None:
        last, self._view = self._view, view
        if last is None:
            if self._working_copy:
                warn(f"A fresh copy of the task file: {self._working_copy}")
            keys = {name: key.upper() for name, key in self._keys}
            text = (
                "Ready. {next} start, save and go on · {hold} save and wait, end · {retake} retake · {mistake} mistake"
            )
            self._print({"state": "ready"}, text.format(**keys))
        if self._as_json:
            return
        if last is None or (view.step, view.kind) != (last.step, last.kind):
            say(_describe(view))
        result, earlier = (each.guidance.result if each and each.guidance else None for each in (view, last))
        if result and result != earlier:
            say(f"  Starting state: {result}")

    def _show_saved(self, saved: Saved) -> None:
        state = "incomplete" if not saved.complete else "set-aside" if saved.set_aside else "saved"
        self._print({"state": state, "attempt": saved.attempt}, f"{saved.position} {state}: {saved.attempt}")
        for flag in saved.flags:
            if flag.level == "warning":
                warn(f"  Warning: {flag.message}")

    def _print(self, line: dict[str, str], text: str) -> None:
        if self._as_json:
            print_json(line)
        else:
            say(text)


def _describe(view: View) -> str:
    if view.step is None:
        return "\nNo step is left to record. `--step` names one to retake."
    texts = view.step.instructions
    lines = ["", f"{view.step.index + 1} of {view.total}  {texts.milestone} › {texts.subtask}", f"  {texts.step}"]
    return "\n".join([*lines, f"  Mistake, {view.kind}: {view.hint}"] if view.kind else lines)
