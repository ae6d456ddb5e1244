"""Writing H.264 live, each frame with its true time.

Frames go to a NUT file, whose every packet is on disk at once and needs no ending, so a kill loses nothing.
``finish_clip`` then copies the packets into a plain MP4, for whole and for cut-off takes alike.
"""

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from recorder.base.geometry import Box
from recorder.media.images import Pixels

_TICKS = 1000
_TIME_BASE = Fraction(1, _TICKS)
_BT709 = 1
# Short enough to step backwards quickly, long enough that key frames do not dominate the size.
_KEY_FRAME_INTERVAL = 120


class VideoWriter:
    def __init__(self, path: Path, size: tuple[int, int], quality: int = 27) -> None:
        """H.264 needs even sides, so an odd one gains a row or column: pixel positions stay those of the stills."""
        self._width, self._height = (side + side % 2 for side in size)
        self._container = av.open(str(path), "w", format="nut", options={"flush_packets": "1"})
        # A constant quantiser keeps small text equally sharp in every frame, and costs half of what CRF does.
        options = {"preset": "ultrafast", "tune": "zerolatency", "qp": str(quality), "g": str(_KEY_FRAME_INTERVAL)}
        self._stream = self._container.add_stream("libx264", rate=30, options=options)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = self._width, self._height, "yuv420p"
        codec.time_base = self._stream.time_base = _TIME_BASE
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.thread_count = 1 if self._width * self._height <= 2560 * 1440 else 2
        self._frame = av.VideoFrame(self._width, self._height, "yuv420p")
        self._converter = VideoReformatter()
        self._last_tick = -1
        self.frames = 0

    def write(self, pixels: Pixels, time: float, changed: Box | None = None) -> None:
        """``changed`` bounds what differs from the frame before; only those rows are converted."""
        top, bottom = (0, self._height) if changed is None or not self.frames else (changed.top, changed.bottom)
        top, bottom = max(top - top % 16, 0), min(bottom + -bottom % 16, self._height)
        if bottom > top:
            self._convert(pixels[top:bottom], top, bottom)
        self._last_tick = max(round(time * _TICKS), self._last_tick + 1)
        self._frame.pts, self._frame.time_base = self._last_tick, _TIME_BASE
        self._container.mux(self._stream.encode(self._frame))
        self.frames += 1

    def _convert(self, rows: Pixels, top: int, bottom: int) -> None:
        padding = (0, bottom - top - rows.shape[0]), (0, self._width - rows.shape[1]), (0, 0)
        if padding[0][1] or padding[1][1]:
            rows = np.pad(rows, padding, mode="edge")
        source = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(rows), format="bgra")
        converted = self._converter.reformat(
            source, format="yuv420p", dst_colorspace=Colorspace.ITU709, interpolation="AREA", threads=1
        )
        if bottom - top == self._height:
            self._frame = converted
            return
        for index, (part, whole) in enumerate(zip(converted.planes, self._frame.planes, strict=True)):
            first = top // 2 if index else top
            _samples(whole)[first : first + part.height] = _samples(part)

    def close(self) -> None:
        try:
            if self.frames:
                self._container.mux(self._stream.encode(None))
        finally:
            self._container.close()


def _samples(plane: av.video.plane.VideoPlane) -> Pixels:
    samples = np.frombuffer(cast(bytes, plane), np.uint8)
    return samples.reshape(plane.height, plane.line_size)[:, : plane.width]


def finish_clip(live: Path, target: Path, duration: float) -> int:
    """Make the MP4 of the frames up to ``duration``, the last one lasting until then.

    NUT does not notice a packet that a kill cut short, so for a cut-off take give a time known to be on disk.
    Returns the number of frames; with none, no file is made.
    """
    try:
        source = av.open(str(live), format="nut")
    except (av.InvalidDataError, av.EOFError, FileNotFoundError):
        return 0
    with source:
        packets = _packets_until(source, duration)
        packet = next(packets, None)
        if packet is None:
            return 0
        frames = 0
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
