"""Writing H.264 live, each frame with its true time.

Frames go to a NUT file, whose every packet is on disk at once and needs no ending, so a kill loses nothing.
``finish_clip`` then copies the packets into a plain MP4, for whole and for cut-off takes alike.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter

from recorder.base.geometry import Box
from recorder.media.images import Pixels, size_of
from recorder.media.patches import Patch, PatchCutter, PlacedPointer, even_size

_TICKS = 1000
_TIME_BASE = Fraction(1, _TICKS)
_BT709 = 1
# Short enough to step backwards quickly, long enough that key frames do not dominate the size.
_KEY_FRAME_INTERVAL = 120
_SIZES_KEPT = 12
# x264 keeps its pictures so, and would otherwise interleave each one's colours.
_LAYOUT = "nv12"
# Reading every pixel's colour is quicker than reading pairs, for which FFmpeg has no vector code.
_AVERAGING = Interpolation.AREA | Interpolation.FULL_CHR_H_INP


class VideoWriter:
    def __init__(self, path: Path, size: tuple[int, int], quality: int = 27) -> None:
        self._cutter = PatchCutter(size)
        self._width, self._height = even_size(size)
        self._container = av.open(str(path), "w", format="nut", options={"flush_packets": "1"})
        # A constant quantiser keeps small text equally sharp in every frame, and costs half of what CRF does.
        options = {"preset": "ultrafast", "tune": "zerolatency", "qp": str(quality), "g": str(_KEY_FRAME_INTERVAL)}
        # The preset's own search loses scrolled text. The wider one finds it, which saves more time than it takes.
        options["x264-params"] = "me=umh:merange=32"
        self._stream = self._container.add_stream("libx264", rate=30, options=options)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = self._width, self._height, _LAYOUT
        codec.time_base = self._stream.time_base = _TIME_BASE
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        # A second thread costs a quarter more in all, so it helps only where a core is to spare.
        codec.thread_count = 2 if self._width * self._height > 2560 * 1440 and (os.cpu_count() or 1) > 2 else 1
        self._frame = av.VideoFrame(self._width, self._height, _LAYOUT)
        self._planes = _planes(self._frame)
        self._converter = lru_cache(_SIZES_KEPT)(lambda width, height: VideoReformatter())
        self._last_tick = -1
        self.frames = 0

    def write(self, pixels: Pixels, time: float, pointer: PlacedPointer | None = None) -> None:
        self.write_patches(self._cutter.cut(pixels, None, pointer), time)

    def write_patches(self, patches: Sequence[Patch], time: float) -> None:
        """A frame as its differences from the one before. Only they are converted."""
        for patch in patches:
            self._convert(*patch)
        self._last_tick = max(round(time * _TICKS), self._last_tick + 1)
        self._frame.pts, self._frame.time_base = self._last_tick, _TIME_BASE
        self._container.mux(self._stream.encode(self._frame))
        self.frames += 1

    def _convert(self, place: Box, part: Pixels) -> None:
        padding = (0, place.height - part.shape[0]), (0, place.width - part.shape[1]), (0, 0)
        if padding[0][1] or padding[1][1]:
            part = np.pad(part, padding, mode="edge")
        source = av.VideoFrame.from_numpy_buffer(part if part.strides[1:] == (4, 1) else part.copy(), format="bgra")
        converted = self._converter(place.width, place.height).reformat(
            source, format=_LAYOUT, dst_colorspace=Colorspace.ITU709, interpolation=_AVERAGING, threads=1
        )
        colours = place._replace(top=place.top // 2, height=place.height // 2)
        for plane, whole, box in zip(_planes(converted), self._planes, (place, colours), strict=True):
            whole[box.slices] = plane

    def close(self) -> None:
        try:
            if self.frames:
                self._container.mux(self._stream.encode(None))
        finally:
            self._container.close()


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    """The brightness, and the colours: half as many rows, with two bytes for each pair of columns."""
    planes = (np.frombuffer(cast(bytes, each), np.uint8).reshape(each.height, each.line_size) for each in frame.planes)
    return [plane[:, : frame.width] for plane in planes]


def finish_clip(live: Path, target: Path, duration: float) -> int:
    """Make the MP4 of the frames up to ``duration``, the last one lasting until then.

    NUT does not notice a packet that a kill cut short, so for a cut-off take give a time known to be on disk.
    Returns the number of frames; with none, no file is made.
    """
    try:
        source = av.open(str(live), format="nut", options={"probesize": "32"})  # So only one frame is decoded.
    except (av.InvalidDataError, av.EOFError, FileNotFoundError):
        return 0
    with source:
        return _write_mp4(source, _packets_until(source, duration), target, duration)


def extend_clip(
    clip: Path,
    target: Path,
    pixels: Pixels,
    pointer: PlacedPointer | None,
    *,
    time: float,
    duration: float,
    quality: int,
) -> None:
    """A copy with one more frame. Nothing is encoded again, so the size and the quality must be the clip's own."""
    live, tail = target.with_suffix(".nut"), target.with_suffix(".tail")
    with contextlib.closing(VideoWriter(live, size_of(pixels), quality)) as writer:
        writer.write(pixels, 0, pointer=pointer)
    finish_clip(live, tail, 0)  # MP4 frames its packets otherwise than NUT does.
    with av.open(str(clip)) as first, av.open(str(tail)) as second:
        last = next(_packets_until(second, 0))
        last.pts = round(time / last.time_base)
        _write_mp4(first, chain(_packets_until(first, time), [last]), target, duration)
    live.unlink()
    tail.unlink()


def _write_mp4(
    source: av.container.InputContainer, packets: Iterator["av.Packet[Any]"], target: Path, duration: float
) -> int:
    packet, frames = next(packets, None), 0
    if packet is None:
        return 0
    with av.open(str(target), "w", format="mp4", options={"movflags": "faststart"}) as clip:
        stream = clip.add_stream_from_template(source.streams.video[0], opaque=True)
        stream.time_base = _TIME_BASE
        while packet is not None:
            following = next(packets, None)
            start = packet.pts or 0
            end = (following.pts or 0) if following else round(duration / packet.time_base)
            packet.dts, packet.duration = start, max(end - start, round(_TIME_BASE / packet.time_base))
            packet.stream = stream
            clip.mux(packet)
            frames, packet = frames + 1, following
    return frames


def _packets_until(source: av.container.InputContainer, duration: float) -> Iterator["av.Packet[Any]"]:
    with contextlib.suppress(av.InvalidDataError, av.EOFError):
        for packet in source.demux(video=0) if source.streams.video else ():
            if packet.size and (packet.pts or 0) * packet.time_base <= duration + 1 / _TICKS:
                yield packet
