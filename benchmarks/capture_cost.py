"""What recording costs at 1080p and 30 frames a second, beside ffmpeg on the same scene.

CPU is that of the recorder's processes (or ffmpeg's) plus the X server's, less what the X server spends on the
scene alone. The recorder's share runs from its start key until the attempt is saved, stills included.
A shared machine's speed drifts, so the two take turns, and the median round counts.
"""

import math
import os
import statistics
import subprocess
import time
from collections.abc import Iterator

import numpy as np
import psutil

from benchmarks.figures import Figure, report
from benchmarks.rig import SIZE, Recorder, Rig, cpu_seconds, rig
from recorder.base.processes import child_process
from recorder.media.video_reader import VideoReader
from recorder.store.stored import StoredAttempt

SECONDS = 20
_ROUNDS, _ALONE_SECONDS = 5, 5
_KEYS_A_SECOND = 8
_TEXT = "the quick brown fox jumps over the lazy dog "
_MOVES_A_SECOND = 250
_TARGETS = {"still": 0.05, "typing": 0.15, "scrolling": 0.6, "pointing": None}
_SETTINGS = "capture: {settle_timeout_ms: 0}"  # Scrolling never settles, and both sides should record equally long.


def _play(stage: Rig, scene: str, seconds: int = SECONDS) -> None:
    start, rate = time.perf_counter(), _MOVES_A_SECOND if scene == "pointing" else _KEYS_A_SECOND
    for number in range(seconds * rate):
        if scene == "typing":
            stage.hands.type_character(_TEXT[number % len(_TEXT)])
        elif scene == "pointing":
            stage.hands.move(round(900 + 400 * math.cos(number / 50)), round(500 + 400 * math.sin(number / 50)))
        time.sleep(max(start + (number + 1) / rate - time.perf_counter(), 0))


def _scene_alone(stage: Rig, scene: str) -> float:
    before = cpu_seconds([stage.server])
    _play(stage, scene, _ALONE_SECONDS)
    return (cpu_seconds([stage.server]) - before) * SECONDS / _ALONE_SECONDS


def _ffmpeg(stage: Rig, scene: str) -> tuple[float, int]:
    clip = stage.folder / "ffmpeg.mp4"
    grab = ["-f", "x11grab", "-framerate", "30", "-video_size", "{}x{}".format(*SIZE), "-i", os.environ["DISPLAY"]]
    command = ["ffmpeg", "-y", *grab, "-c:v", "libx264", "-preset", "ultrafast", "-pix_fmt", "yuv420p", str(clip)]
    with child_process(command, quiet=True, stdin=subprocess.DEVNULL) as process:
        time.sleep(0.5)  # Its start-up is left out, as ours is.
        watched = [stage.server, psutil.Process(process.pid)]
        before = cpu_seconds(watched)
        _play(stage, scene)
        spent = cpu_seconds(watched) - before
    return spent, clip.stat().st_size


def _ours(stage: Rig, recorder: Recorder, scene: str) -> tuple[float, StoredAttempt]:
    watched = [stage.server, *recorder.processes]
    before = cpu_seconds(watched)
    recorder.start()
    _play(stage, scene)
    attempt = recorder.save()
    return cpu_seconds(watched) - before, attempt


def _text_fidelity(attempt: StoredAttempt) -> float:
    """The clip's last frame against the lossless after-still, as PSNR. Small text is crisp from about 35 dB."""
    assert attempt.record.after and attempt.record.video
    reader = VideoReader(attempt.path(attempt.record.video))
    frame = reader.frame(len(reader.times) - 1)[..., :3].astype(float)
    reader.close()
    return float(10 * np.log10(255**2 / np.mean((frame - attempt.pixels(attempt.record.after)[..., :3]) ** 2)))


def _measure_scene(scene: str) -> Iterator[Figure]:
    with (
        rig("still" if scene == "pointing" else scene, settings=_SETTINGS) as stage,
        stage.recorder(_ROUNDS + 1) as recorder,
    ):
        cores, shares = [], []
        for _ in range(_ROUNDS):
            alone = _scene_alone(stage, scene)
            (theirs, their_size), (ours, attempt) = _ffmpeg(stage, scene), _ours(stage, recorder, scene)
            cores.append((theirs - alone) / SECONDS)
            shares.append((ours - alone) / (theirs - alone))
        yield Figure(f"{scene}: ffmpeg's CPU", statistics.median(cores), "core")
        yield Figure(f"{scene}: our CPU against ffmpeg's", statistics.median(shares), at_most=_TARGETS[scene])
        yield Figure(f"{scene}: the same in a run's first take", shares[0])
        yield Figure(f"{scene}: the same in the worst round", max(shares))
        record = attempt.record
        if scene != "still" and record.video:
            share = attempt.path(record.video).stat().st_size / their_size
            yield Figure(
                f"{scene}: our clip's size against ffmpeg's", share, at_most=0.5 if scene == "typing" else None
            )
        if scene == "typing":
            yield Figure("typing: last frame against the after-still (PSNR)", _text_fidelity(attempt), "dB")
        if scene == "scrolling":
            yield Figure("scrolling: frames lost", max(100 - 100 * record.frames / (30 * record.duration), 0), "%", 2)


def measure() -> list[Figure]:
    return [figure for scene in _TARGETS for figure in _measure_scene(scene)]


if __name__ == "__main__":
    report(measure())
