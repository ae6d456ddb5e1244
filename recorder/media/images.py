"""Images in memory and as lossless files."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from recorder.base.errors import RecorderError

Pixels = NDArray[np.uint8]
"""Rows by columns by (blue, green, red, alpha): the order that screens and Qt's RGB32 use, so nothing converts.

Alpha means something only in a pointer's shape, where it is not premultiplied."""


def size_of(pixels: Pixels) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def to_image(pixels: Pixels, *, alpha: bool = False) -> Image.Image:
    mode, layout = ("RGBA", "BGRA") if alpha else ("RGB", "BGRX")
    return Image.frombytes(mode, size_of(pixels), np.ascontiguousarray(pixels).data, "raw", layout)


def from_image(image: Image.Image) -> Pixels:
    data = image.convert("RGBA").tobytes("raw", "BGRA")
    return np.frombuffer(data, np.uint8).reshape(image.height, image.width, 4).copy()


def encode_png(pixels: Pixels, *, alpha: bool = False) -> bytes:
    """With FFmpeg's encoder, which takes well under half of Pillow's time on screens, for the same size."""
    import av  # Late: most programs that use images write none.

    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height = size_of(pixels)
    encoder.pix_fmt, encoder.thread_count = "rgba" if alpha else "rgb24", 1
    encoder.options = {"pred": "up", "compression_level": "1"}
    frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), format="bgra")
    packets = encoder.encode(frame.reformat(format=encoder.pix_fmt, threads=1)) + encoder.encode(None)
    return b"".join(map(bytes, packets))


def read_image(path: Path) -> Pixels:
    try:
        with Image.open(path) as image:
            return from_image(image)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        what = "The image is missing." if isinstance(error, FileNotFoundError) else "The image cannot be read."
        raise RecorderError(what, where=path, fix="Restore it from a backup, or record the step again.") from None
