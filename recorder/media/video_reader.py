"""Reading a clip frame by frame, exactly, and as quickly backwards as forwards."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, cast

import av
from av.video.reformatter import VideoReformatter

from recorder.base.errors import RecorderError
from recorder.media.images import Pixels

MEMORY_BUDGET = 128 * 2**20
# Named, because a playlist posing as a clip would make FFmpeg open other files and addresses.
_CONTAINERS = "mov,mp4,matroska,webm,nut,avi"
# PyAV 18, the last for Python 3.11, refuses a title that is not UTF-8 unless told; later ones have no such option.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}


def open_clip(path: Path, *, decoding: bool = True) -> av.container.InputContainer:
    """FFmpeg decodes a frame on opening, which is most of the cost for a caller that wants only packets and times."""
    options = {"format_whitelist": _CONTAINERS} | ({} if decoding else {"skip_frame": "all"})
    return cast(av.container.InputContainer, av.open(str(path), options=options, **_ANY_METADATA))


class VideoReader:
    """For use by one thread at a time.

    A frame can only be decoded by way of the key frame before it. So decoded frames around the last one asked for
    are kept, and ``read_ahead`` lets an idle caller fetch more before they are needed.
    """

    def __init__(
        self, path: Path, size: tuple[int, int] | None = None, memory: int = MEMORY_BUDGET, *, decoding: bool = True
    ) -> None:
        """``size`` is that of the stills; the row or column that made an odd side even is cut off again."""
        self.path = path
        with self._explaining():
            self._container = open_clip(path, decoding=decoding)
        try:
            with self._explaining():
                self._read_index()
        except RecorderError:
            self._container.close()
            raise
        coded = self._stream.codec_context.width, self._stream.codec_context.height
        self.size = size if size and coded == tuple(side + side % 2 for side in size) else coded
        self._capacity = max(8, memory // max(coded[0] * coded[1] * 3 // 2, 1))
        self._kept: dict[int, av.VideoFrame] = {}
        self._converter = VideoReformatter()
        self._decoder: Iterator[av.VideoFrame] = iter(())
        self._position: int | None = None
        """The frame that the decoder gives next."""
        self._focus, self._direction = 0, 1
        self._planned: list[int] = []

    def _read_index(self) -> None:
        if not self._container.streams.video:
            raise self._damaged()
        self._stream = self._container.streams.video[0]
        packets = {
            packet.pts: (packet.is_keyframe, packet.duration or 0)
            for packet in self._container.demux(self._stream)
            if packet.size and packet.pts is not None and not packet.is_discard
        }
        time_base = self._stream.time_base
        if not packets or time_base is None:
            raise self._damaged()
        self._stamps = sorted(packets)
        self._indices = {stamp: index for index, stamp in enumerate(self._stamps)}
        self._key_frames = [index for index, stamp in enumerate(self._stamps) if packets[stamp][0] or not index]
        self.times = [float(stamp * time_base) for stamp in self._stamps]
        self.duration = float((self._stamps[-1] + packets[self._stamps[-1]][1]) * time_base)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.times)

    def close(self) -> None:
        self._kept.clear()
        self._decoder = iter(())
        self._container.close()

    def frame(self, index: int) -> Pixels:
        if not 0 <= index < len(self):
            raise IndexError(index)
        if index != self._focus:
            direction = 1 if index > self._focus else -1
            if direction != self._direction or index not in self._kept:
                self._planned = []
            self._focus, self._direction = index, direction
        with self._explaining():
            while index not in self._kept:
                self._decode_toward(index)
            converted = self._converter.reformat(self._kept[index], format="bgra", threads=1)
        return cast(Pixels, converted.to_ndarray()[: self.size[1], : self.size[0]])

    def read_ahead(self) -> bool:
        """Decode one more frame that is likely to be asked for. False when there is nothing left to do."""
        window = self._window(1.0)
        self._planned = [index for index in self._planned if index not in self._kept and index in window]
        if not self._planned:
            # Wait until a third of the stock is used: each trip backwards starts again from a key frame.
            low = [index for index in self._window(2 / 3) if index not in self._kept]
            if not low:
                return False
            ahead = any((index - self._focus) * self._direction >= 0 for index in low)
            missing = (index for index in window if index not in self._kept)
            self._planned = [index for index in missing if ((index - self._focus) * self._direction >= 0) == ahead]
        with self._explaining():
            self._decode_toward(self._planned[0])
        return True

    def _window(self, share: float) -> range:
        """The frames worth keeping: most of them in the direction of travel."""
        reach = (self._capacity - 1) * share
        behind, ahead = (int(reach / 4), int(reach * 3 / 4))[:: self._direction]
        return range(max(self._focus - behind, 0), min(self._focus + ahead + 1, len(self)))

    def _decode_toward(self, target: int) -> None:
        key = self._key_frames[bisect_right(self._key_frames, target) - 1]
        if self._position is not None and key <= self._position <= target:
            index = self._decode_next()
        else:
            index = self._restart_at(key)
            if index > target:  # Some files' indexes send a seek too far.
                index = self._restart_at(0)
            while index < key:
                index = self._decode_next()
        if index > target:
            raise self._damaged()

    def _restart_at(self, key: int) -> int:
        self._container.seek(self._stamps[key], stream=self._stream)
        self._decoder = self._container.decode(self._stream)
        return self._decode_next()

    def _decode_next(self) -> int:
        self._position = None
        for frame in self._decoder:
            if frame.pts is not None and (index := self._indices.get(frame.pts)) is not None:
                self._position = index + 1
                self._keep(index, frame)
                return index
        raise self._damaged()

    def _keep(self, index: int, frame: av.VideoFrame) -> None:
        self._kept[index] = frame
        if len(self._kept) > self._capacity:
            window = self._window(1.0)
            del self._kept[max(self._kept, key=lambda kept: max(window.start - kept, kept - window[-1]))]

    def _damaged(self) -> RecorderError:
        what = "The clip cannot be read." if self.path.exists() else "The clip is missing."
        return RecorderError(what, where=self.path, fix="Restore it from a backup, or record the step again.")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError:
            raise self._damaged() from None


def frame_at(times: list[float], time: float) -> int:
    """The frame on screen at a time. Stamps are whole milliseconds, hence the half that is added."""
    return max(bisect_right(times, time + 5e-4) - 1, 0)
