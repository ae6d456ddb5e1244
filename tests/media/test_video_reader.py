import random

import av
import numpy as np
import pytest

from recorder.base.errors import RecorderError
from recorder.media.video_reader import VideoReader, frame_at
from recorder.media.video_writer import VideoWriter, finish_clip
from tests.support.video import decode

SIZE = 161, 51
FRAME_BYTES = 162 * 52 * 3 // 2


def numbered(number, size=SIZE):
    """The number in binary, as black and white bars, over a strip of pure colour."""
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    for bit in range(10):
        pixels[:32, bit * 16 : bit * 16 + 16] = 255 * (number >> bit & 1)
    pixels[32:] = 30, 200, 60, 255
    return pixels


def number_on(pixels):
    return sum(1 << bit for bit in range(10) if pixels[16, bit * 16 + 8, 1] > 127)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    folder, times = tmp_path_factory.mktemp("片段"), [n / 10 + n % 3 * 0.017 for n in range(300)]
    writer = VideoWriter(folder / "live", SIZE)
    for number, time in enumerate(times):
        writer.write(numbered(number), time)
    writer.close()
    finish_clip(folder / "live", folder / "video.mp4", 31)
    return folder / "video.mp4", times


def test_every_frame_is_exact_in_any_order(clip):
    path, times = clip
    with VideoReader(path, SIZE, memory=20 * FRAME_BYTES) as reader:
        assert reader.times == pytest.approx(times, abs=5e-4)
        assert reader.duration == pytest.approx(31)
        for number in [*range(300), *range(299, -1, -1), *random.Random(1).choices(range(300), k=100)]:
            assert number_on(reader.frame(number)) == number
            assert frame_at(reader.times, times[number]) == frame_at(reader.times, times[number] + 0.05) == number
            for _ in range(number % 7):
                reader.read_ahead()
        pixels = reader.frame(123)
    assert pixels.shape == (51, 161, 4)
    assert np.array_equal(pixels, list(decode(path))[123][1][:51, :161])
    assert np.abs(pixels[44, 80, :3].astype(int) - (30, 200, 60)).max() <= 4


def test_after_reading_ahead_a_step_either_way_decodes_nothing(clip, monkeypatch):
    with VideoReader(clip[0], memory=40 * FRAME_BYTES) as reader:
        reader.frame(250)
        for number in [*range(249, 100, -1), *range(102, 260)]:
            while reader.read_ahead():
                pass
            with monkeypatch.context() as patch:
                patch.setattr(reader, "_decode_next", lambda: pytest.fail("the step had to wait for the decoder"))
                assert number_on(reader.frame(number)) == number
            assert len(reader._kept) <= 40


@pytest.mark.parametrize("name", ["other.mkv", "other.mp4"])
def test_another_recorders_clip_with_reordered_frames(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"x264-params": "bframes=3:keyint=25:open-gop=1"})
        stream.codec_context.width, stream.codec_context.height = 160, 48
        for number in range(80):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(numbered(number, (160, 48)), "bgra")))
        container.mux(stream.encode(None))
    with VideoReader(tmp_path / name, (1920, 1080), memory=0) as reader:
        assert reader.size == (160, 48)
        order = [*range(79, -1, -1), *random.Random(2).choices(range(80), k=80)]
        assert [number_on(reader.frame(number)) for number in order] == order


def test_a_title_that_is_not_utf8_does_not_matter(tmp_path):
    clip = tmp_path / "titled.mkv"
    with av.open(str(clip), "w") as container:
        container.metadata["title"] = "TITLE!"
        stream = container.add_stream("libx264", rate=30)
        stream.codec_context.width, stream.codec_context.height = 160, 48
        container.mux(stream.encode(av.VideoFrame.from_ndarray(numbered(7, (160, 48)), "bgra")) + stream.encode(None))
    clip.write_bytes(clip.read_bytes().replace(b"TITLE!", "第一步".encode("gbk")))
    with VideoReader(clip, (160, 48)) as reader:
        assert number_on(reader.frame(0)) == 7


@pytest.mark.parametrize("content", [None, b"", b"not a clip" * 99, b"ffconcat version 1.0\nfile video.mp4\n"])
def test_what_is_no_clip_is_refused_by_name(clip, content):
    path = clip[0].with_name("bad.mp4")
    path.unlink(missing_ok=True)
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(RecorderError, match=r"bad\.mp4: The clip"):
        VideoReader(path)


def test_a_clip_cut_short_gives_the_frames_that_it_has(clip, tmp_path):
    data = clip[0].read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[: len(data) * 2 // 3])
    with VideoReader(tmp_path / "cut.mp4") as reader:
        assert 0 < len(reader) < 300
        assert number_on(reader.frame(len(reader) - 2)) == len(reader) - 2
