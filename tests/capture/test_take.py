"""A take's writers when the disk or the encoder stalls."""

import threading

import numpy as np
import pytest

from recorder.base.events import Key, clock
from recorder.base.geometry import Area, Box
from recorder.capture import writers as clip_writer
from recorder.capture.camera import Frame
from recorder.capture.context import ContextReader
from recorder.capture.journal import LineFile, gather_evidence
from recorder.capture.take import Take
from recorder.media.images import PointerShape, draw_pointer
from tests.support.video import decode

AREA = Area(box=Box(0, 0, 64, 48), size=(64, 48))


class SilentDesktop:
    """A system that tells nothing about other programs."""

    def inspector(self):
        return self

    def foreground(self, t):
        return None

    def focused_field(self):
        return None

    def close(self):
        pass


def frame(t, shade):
    return Frame(t, np.full((48, 64, 4), shade, np.uint8), None, AREA.box)


def test_a_stalled_disk_loses_no_event_and_counts_the_frames_it_costs(tmp_path, monkeypatch):
    disk, write = threading.Event(), LineFile.add
    monkeypatch.setattr(LineFile, "add", lambda file, line: disk.wait() and write(file, line))
    monkeypatch.setattr(clip_writer, "_CLIP_BACKLOG_BYTES", 1)
    context, start = ContextReader(SilentDesktop()), clock() - 4
    take = Take(tmp_path, AREA, frame(start, 0), start, 20, context)
    for number in range(1, 101):
        t = start + 0.03 * number
        take.add_input(Key(t=t, pressed=True, code=number, name="a", text="a"), frame(t, number))
        take.add_frame(frame(t, 2 * number))
        take.advance(t)
    take.end(start + 3.5, frame(start + 3, 200))
    disk.set()
    take.wait()
    context.close()

    evidence = gather_evidence(tmp_path)
    assert [(key.code, key.t) for key in evidence.events] == [(n, round(0.03 * n, 4)) for n in range(1, 101)]
    assert take.frames_dropped == 101 - evidence.frames > 90
    assert len(take.gaps) <= 2, "the writer takes one frame before it stalls, sooner or later"
    assert sum(end - start for start, end in take.gaps) > 2.5
    time, last = list(decode(tmp_path / "video.mp4"))[-1]
    assert (round(time, 2), abs(int(last[10, 10, 0]) - 200) < 3, evidence.duration) == (3.0, True, 3.5)


@pytest.mark.parametrize(("frames", "drops"), [(12, False), (60, True)])
def test_a_stalled_encoder_catches_up_and_leaves_out_no_dropped_frames_change(tmp_path, monkeypatch, frames, drops):
    disk, write = threading.Event(), LineFile.add
    monkeypatch.setattr(LineFile, "add", lambda file, line: disk.wait() and write(file, line))
    shape, pixels = PointerShape(np.full((8, 8, 4), 255, np.uint8), (0, 0)), np.zeros((160, 768, 4), np.uint8)
    monkeypatch.setattr(clip_writer, "_CLIP_BACKLOG_BYTES", 2 * pixels.nbytes)
    clip = clip_writer.ClipWriter(tmp_path, journal := LineFile(tmp_path / "journal.jsonl"), (768, 160), 0, 0)
    for number in range(frames):
        box, pixels = Box(128 * (number % 6), 16 * (number // 6), 20, 10), pixels.copy()
        pixels[box.slices] = 200
        pointer = shape, (60 + 128 * (number % 5), 16 * (number % 9))
        clip.add(Frame(number / 30, pixels, pointer, box, (box,)))
    clip.end(3)
    disk.set()
    clip.wait()
    journal.close()

    decoded = list(decode(tmp_path / "live.nut"))
    draw_pointer(pixels, *pointer)
    assert (clip.dropped > 0, len(decoded) + clip.dropped) == (drops, frames)
    assert np.abs(decoded[-1][1][..., 1].astype(int) - pixels[..., 1]).max() <= 4
