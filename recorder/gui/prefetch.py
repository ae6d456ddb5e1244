"""Loading what is on screen first, and then what will be next."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from recorder.gui.jobs import run_job

V = TypeVar("V")
_PAINTING_MS = 60


class Prefetcher(Generic[V]):
    """One load at a time, so that holding a key down piles up no work. Only the most urgent may start beside it."""

    def __init__(self, owner: QWidget, capacity: int, arrived: Callable[[str], object]) -> None:
        self._owner, self._capacity, self._arrived = owner, capacity, arrived
        self._values: OrderedDict[str, V] = OrderedDict()
        self._wanted: dict[str, Callable[[], V]] = {}
        self._loading: set[str] = set()
        # What is on screen gets painted before work starts on what is not.
        self._pause = QTimer(owner, singleShot=True, interval=_PAINTING_MS)
        self._pause.timeout.connect(self._continue)

    def get(self, key: str) -> V | None:
        return self._values.get(key)

    def want(self, loaders: Mapping[str, Callable[[], V]]) -> None:
        """Replace the wish list. The first matters most."""
        self._wanted = dict(list(loaders.items())[: self._capacity])
        for key in reversed(self._wanted):
            if key in self._values:
                self._values.move_to_end(key)
        first = next(iter(self._wanted), None)
        if first is not None and len(self._loading) < 2:
            self._start(first)
        self._pause.start()

    def clear(self) -> None:
        self._wanted = {}
        self._values.clear()

    def _continue(self) -> None:
        for key in self._wanted:
            if not self._loading:
                self._start(key)

    def _start(self, key: str) -> None:
        if key not in self._values and key not in self._loading:
            self._loading.add(key)
            load = self._wanted[key]
            run_job(self._owner, lambda _: load(), lambda value: self._done(key, value), lambda _: self._failed(key))

    def _done(self, key: str, value: V) -> None:
        self._loading.discard(key)
        if key in self._wanted:
            self._values[key] = value
            if len(self._values) > self._capacity:
                del self._values[next(old for old in self._values if old not in self._wanted)]
            self._arrived(key)
        if key == next(iter(self._wanted), None):
            self._pause.start()
        elif not self._pause.isActive():
            self._continue()

    def _failed(self, key: str) -> None:
        self._loading.discard(key)
        self._wanted.pop(key, None)
        self._continue()
