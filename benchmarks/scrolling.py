"""Memory while a full screen scrolls, and what gives way at 4K."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.figures import Figure, report
from benchmarks.rig import megabytes, rig
from recorder.base.events import Key

_TAKES, _PRESSES = 5, 100


def _scrolling(name: str, size: tuple[int, int], takes: int) -> Iterator[Figure]:
    samples, rates, counted, errors, lost = [], [], [], [], 0
    settings = "capture: {settle_timeout_ms: 0}"
    with rig("scrolling", size, settings) as stage, stage.recorder(takes + 1, gui=True) as recorder:
        for _ in range(takes):
            recorder.start()
            presses = []
            for number in range(_PRESSES):
                presses.append(time.perf_counter())
                stage.press("shift")
                time.sleep(0.1)
                samples += [megabytes(recorder.processes)] if number % 10 == 9 else []
            attempt = recorder.save()
            record, keys = attempt.record, [it.t for it in attempt.events() if isinstance(it, Key) and it.pressed]
            errors += [abs((t - keys[0]) - (pressed - presses[0])) for t, pressed in zip(keys, presses, strict=False)]
            lost += len(presses) - len(keys)
            rates.append(record.frames / record.duration)
            counted.append((record.frames + record.frames_dropped) / record.duration)
    yield Figure(f"{name} scrolling: memory, highest", max(samples), "MB", 400 if name == "1080p" else None)
    if name == "4K":
        yield Figure("4K scrolling: frames a second, median take", statistics.median(rates), at_least=29.4)
        yield Figure("4K scrolling: frames a second, first take", rates[0])
        yield Figure("4K scrolling: frames a second, worst take", min(rates))
        yield Figure("4K scrolling: frames kept or counted as lost, worst take", min(counted))
        yield Figure("4K scrolling: events lost", lost, at_most=0)
        yield Figure("4K scrolling: error of an event's time, median", statistics.median(errors) * 1000, "ms")


def measure() -> list[Figure]:
    return [*_scrolling("1080p", (1920, 1080), 2), *_scrolling("4K", (3840, 2160), _TAKES)]


if __name__ == "__main__":
    report(measure())
