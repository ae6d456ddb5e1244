"""Memory over a long day, and what gives way at 4K. It takes about a quarter of an hour."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.figures import Figure, report
from benchmarks.rig import megabytes, rig
from recorder.base.events import Key

_MINUTES, _TAKES = 10, 200


def _growth(samples: list[float]) -> float:
    """The last tenth against the second; the first is the warm-up."""
    tenth = len(samples) // 10
    return 100 * (statistics.median(samples[-tenth:]) / statistics.median(samples[tenth : 2 * tenth]) - 1)


def _one_long_take() -> Iterator[Figure]:
    samples = []
    with rig("typing") as stage, stage.recorder(gui=True) as recorder:
        recorder.start()
        end = time.monotonic() + 60 * _MINUTES
        while time.monotonic() < end:
            for key in (*"word", "space", *"more", "enter"):
                stage.press(key)
                time.sleep(0.2)
            samples.append(megabytes(recorder.processes))
        recorder.save()
    yield Figure("memory while typing, with the prompter, highest", max(samples), "MB", 400)
    yield Figure(f"memory growth over a take of {_MINUTES} minutes", _growth(samples), "%", 10)


def _many_takes() -> Iterator[Figure]:
    samples = []
    with (
        rig("typing", settings="capture: {settle_input_ms: 200}") as stage,
        stage.recorder(_TAKES + 1, gui=True) as run,
    ):
        run.start()
        for _ in range(_TAKES):
            stage.press("x")
            stage.press("f9")
            run.expect("saved")
            run.expect("recording")
            time.sleep(0.2)
            samples.append(megabytes(run.processes))
    yield Figure(f"memory growth over {_TAKES} takes", _growth(samples), "%", 10)


def _scrolling(name: str, size: tuple[int, int]) -> Iterator[Figure]:
    presses, samples = [], []
    with rig("scrolling", size, "capture: {settle_timeout_ms: 0}") as stage, stage.recorder(gui=True) as recorder:
        recorder.start()
        for number in range(100):
            presses.append(time.perf_counter())
            stage.press("shift")
            time.sleep(0.1)
            samples += [megabytes(recorder.processes)] if number % 10 == 9 else []
        attempt = recorder.save()
        record, keys = attempt.record, [each.t for each in attempt.events() if isinstance(each, Key) and each.pressed]
    errors = [abs((t - keys[0]) - (pressed - presses[0])) for t, pressed in zip(keys, presses, strict=False)]
    yield Figure(f"{name} scrolling: memory, highest", max(samples), "MB", 400 if name == "1080p" else None)
    if name == "4K":
        yield Figure("4K scrolling: frames a second", record.frames / record.duration)
        yield Figure(
            "4K scrolling: frames kept or counted as lost, of 30 a second",
            (record.frames + record.frames_dropped) / record.duration,
        )
        yield Figure("4K scrolling: events lost", len(presses) - len(keys), at_most=0)
        yield Figure("4K scrolling: error of an event's time, median", statistics.median(errors) * 1000, "ms")


def measure() -> list[Figure]:
    return [*_scrolling("1080p", (1920, 1080)), *_scrolling("4K", (3840, 2160)), *_many_takes(), *_one_long_take()]


if __name__ == "__main__":
    report(measure())
