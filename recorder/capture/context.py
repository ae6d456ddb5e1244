"""Adds what the system says around the input: the window, the clicked control, committed and pasted text.

It stands between the hooks and the disk, so it is also where the keys of a password are blanked.
"""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar, get_args

from recorder.base.clipboard_commands import control_pastes, keys_paste
from recorder.base.events import Button, Clipboard, Element, Event, Foreground, Key, Modifier, Move, Scroll, clock
from recorder.capture.camera import Frame
from recorder.capture.clicked_controls import ControlFinder
from recorder.capture.commits import ConvertedKeys, baseline
from recorder.capture.control_log import ControlLog
from recorder.capture.inspector_thread import InspectorThread
from recorder.capture.passwords import SETTLE_SECONDS, FieldReading, blanked, judge, may_move_focus, must_blank
from recorder.devices.clipboard import clipboard_of
from recorder.devices.controls import ControlInspector
from recorder.devices.protocols import Device, Inspector

HOLD_SECONDS = 0.8
"""The longest that an event waits for an answer: a kill may lose no more than a second."""

_BUSY_POLL_SECONDS = 0.06
_IDLE_POLL_SECONDS = 0.25
_TRUSTED_SECONDS = 2.0
_KEPT_SECONDS = 5.0
_START_SECONDS = 20.0
_SILENT_KEYS = {*get_args(Modifier), "altgr", "capslock"}

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass
class _Take:
    sink: Callable[[Event], None]
    controls: ControlFinder
    foreground: Foreground | None = None
    run: ConvertedKeys | None = None
    blank_release: dict[int, bool] = field(default_factory=dict)
    done: threading.Event = field(default_factory=threading.Event)


class ContextReader:
    """Call ``begin``, ``add`` and ``end`` from one thread; none of them blocks.

    Added events reach the sink in order, on another thread. The events made here follow those that they describe,
    so the sink's stream as a whole is not sorted by time.
    """

    def __init__(self, device: Device) -> None:
        # One thread for each kind of question, so that a slow control never hides a password field.
        self._fields, self._controls, self._windows = (InspectorThread(device.inspector) for _ in range(3))
        self._device, self._clipboard_thread = device, ThreadPoolExecutor(1, "clipboard")
        self._clipboard: Future[str | None] | None = None
        self._changed = threading.Condition()
        self._take: _Take | None = None
        self._unfinished = 0
        self._closed = self._polls_quickly = False
        self._readings: list[FieldReading] = []
        self._last_asked: FieldReading | None = None
        self._moves: list[float] = []
        self._inputs: list[float] = []
        self._ended_at = self._needed_until = float("-inf")
        self._wake_poller = threading.Event()
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        # UI Automation takes seconds to load the first time, and keys typed before it has would be withheld.
        self._fields.ask(self._read_field)
        self.finds_passwords = _answer_by(clock() + _START_SECONDS, self._fields.ask(_finds_passwords)) is not False
        self._threads = [threading.Thread(target=job, name="context", daemon=True) for job in (self._work, self._poll)]
        for thread in self._threads:
            thread.start()

    def begin(self, t: float, sink: Callable[[Event], None], controls: ControlLog | None = None) -> ControlFinder:
        """With a log of ``controls``, the result must be shown the screen, and told when the pointer rests."""
        take = _Take(sink, ControlFinder(self._controls, controls))
        with self._changed:
            if t - self._ended_at > SETTLE_SECONDS:  # Anything may have happened since the last take.
                self._moves.append(t - SETTLE_SECONDS)
                self._inputs.append(t - SETTLE_SECONDS)
            answer = self._windows.ask(lambda inspector: inspector.foreground(t))
            self._jobs.put(partial(self._pass_foreground, take, answer, clock() + HOLD_SECONDS))
            self._take = take
            self._unfinished += 1
        self._wake_poller.set()
        return take.controls

    def add(self, event: Event) -> None:
        take, deadline = self._take, clock() + HOLD_SECONDS
        if take is None:
            return
        if isinstance(event, Key | Button):
            self._needed_until = clock() + 2 * SETTLE_SECONDS
        if _acts(event):
            with self._changed:
                if not self._polls_quickly:
                    self._wake_poller.set()
                self._inputs.append(event.t)
                if may_move_focus(event):
                    self._moves.append(event.t)
        pastes = isinstance(event, Key) and event.pressed and keys_paste(event.modifiers or (), event.name)
        self._jobs.put(partial(self._pass_event, take, event, deadline, self._read_clipboard() if pastes else None))
        if pass_controls := take.controls.add(event):
            self._jobs.put(partial(pass_controls, partial(self._pass_control, take, deadline), deadline))

    def add_hover(self, move: Move, before: Frame) -> None:
        """A move after which the pointer has rested, and which may turn out to be an action."""
        if (take := self._take) and (pass_controls := take.controls.add_hover(move, before)):
            self._jobs.put(partial(pass_controls, take.sink, clock() + HOLD_SECONDS))

    def end(self, t: float) -> threading.Event:
        """The result is set once everything of this take has reached its sink."""
        with self._changed:
            take, self._take, self._ended_at = self._take, None, t
            if take is None:
                raise RuntimeError("No take has begun.")
            take.controls.end()
            self._jobs.put(partial(self._finish, take, t, clock() + HOLD_SECONDS))
        return take.done

    def close(self) -> None:
        if self._take is not None:
            self.end(clock())
        self._jobs.put(None)
        worker, poller = self._threads
        worker.join(_KEPT_SECONDS)
        self._closed = True
        self._wake_poller.set()
        poller.join()
        self._clipboard_thread.shutdown(wait=False, cancel_futures=True)
        for inspector in (self._fields, self._controls, self._windows):
            inspector.close(HOLD_SECONDS)

    def _poll(self) -> None:
        """Keeps readings coming during takes: quickly just after an input, slowly otherwise."""
        field_read = window_read = float("-inf")
        while not self._closed:
            self._wake_poller.clear()
            with self._changed:
                now, take = clock(), self._take
                self._polls_quickly = bool(self._inputs) and now - self._inputs[-1] < 3 * SETTLE_SECONDS
                period = _BUSY_POLL_SECONDS if self._polls_quickly else _IDLE_POLL_SECONDS
                if self._unfinished and now - field_read >= period and self._fields.is_free():
                    field_read = now
                    self._fields.ask(self._read_field)
                if take and now - window_read >= _IDLE_POLL_SECONDS and self._windows.is_free():
                    window_read = now
                    answer = self._windows.ask(lambda inspector: inspector.foreground(clock()))
                    answer.add_done_callback(partial(self._saw_foreground, take))
                pause = period if self._unfinished else None
            self._wake_poller.wait(pause)

    def _read_field(self, inspector: Inspector) -> None:
        began, under_input_method = clock(), False
        try:
            last = self._last_asked
            if isinstance(inspector, ControlInspector):
                if self._needed_until <= (last.began if last else 0) and not inspector.may_poll():
                    return
                under_input_method = inspector.is_under_input_method()
            if last is None or not self._is_current(last, inspector):
                self._last_asked = None
                found = inspector.focused_field()
                self._last_asked = last = FieldReading(began, clock(), found)
            found = last.field
        except TimeoutError:
            return  # No answer is not the answer that it is no password.
        except Exception:
            log.debug("The focused field cannot be read.", exc_info=True)
            found = None
        with self._changed:
            self._readings.append(FieldReading(began, clock(), found, under_input_method))
            self._changed.notify_all()

    def _is_current(self, reading: FieldReading, inspector: Inspector) -> bool:
        """Where programs announce their focus, they need not be asked again and again."""
        with self._changed:
            since = reading.began - SETTLE_SECONDS
            moved, typed = (any(t > since for t in times[-1:]) for times in (self._moves, self._inputs))
        is_fresh = not moved and clock() - reading.began < _TRUSTED_SECONDS
        return is_fresh and isinstance(inspector, ControlInspector) and not inspector.may_have_news(typed=typed)

    def _saw_foreground(self, take: _Take, answer: Future[Foreground | None]) -> None:
        with self._changed:
            if take is self._take:
                self._jobs.put(partial(self._pass_foreground, take, answer, 0.0))

    def _work(self) -> None:
        while (job := self._jobs.get()) is not None:
            try:
                job()
            except Exception:
                log.exception("An event could not be passed on.")

    def _pass_foreground(self, take: _Take, answer: Future[Foreground | None], deadline: float) -> None:
        window = _answer_by(deadline, answer)
        if window and (take.foreground is None or window != take.foreground.model_copy(update={"t": window.t})):
            take.foreground = window
            take.sink(window)
        self._forget(take)

    def _pass_event(self, take: _Take, event: Event, deadline: float, pasted: Future[str | None] | None) -> None:
        acts = _acts(event)
        if isinstance(event, Key) and self._is_secret(take, event, deadline):
            event = blanked(event)
        if acts and isinstance(event, Key) and self._may_be_converted(event, take.run):
            if take.run and take.run.keys[0].input_method != event.input_method:
                self._end_run(take, event.t)
            with self._changed:
                previous = max((t for t in self._inputs if t < event.t), default=float("-inf"))
                take.run = take.run or ConvertedKeys(baseline(event.t, previous, self._readings))
            take.run.keys.append(event)
        elif acts:
            self._end_run(take, event.t)
        take.sink(event)
        if pasted and isinstance(event, Key) and not event.secret:
            with self._changed:
                is_plain = judge(event.t, self._moves, self._readings, final=True) == "plain"
            take.sink(Clipboard(t=event.t, text=_answer_by(deadline, pasted) if is_plain else None))

    def _pass_control(self, take: _Take, deadline: float, control: Event) -> None:
        take.sink(control)
        if not (isinstance(control, Element) and control_pastes(control.name, control.role)):
            return
        pasted, closed = self._read_clipboard(), control.t + 1.5 * SETTLE_SECONDS
        with self._changed:  # A menu may have had the focus, so the field is known only once that has closed.
            is_known = self._changed.wait_for(
                lambda: any(r.began >= closed for r in self._readings), deadline - clock()
            )
            is_plain = is_known and not any(reading.password for reading in self._readings)
        take.sink(Clipboard(t=control.t, text=_answer_by(deadline, pasted) if is_plain else None))

    def _read_clipboard(self) -> Future[str | None]:
        """Only ever for a paste: what else a person copies is none of the recorder's business."""

        def read() -> str | None:
            try:
                return clipboard.read() if (clipboard := clipboard_of(self._device)) else None
            except Exception:
                log.debug("The clipboard cannot be read.", exc_info=True)
                return None

        if self._clipboard is None or self._clipboard.done():
            self._clipboard = self._clipboard_thread.submit(read)
        return self._clipboard

    def _may_be_converted(self, key: Key, run: ConvertedKeys | None) -> bool:
        """An input method's word that it is in its Latin mode is checked against the field."""
        corrects = key.name == "backspace" and not key.modifiers and run and not run.keys[0].input_method
        with self._changed:
            in_doubt = any(reading.under_input_method for reading in self._readings[-1:])
        return key.input_method or (in_doubt and bool(key.text or corrects))

    def _is_secret(self, take: _Take, key: Key, deadline: float) -> bool:
        if not key.pressed and key.code in take.blank_release:
            return take.blank_release.pop(key.code)
        with self._changed:
            while (verdict := judge(key.t, self._moves, self._readings, final=clock() >= deadline)) is None:
                self._changed.wait(deadline - clock())
        secret = key.secret or must_blank(key, verdict)
        if key.pressed:
            take.blank_release[key.code] = secret or take.blank_release.get(key.code, False)
        return secret

    def _end_run(self, take: _Take, until: float) -> None:
        run, take.run = take.run, None
        with self._changed:
            commit = run.commit(self._readings, until) if run else None
        if commit:
            take.sink(commit)

    def _finish(self, take: _Take, t: float, deadline: float) -> None:
        try:
            if take.run and take.run.before:
                last = take.run.keys[-1].t
                with self._changed:
                    settled = self._changed.wait_for(
                        lambda: [reading for reading in self._readings if reading.began >= last + SETTLE_SECONDS],
                        deadline - clock(),
                    )
                    # Beyond the take's end, only the one reading that it could not do without.
                    until = min([max(t, settled[0].ended) if settled else t, *(i for i in self._inputs if i > last)])
                self._end_run(take, until)
        finally:
            with self._changed:
                self._unfinished -= 1
            take.done.set()

    def _forget(self, take: _Take) -> None:
        """Drop history that no waiting key needs; the newest of each kind stays, however old."""
        with self._changed:
            if take.run is None and self._jobs.empty():
                horizon = clock() - _KEPT_SECONDS
                self._readings[:-1] = [reading for reading in self._readings[:-1] if reading.ended > horizon]
                for times in (self._moves, self._inputs):
                    old = sum(t <= horizon for t in times)
                    del times[: max(old - 1, 0)]


def _acts(event: Event) -> bool:
    """Whether it can change the focused field or what that holds."""
    if isinstance(event, Key):
        return event.pressed and event.name not in _SILENT_KEYS
    return isinstance(event, Button | Scroll)


def _finds_passwords(inspector: Inspector) -> bool:
    return not isinstance(inspector, ControlInspector) or inspector.finds_passwords


def _answer_by(deadline: float, answer: Future[T | None]) -> T | None:
    return answer.result() if wait([answer], max(deadline - clock(), 0)).done else None
