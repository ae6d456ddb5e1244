"""Stills, decoded and compared. This is the slow part of showing an attempt, and runs on any thread."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from recorder.base.geometry import Box
from recorder.gui.language import tr_error
from recorder.gui.widgets.screenshots import to_qimage
from recorder.media.changes import changed_regions
from recorder.media.images import Pixels, read_image
from recorder.media.still_record import Still
from recorder.media.stills import erase_pointer
from recorder.review.deciding_change import Cues, Ranking, rank_changes
from recorder.store.stored import StoredAttempt

# Imported JPEGs and video frames differ a little everywhere. A lossless still gets no such allowance.
_JPEG_TOLERANCE = 24
OVERVIEW = QSize(200, 124)
Side = tuple[StoredAttempt, Still | None]


@dataclass(frozen=True)
class Picture:
    """A still or a frame. With no image, ``problem`` says why, unless there never was one."""

    image: QImage | None = None
    still: Still | None = None
    frame: int | None = None
    time: float = 0.0
    pointer: QImage | None = None
    under_pointer: QImage | None = None
    problem: str = ""


@dataclass(frozen=True)
class Pair:
    first: Picture
    second: Picture
    changes: list[Box] | None = None
    """The likeliest to decide first. The pointer is no part of them. None if the two could not be compared."""
    ranking: Ranking = field(default_factory=Ranking)
    overview: QImage | None = None

    @property
    def pointer_changed(self) -> bool:
        one, other = (picture.still.pointer if picture.still else None for picture in (self.first, self.second))
        return bool(one and other and one.shape != other.shape)


def load_pair(first: Side, second: Side) -> Pair:
    with ThreadPoolExecutor(1) as helper:
        pending = helper.submit(_load, *first)
        other, other_pixels = _load(*second)
        one, one_pixels = pending.result()
    cues, whole = Cues.of(second[0]), other.image or one.image
    smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    overview = whole.scaled(OVERVIEW * 2, *smooth) if whole else None  # Sharp on a screen at 200% too.
    if one_pixels is None or other_pixels is None:
        return Pair(one, other, None, Ranking(cues), overview)
    lossy = any(still and still.file.lower().endswith((".jpg", ".jpeg")) for _, still in (first, second))
    lossy |= any(each.record.origin and each.record.origin.stills_from_video for each, _ in (first, second))
    boxes = changed_regions(one_pixels, other_pixels, tolerance=_JPEG_TOLERANCE * lossy)
    pointers = [still.pointer.box for _, still in (first, second) if still and still.pointer]
    ranking = rank_changes(one_pixels, other_pixels, boxes, cues, pointers)
    return Pair(one, other, list(ranking.changes), ranking, overview)


def load_picture(attempt: StoredAttempt, still: Still) -> Picture:
    return _load(attempt, still)[0]


def _load(attempt: StoredAttempt, still: Still | None) -> tuple[Picture, Pixels | None]:
    """The picture as stored, and its pixels without the pointer."""
    if still is None:
        return Picture(), None
    picture = Picture(still=still, time=still.time)
    try:
        image = read_qimage(attempt.path(still.file))
        picture = replace(picture, image=image)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).copy()
        if still.pointer:
            erase_pointer(attempt.evidence_folder, still, pixels)
            shape, under = (QImage(str(attempt.path(file))) for file in (still.pointer.shape, still.pointer.under))
            picture = replace(picture, pointer=shape, under_pointer=under)
    except Exception as error:  # Shown in the picture's place; the other still may be whole.
        return replace(picture, problem=problem_text(error)), None
    return picture, pixels


def read_qimage(path: Path) -> QImage:
    """Qt decodes straight into the layout that it paints, and lets the GUI thread run meanwhile."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    image = reader.read() if reader.format().data() in (b"png", b"jpeg") else QImage()
    if image.isNull():
        return to_qimage(read_image(path))  # Another format, or else a clear error.
    image.setDevicePixelRatio(1)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def problem_text(error: Exception) -> str:
    """Without the path: a re-pairing's files lie in another attempt's folder."""
    return tr_error(error, with_place=False)
