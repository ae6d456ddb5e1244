"""The step loop: it records a device, and its driver decides when takes begin and end."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TypeVar, cast, get_args

from recorder.base.errors import RecorderError
from recorder.base.events import InputEvent, Key, Move, begins_input, clock
from recorder.base.geometry import Area
from recorder.base.messages import Message
from recorder.capture.camera import refuse_black
from recorder.capture.own_input import OwnInput
from recorder.devices.fallback.choosing import pynput_hooks, uses_pynput
from recorder.devices.launchers.application import Application
from recorder.devices.missed_input import MissedInput
from recorder.devices.protocols import Device, Hooks, Host, StartedApplication
from recorder.recording.loop.inbox import Inbox
from recorder.recording.loop.mirroring import Mirroring
from recorder.recording.loop.performer import Performance, Performer
from recorder.recording.loop.takes import Takes
from recorder.recording.plan_cursor import PlanCursor
from recorder.recording.protocol import (
    Ask,
    Demonstrate,
    Notice,
    Order,
    Press,
    RecorderKey,
    Replan,
    Report,
    Request,
    Stage,
    WaitingKey,
)
from recorder.store.workspace import Workspace

_IDLE_SECONDS = 1.0
_STARTING_SECONDS = 0.02
_T = TypeVar("_T")


class Driver(ABC):
    """Who acts. The loop calls it on its own thread, and never waits for it to think."""

    @property
    def next_turn(self) -> float:
        """When ``advance`` is due even if nothing happens."""
        return math.inf

    @property
    def machine_acts(self) -> bool:
        """The machine may be holding a modifier down, which must not disable the key that stops it."""
        return False

    @abstractmethod
    def advance(self) -> None:
        """After anything has happened: start or end takes, and report where things stand."""

    @abstractmethod
    def on_key(self, control: RecorderKey, t: float) -> None:
        """One of the recorder's keys, or its button."""

    def on_waiting_key(self, control: WaitingKey) -> None:  # noqa: B027
        """One of the further keys that ``StepLoop.borrow_keys`` turns on, or its button."""

    def on_order(self, order: Order) -> None:  # noqa: B027
        """Every order, before the loop carries out those that are its own."""

    def on_hand(self, event: InputEvent) -> None:  # noqa: B027
        """Any input that the machine did not make, before it is sorted or recorded."""

    def stop(self) -> None:  # noqa: B027
        """The run ends. Return with no key held down."""


class StepLoop:
    """Everything happens on the thread that calls ``run``, in the order in which it came; other threads only post."""

    def __init__(
        self,
        request: Request,
        device: Device,
        host: Host | None,
        report: Callable[[Report], None],
        application: StartedApplication | None = None,
    ) -> None:
        """With no host there are no keys, and only orders steer the run. A phone brings its own ``application``."""
        self.request, self.settings, self.device, self.report = request, request.settings, device, report
        self.workspace, task_id = Workspace(request.workspace), request.plan.task_id
        self.cursor = PlanCursor(
            request.plan, self.workspace.catalogue(task_id), self.workspace.task_notes(task_id), self.settings
        )
        self.controls: dict[str, RecorderKey] = {getattr(self.settings.keys, c): c for c in get_args(RecorderKey)}
        self._waiting_keys = {key: cast(WaitingKey, name) for name, key in self.settings.keys_while_waiting().items()}
        self._borrowed: list[str] = []
        self._host_hooks: Hooks | None = None
        self.process_at = host.process_at if host and id(host) == id(device) else None
        self.own = OwnInput(self.controls, self.process_at or (lambda x, y: None))
        self._host, self._shares_input = host, id(host) == id(device)
        self._inbox = Inbox()
        self._held_orders: deque[Order] = deque()
        self._performance: Performance | None = None
        self._pointer: tuple[float, float] | None = None
        self.takes = Takes(request, device, self.cursor, self.own, report, self.later)
        self.camera, self.learnt, launch = self.takes.engine.camera, self.takes.learnt, request.launch
        self.application = Application(launch.launcher, launch.task_file, device) if launch else application
        self.mirroring: Mirroring | None = None
        self.after_input: Callable[[Callable[[], None]], None] = lambda call: call()
        """Keys and orders pass through it, so that none overtakes input that a slow device has yet to report."""
        self.is_private = bool(request.display or (launch and launch.place == "private"))
        """Nobody can see the device, or touch it."""
        self.ending = False
        self.heard = 0
        """It grows whenever input or an order has come."""
        self.driver: Driver
        """A driver may put another in its place."""

    def later(self, call: Callable[[], None]) -> None:
        """From any thread."""
        self._inbox.put(call)

    def post(self, order: Order) -> None:
        self._in_turn(self._on_order, order)

    def post_input(self, event: InputEvent) -> None:
        is_typing = isinstance(event, Key) and (event.text or not event.pressed) and event.name not in self.controls
        may_stop_machine = self._performance is not None and not self._performance.ended
        urgent = may_stop_machine or not (is_typing or isinstance(event, Move))
        self._inbox.put(partial(self._on_input, event), urgent=urgent)

    def run(self, driver: Driver) -> None:
        self.driver = driver
        with ExitStack() as stack:
            if self.application:
                stack.callback(self.application.stop)
            stack.callback(self.takes.close)
            stack.callback(self.takes.abandon)
            # With no prompter, nothing could show a refusal later. A launched application has yet to draw.
            if not (self.takes.stage.windows or self.is_private or self.application):
                refuse_black(self.camera.aim(self.takes.stage.target))
            self._listen(stack)
            stack.callback(lambda: self.driver.stop())  # noqa: PLW0108  (the driver at that time)
            driver.advance()
            while not self.ending or self.takes.busy:
                self._turn()
        if self.takes.failure:
            raise self.takes.failure

    def perform(self, area: Area, work: Callable[[Performer], None]) -> Performance:
        """Have the machine act. What it does is recorded like any input, and is never taken for a person's."""
        self._performance = Performance(self.device, area, work, lambda: self.later(lambda: None))
        return self._performance

    def borrow_keys(self, wanted: bool, *, at_least: WaitingKey | None = None) -> None:
        """Take the keys for waiting from the application, or give them back before anything is recorded or replayed."""
        keys = [key for key, control in self._waiting_keys.items() if wanted or control == at_least]
        if self._host_hooks and keys != self._borrowed:
            self._borrowed = keys
            self._host_hooks.swallow([*self.controls, *keys])
            self.own.borrow(keys, clock())

    def quit(self) -> None:
        self.ending = True
        self.driver.stop()
        if self.takes.engine.settling:
            self.takes.queued = None
        else:
            self.takes.abandon()

    def fail(self, problem: RecorderError) -> None:
        self.takes.abandon(problem)
        self.takes.failure = self.takes.failure or problem
        self.quit()

    def _in_turn(self, handle: Callable[[_T], None], what: _T) -> None:
        self.after_input(partial(self.later, partial(handle, what)))

    def _listen(self, stack: ExitStack) -> None:
        """On the user's own desktop one listener serves both streams, which keeps keys and input in their order."""
        streams: list[tuple[Device | Host, Callable[[InputEvent], None]]] = [(self.device, self.post_input)]
        if self._host and not self._shares_input:
            streams.append((self._host, partial(self._in_turn, self._on_host_input)))
        for source, emit in streams:
            hooks = pynput_hooks() if uses_pynput(source, self.settings.capture) else source.hooks()
            stack.callback(hooks.stop)
            self._host_hooks = hooks if source is self._host else self._host_hooks
            swallowed = self.controls if source is self._host else ()
            hooks.start(emit, lambda problem: self.later(partial(self.on_trouble, problem)), swallowed)

    def on_trouble(self, problem: RecorderError) -> None:
        if isinstance(problem, MissedInput):
            self.takes.miss(problem)
        else:
            self.fail(problem)

    def _turn(self) -> None:
        takes, engine = self.takes, self.takes.engine
        due = engine.next_look if engine.watching else clock() + _STARTING_SECONDS if takes.queued else math.inf
        self._inbox.wait(min(due, self.driver.next_turn, clock() + _IDLE_SECONDS))
        self.heard += self._inbox.drain()
        engine.look()
        self.heard += self._inbox.drain()
        while self._held_orders and not engine.is_catching_up:
            self._obey(self._held_orders.popleft())
        engine.decide()
        takes.begin_if_possible()
        if takes.failure and not self.ending:
            self.fail(takes.failure)
        self._stop_forgotten_take()
        self.driver.advance()

    def _on_input(self, event: InputEvent) -> None:
        while self._held_orders and any(isinstance(each, Press) and each.t <= event.t for each in self._held_orders):
            self._obey(self._held_orders.popleft())
        if isinstance(event, Move):
            earlier, self._pointer = self._pointer, (event.x, event.y)
            # A window that opens under a resting pointer can cause a move to where it already is. No hand did that.
            if self._performance and earlier in (None, self._pointer):
                self.takes.feed(event)
                return
        is_key = self._shares_input and self.own.is_key(event)
        if self._performance and not is_key and self._performance.explains(event):
            self.takes.feed(event)
            return
        recorded = self._sort(event) if self._shares_input else event
        if not self._shares_input:
            self.driver.on_hand(event)
        if recorded:
            self._record(recorded)

    def _record(self, event: InputEvent) -> None:
        takes, engine = self.takes, self.takes.engine
        while begins_input(event) and (engine.settling or takes.queued) and not engine.is_claimed(event):
            engine.make_way_for(event)
            takes.begin_if_possible(at_once=True)
            self.driver.advance()
        takes.feed(event)

    def _on_host_input(self, event: InputEvent) -> None:
        if isinstance(event, Key) and self.own.is_key(event):
            self._sort(event)

    def _sort(self, event: InputEvent) -> InputEvent | None:
        """Acts on the recorder's keys, and returns what is the application's."""
        if self.driver.machine_acts and isinstance(event, Key) and event.name == self.settings.keys.hold:
            event = event.model_copy(update={"modifiers": ()})
        self.driver.on_hand(event)
        meant = self.own.sort(event)
        if isinstance(meant, str):
            self._press(self.controls.get(meant) or self._waiting_keys[meant], event.t)
            return None
        return meant

    def _press(self, control: RecorderKey | WaitingKey, t: float) -> None:
        if self.mirroring and self.mirroring.is_busy:
            self.mirroring.afterwards(lambda: self._act_on_key(control, clock()))
        else:
            self._act_on_key(control, t)

    def _act_on_key(self, control: RecorderKey | WaitingKey, t: float) -> None:
        match control:
            case "next" | "hold" | "retake" | "mistake":
                self.driver.on_key(control, t)
            case _:
                self.driver.on_waiting_key(control)

    def _on_order(self, order: Order) -> None:
        """After a gap it waits for the input that came before it. A take would otherwise seem empty, and be dropped."""
        engine = self.takes.engine
        if self._held_orders or engine.has_lapsed or engine.is_catching_up:
            self._held_orders.append(order)
        else:
            self._obey(order)

    def _obey(self, order: Order) -> None:
        try:
            self.driver.on_order(order)
            if isinstance(order, Press):
                if not self.driver.machine_acts:  # A person's input must never be put down to the machine.
                    self.takes.engine.claim_input_until(order.t)
                self._press(order.control, order.t)
            elif isinstance(order, Demonstrate) and self.mirroring:
                self.mirroring.perform(order.action)
            elif isinstance(order, Stage):
                self.takes.set_stage(order)
            elif isinstance(order, Replan) or order == Ask(action="reload"):
                plan, workspace = order.plan if isinstance(order, Replan) else self.cursor.plan, self.workspace
                self.cursor.reload(plan, workspace.catalogue(plan.task_id), workspace.task_notes(plan.task_id))
            elif order == Ask(action="quit"):
                self.quit()
        except RecorderError as problem:
            self.report(Notice(text=str(problem)))

    def _stop_forgotten_take(self) -> None:
        take, limit = self.takes.engine.take, self.settings.capture.take_limit_s
        if take and not self.takes.engine.settling and clock() - take.origin > limit:
            why = Message("It reached the limit of {} seconds (the setting capture.take_limit_s).", limit)
            self.takes.abandon(RecorderError(why))
            self.cursor.state_disturbed()
            self.report(Notice(text=Message("The take was stopped. {}", why)))
