"""Running slow work off the GUI thread."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from recorder.base.errors import CancelledError
from recorder.base.progress import Progress
from recorder.gui.widgets import show_error

T = TypeVar("T")


class Job(QObject):
    """Its signals arrive on the GUI thread. After ``cancel`` only ``ended`` does."""

    progressed = Signal(int, int)
    ended = Signal()
    _finished = Signal(object, object)

    def __init__(
        self,
        owner: QWidget,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        # The application owns it, because the thread may outlive the widget that asked.
        super().__init__(QCoreApplication.instance())
        self._owner, self._work, self._done, self._failed = owner, work, done, failed
        self._progress = Progress(self.progressed.emit)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="job", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._progress.cancel()

    def wait(self, timeout: float) -> None:
        self._thread.join(timeout)

    def _run(self) -> None:
        try:
            result, error = self._work(self._progress), None
        except Exception as raised:
            result, error = None, raised
        if isValid(self):
            self._finished.emit(result, error)

    def _deliver(self, result: object, error: Exception | None) -> None:
        self.deleteLater()
        if not isValid(self._owner):
            return
        self.ended.emit()
        if self._progress.cancelled or isinstance(error, CancelledError):
            return
        if error is None:
            self._done(result)
        else:
            self._failed(error)


def run_job(
    owner: QWidget,
    work: Callable[[Progress], T],
    done: Callable[[T], object],
    failed: Callable[[Exception], object] | None = None,
) -> Job:
    """Start ``work``, which must touch no widget. A failure is shown in a dialog unless ``failed`` takes it."""
    return Job(owner, work, done, failed or (lambda error: show_error(owner, error)))


def stop_jobs(timeout: float = 5.0) -> None:
    """Before quitting, so that work in hand can clean up after itself."""
    app = QCoreApplication.instance()
    jobs = app.findChildren(Job) if app else []
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait(timeout)
