"""The restore guide's corner of the prompter: the screen to get back to, and what differs from it."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from recorder.base.geometry import Box
from recorder.gui.prompter import wording
from recorder.recording.messages import Guidance

DIFFERENCE = QColor("#ff3b30")


def draw_boxes(painter: QPainter, boxes: Iterable[Box], scale: float, margin: float) -> None:
    painter.setPen(QPen(DIFFERENCE, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for box in boxes:
        painter.drawRect(QRectF(*(side * scale for side in box)).adjusted(-margin, -margin, margin, margin))


class GuidePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.guidance: Guidance | None = None
        self._picture = QImage()
        self.setFixedWidth(self.fontMetrics().height() * 10)
        self.hide()

    def show_guidance(self, guidance: Guidance | None, picture: QImage) -> None:
        self.guidance, self._picture = guidance, picture
        self.setAccessibleName(wording.comparison(guidance) if guidance else "")
        self.setVisible(guidance is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        guidance = self.guidance
        if guidance is None:
            return
        as_wanted = (guidance.result == "differs") == guidance.meant_to_differ
        caption = QRectF(
            0, self.height() - self.fontMetrics().height() - 3, self.width(), self.fontMetrics().height() + 3
        )
        width, height = guidance.area.size
        scale = min(self.width() / width, caption.top() / height)
        with QPainter(self) as painter:
            painter.fillRect(caption, QColor("#1f8a48" if as_wanted else "#b3600a"))
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor("white"))
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "✓ " * as_wanted + wording.comparison(guidance))
            painter.translate((self.width() - width * scale) / 2, 0)
            painter.setClipRect(QRectF(0, 0, width * scale, height * scale))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(0, 0, width * scale, height * scale), self._picture)
            draw_boxes(painter, guidance.boxes, scale, 2)
