"""Which calls wake the loop, and in what order they are made."""

import queue
import threading
from functools import partial
from types import SimpleNamespace

import pytest

from recorder.base.events import clock
from recorder.recording.loop import inbox as module
from recorder.recording.loop.inbox import Inbox


def test_an_urgent_call_does_not_overtake_those_that_could_wait():
    inbox, made = Inbox(), []
    inbox.wait(clock())
    for number in range(4):
        inbox.put(partial(made.append, number), urgent=number == 3)
    assert (inbox.drain(), made) == (4, [0, 1, 2, 3])


def test_a_call_that_is_left_meanwhile_waits_for_the_next_turn():
    inbox, made = Inbox(), []
    inbox.put(lambda: inbox.put(lambda: made.append("later")))
    assert (inbox.drain(), made) == (1, [])
    inbox.wait(clock() + 3600)
    assert (inbox.drain(), made) == (1, ["later"])


@pytest.mark.parametrize("left", ["before", "meanwhile"])
def test_no_call_waits_through_a_long_rest(left):
    inbox, made = Inbox(), []
    inbox.wait(clock())  # As at a take's last frame.
    leave = threading.Thread(target=lambda: inbox.put(lambda: made.append(1), urgent=False))
    leave.start()
    if left == "before":
        leave.join()
    inbox.wait(clock() + 3600)
    assert (inbox.drain(), made) == (1, [1])


@pytest.mark.parametrize(("urgent", "rings"), [(False, 0), (True, 100)])
def test_only_urgent_calls_wake_the_loop_between_frames(monkeypatch, urgent, rings):
    bell = queue.SimpleQueue()
    monkeypatch.setattr(module, "queue", SimpleNamespace(SimpleQueue=lambda: bell, Empty=queue.Empty))
    inbox = Inbox()
    inbox.wait(clock())
    for _ in range(100):
        inbox.put(lambda: None, urgent=urgent)
    assert (bell.qsize(), inbox.drain(), bell.qsize()) == (rings, 100, 0)
