"""Another recorder's video as one of our clips: an MP4 of the stills' size, with no sound and no metadata."""

import math
from pathlib import Path
from typing import cast

import av
import numpy as np

from recorder.base.errors import RecorderError
from recorder.base.progress import Progress
from recorder.media.images import Pixels, size_of
from recorder.media.transcode import Cut, copy_clip
from recorder.media.video_reader import VideoReader, frame_at
from recorder.media.video_writer import VideoWriter, finish_clip

_QUALITY = 20


def write_clip(reader: VideoReader, target: Path, cut: Cut | None, size: tuple[int, int], progress: Progress) -> None:
    """A whole video is copied if it can be. A part never is: that would keep hidden frames from before it."""
    whole = Cut(reader.times[0], max(reader.duration, reader.times[-1] + 0.001))
    try:
        if cut or reader.size != size or not copy_clip(reader.path, target, whole):
            _encode(reader, target, cut or whole, size if same_shape(size, reader.size) else reader.size, progress)
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        raise RecorderError("The video cannot be converted.", where=reader.path) from None


def same_shape(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether one can be the other, scaled. OBS rounds the sides that it scales."""
    return math.isclose(one[0] * other[1], one[1] * other[0], rel_tol=0.02)


def _encode(reader: VideoReader, target: Path, cut: Cut, size: tuple[int, int], progress: Progress) -> None:
    live = target.with_suffix(".nut")
    try:
        writer = VideoWriter(live, size, _QUALITY)
        try:
            for index in range(frame_at(reader.times, cut.start), frame_at(reader.times, cut.end) + 1):
                if progress.cancelled:
                    progress.update(0, 0)
                writer.write(_scaled(reader.frame(index), size), cut.time(reader.times[index]))
        finally:
            writer.close()
        finish_clip(live, target, cut.duration)
    finally:
        live.unlink(missing_ok=True)


def _scaled(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Masks, boxes and clicks are in pixels of the stills, and must land on the same things in the clip."""
    if size_of(pixels) == size:
        return pixels
    frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), format="bgra")
    return cast(Pixels, frame.reformat(*size, interpolation="BICUBIC").to_ndarray())
