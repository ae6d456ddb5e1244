import numpy as np
import pytest

from recorder.base.geometry import Box
from recorder.media.images import PointerShape, draw_pointer
from recorder.media.patches import PatchCutter
from recorder.media.video_writer import VideoWriter, finish_clip
from tests.support.video import decode, duration_of


def picture(size, shade=255):
    return np.full((size[1], size[0], 4), shade, np.uint8)


def test_slow_frames_keep_their_true_times_and_the_clip_its_length(tmp_path):
    times = [round(index / 7, 3) for index in range(140)]
    writer = VideoWriter(tmp_path / "live", (64, 48))
    for index, time in enumerate(times):
        writer.write(picture((64, 48), index), time)
    writer.close()
    assert finish_clip(tmp_path / "live", tmp_path / "clip.mp4", 20.0) == 140
    frames = list(decode(tmp_path / "clip.mp4"))
    assert [time for time, _ in frames] == pytest.approx(times, abs=1e-6)
    assert [int(pixels[20, 20, 1]) for _, pixels in frames] == pytest.approx(range(140), abs=3)
    assert duration_of(tmp_path / "clip.mp4") == pytest.approx(20.0, abs=0.002)


def test_an_odd_size_and_a_partial_update_keep_positions_and_colours(tmp_path):
    pixels = picture((101, 75))
    writer, cutter = VideoWriter(tmp_path / "live", (101, 75)), PatchCutter((101, 75))
    writer.write_patches(cutter.cut(pixels, None, None), 0)
    pixels[51:75, 61:101] = (30, 60, 220, 255)
    writer.write_patches(cutter.cut(pixels, [Box(61, 51, 40, 24)], None), 0.5)
    writer.close()
    finish_clip(tmp_path / "live", tmp_path / "clip.mp4", 1)
    last = list(decode(tmp_path / "clip.mp4"))[-1][1]
    assert last.shape == (76, 102, 4)
    assert last[74, 100, :3].tolist() == pytest.approx([30, 60, 220], abs=6)
    assert last[40, 50, :3].tolist() == pytest.approx([255] * 3, abs=4)


def test_a_live_file_cut_anywhere_gives_the_frames_that_were_whole(tmp_path):
    live, cut = tmp_path / "live", tmp_path / "cut"
    writer, sizes = VideoWriter(live, (64, 48)), []
    noise = np.random.default_rng(1)
    for index in range(5):
        writer.write(noise.integers(0, 255, (48, 64, 4), np.uint8), index / 10)
        sizes.append(live.stat().st_size)
    data = live.read_bytes()
    writer.close()
    for length in [*range(0, sizes[-1], 211), *sizes]:
        cut.write_bytes(data[:length])
        whole = sum(size <= length for size in sizes)
        assert finish_clip(cut, tmp_path / "clip.mp4", whole / 10 - 0.05) == whole, length
        if whole:
            assert len(list(decode(tmp_path / "clip.mp4"))) == whole


@pytest.mark.parametrize("size", [(288, 80), (301, 75)])
def test_converting_only_what_changed_gives_the_clip_of_whole_pictures_with_the_pointer_drawn(tmp_path, size):
    random = np.random.default_rng(1)
    shapes = [PointerShape(random.integers(0, 256, (side, side, 4), np.uint8), (3, 5)) for side in (9, 24)]
    partial, whole = (VideoWriter(tmp_path / name, size, quality=0) for name in ("partial", "whole"))
    pixels, pointer, cutter = np.zeros((size[1], size[0], 4), np.uint8), None, PatchCutter(size)
    for number in range(200):
        changed = Box(*random.integers(0, (280, 60)).tolist(), *random.choice([0, 1, 7, 120], 2).tolist())
        pixels[changed.slices] = random.integers(0, 256, 4)
        moved = shapes[random.integers(2)], (int(random.integers(size[0])), int(random.integers(size[1])))
        pointer = (pointer, moved, None)[random.choice(3, p=[0.5, 0.4, 0.1])]
        drawn = pixels.copy()
        if pointer:
            draw_pointer(drawn, *pointer)
        partial.write_patches(cutter.cut(pixels, [changed], pointer), number / 30)
        whole.write(drawn, number / 30)
    partial.close()
    whole.close()
    ours, expected = (np.array([each for _, each in decode(tmp_path / name)], int) for name in ("partial", "whole"))
    assert len(ours) == 200
    assert np.abs(ours - expected).max() <= 4  # FFmpeg rounds the colour of a picture's last row differently.
