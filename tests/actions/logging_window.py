"""A real text editor that logs what it receives. At the Pause key it prints the effect so far and starts afresh."""

import json
import sys

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtWidgets import QApplication, QPlainTextEdit

TITLE = "Logging window"
LINES = [f"line {number} " + "alpha beta gamma delta " * 12 for number in range(120)]
MODIFIER_KEYS = {Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta, Qt.Key.Key_Super_L}
# The recorder's keys, and those that only choose a character.
UNLOGGED = {
    Qt.Key.Key_F8,
    Qt.Key.Key_F9,
    Qt.Key.Key_CapsLock,
    Qt.Key.Key_NumLock,
    Qt.Key.Key_AltGr,
    Qt.Key.Key_Dead_Acute,
}


def held(event):
    return sorted(flag.name for flag in event.modifiers() if flag != Qt.KeyboardModifier.KeypadModifier)


def spot(event):
    return event.globalPosition().toPoint().toTuple()


class LoggingWindow(QPlainTextEdit):
    def __init__(self):
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setFont(QFont("monospace", 12))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self.setMouseTracking(True)
        self.resting = QTimer(self, singleShot=True, interval=400, timeout=self.rested)
        self.start_afresh()

    def start_afresh(self):
        self.log, self.trail, self.keys_down, self.lone, self.pointer = [], [], set(), None, None
        self.setPlainText("\n".join(LINES))
        self.verticalScrollBar().setValue(40)
        self.horizontalScrollBar().setValue(200)
        self.setTextCursor(self.cursorForPosition(self.rect().center()))
        QApplication.clipboard().setText("copied earlier")

    def report(self):
        cursor = self.textCursor()
        effect = {
            "log": self.log,
            "lines": [line for line in self.toPlainText().split("\n") if line not in LINES],
            "length": len(self.toPlainText()),
            "selection": [cursor.anchor(), cursor.position()],
            "scrolled": [self.horizontalScrollBar().value(), self.verticalScrollBar().value()],
            "keys_down": sorted(self.keys_down),
            "trail": self.trail,
        }
        self.start_afresh()
        print(json.dumps(effect), flush=True)

    def rested(self):
        """The top left corner holds a control that reacts to a hover."""
        if self.pointer and max(self.pointer) < 100:
            self.log.append(["hover", self.pointer])
            self.appendPlainText("hovered")

    def viewportEvent(self, event):
        kind = event.type()
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick, QEvent.Type.MouseButtonRelease):
            self.log.append([kind.name, event.button().name, spot(event), held(event)])
            self.lone = None
            if event.button() == Qt.MouseButton.MiddleButton:
                return True  # It would paste whatever an earlier gesture selected.
        elif kind == QEvent.Type.Wheel:
            self.log.append(["wheel", event.angleDelta().toTuple(), spot(event), held(event)])
            self.lone = None
            if held(event):
                return True
        elif kind == QEvent.Type.MouseMove and event.buttons():
            self.trail.append(spot(event))
        elif kind == QEvent.Type.MouseMove:
            self.pointer = spot(event)
            self.resting.start()
        return super().viewportEvent(event)

    def keyPressEvent(self, event):
        key = event.key()
        if key == Qt.Key.Key_Pause or key in UNLOGGED:
            return
        self.keys_down.add(event.nativeScanCode())
        if key == Qt.Key.Key_Tab and self.lone:
            self.log.append(["switcher opens"])  # It matters whether the modifier stayed down since the last Tab.
        self.lone = key if key in MODIFIER_KEYS else None
        # Typed and pasted characters are judged by the text that they leave.
        types = (
            event.text() and event.text().isprintable() and set(held(event)) <= {"ShiftModifier", "GroupSwitchModifier"}
        )
        if key not in MODIFIER_KEYS and not types and not event.matches(QKeySequence.StandardKey.Paste):
            self.log.append(["key", QKeySequence(key).toString(), held(event)])
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event):
        self.keys_down.discard(event.nativeScanCode())
        if event.key() == self.lone:
            self.log.append(["tap", self.lone])
        self.lone = None
        if event.key() == Qt.Key.Key_Pause:
            self.report()


if __name__ == "__main__":
    application = QApplication([sys.argv[0], "-platform", "xcb"])
    application.setCursorFlashTime(0)
    # On a busy machine Qt would merge moves, and a drag would seem to cut its corners.
    application.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    window = LoggingWindow()
    # A window manager holds clicks back for as long as it is busy, and keys would overtake them.
    window.setWindowFlag(Qt.WindowType.X11BypassWindowManagerHint)
    window.setGeometry(application.primaryScreen().geometry())
    window.show()
    application.exec()
