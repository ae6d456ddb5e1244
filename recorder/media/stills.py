"""Lossless stills. Each shows the pointer, and keeps beside it the few pixels that the pointer hides."""

from pathlib import Path

from recorder.base.errors import RecorderError
from recorder.base.geometry import Box, Point
from recorder.media.images import Pixels, PointerShape, draw_pointer, encode_png, read_image, size_of
from recorder.media.still_record import Still, StillPointer, TakenKind


def encode_still(pixels: Pixels, pointer: tuple[PointerShape, Point] | None) -> bytes:
    if pointer:
        pixels = pixels.copy()
        draw_pointer(pixels, *pointer)
    return encode_png(pixels)


def write_still(
    folder: Path,
    name: str,
    kind: TakenKind,
    time: float,
    pixels: Pixels,
    pointer: tuple[PointerShape, Point] | None,
    png: bytes | None = None,
) -> Still:
    """``png`` is what ``encode_still`` gave for the same picture, if that is at hand."""
    stored = None
    box = pointer[0].box_at(pointer[1]).overlap(Box(0, 0, *size_of(pixels))) if pointer else None
    if pointer and box:
        shape, position = pointer
        stored = StillPointer(
            position=position,
            shape=f"pointer/shape-{shape.digest}.png",
            hotspot=shape.hotspot,
            name=shape.name,
            box=box,
            under=f"pointer/under-{Path(name).stem}.png",
        )
        (folder / "pointer").mkdir(exist_ok=True)
        if not (folder / stored.shape).exists():
            (folder / stored.shape).write_bytes(encode_png(shape.pixels, alpha=True))
        (folder / stored.under).write_bytes(encode_png(pixels[box.slices]))
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(png or encode_still(pixels, pointer))
    return Still(kind=kind, file=name, time=time, pointer=stored)


def read_still(folder: Path, still: Still, *, pointer: bool = True) -> Pixels:
    """With ``pointer=False``, the screen exactly as it was under the pointer."""
    pixels = read_image(folder / still.file)
    if not pointer:
        erase_pointer(folder, still, pixels)
    return pixels


def erase_pointer(folder: Path, still: Still, pixels: Pixels) -> None:
    """In place, for a caller that needs the still both ways and would rather decode it once."""
    if still.pointer:
        under, place = read_image(folder / still.pointer.under), pixels[still.pointer.box.slices]
        if under.shape != place.shape:
            raise RecorderError("The image does not fit its record.", where=folder / still.pointer.under)
        place[:] = under
