"""The practice document: text to select, a watermark, and a stamp to drag."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QLabel, QTextEdit, QWidget

_REPORT = """
<h2>Quarterly report</h2>
<p>Sales grew by twelve percent over the last quarter, led by the new range of desk lamps.</p>
<p>Costs held steady. The warehouse move is planned for the spring, and needs your approval.</p>
"""


class Stamp(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("APPROVED", parent, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setStyleSheet("color: #b3261e; border: 3px solid #b3261e; border-radius: 6px; font-weight: bold;")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._grip = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.move(self.mapToParent(event.position().toPoint()) - self._grip)


class Document(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(False)
        self.setStyleSheet("QTextEdit { font-size: 15px; }")
        self.document().setDocumentMargin(36)
        self.signature_box = QLabel("Signature", self, alignment=Qt.AlignmentFlag.AlignBottom)
        self.signature_box.setStyleSheet("color: #777; border: 2px dashed #999; padding: 3px;")
        self.signature_box.setGeometry(560, 320, 200, 100)
        self.stamp = Stamp(self)
        self.start_over()

    def start_over(self) -> None:
        self.setHtml(_REPORT)
        self.stamp.setGeometry(60, 345, 120, 44)
        self.set_watermark("")

    def set_watermark(self, text: str) -> None:
        self.watermark = text
        self.viewport().update()

    @property
    def stamped(self) -> bool:
        return self.signature_box.geometry().contains(self.stamp.geometry())

    def place_of(self, words: str) -> QRect | None:
        """In the viewport."""
        found = self.document().find(words)
        if found.isNull():
            return None
        start = QTextCursor(found)
        start.setPosition(found.selectionStart())
        return self.cursorRect(start).united(self.cursorRect(found))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            font = painter.font()
            font.setPixelSize(120)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(120, 120, 120, 70))
            painter.translate(self.viewport().rect().center())
            painter.rotate(-20)
            painter.drawText(QRect(-400, -100, 800, 200), Qt.AlignmentFlag.AlignCenter, self.watermark)
