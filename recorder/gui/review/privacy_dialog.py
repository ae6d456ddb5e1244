"""The dialog for drawing masks and hiding text, which the Dataset page opens too."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from recorder.base.geometry import Box
from recorder.gui.language import tr, tr_error
from recorder.gui.widgets.box_canvas import BoxCanvas
from recorder.gui.widgets.controls import Chooser, row
from recorder.gui.widgets.jobs import run_job
from recorder.gui.widgets.screenshots import to_qimage
from recorder.gui.widgets.text import Text, tooltip
from recorder.gui.widgets.theme import Tone, icon
from recorder.media.still_record import StillKind
from recorder.store.notes import TaskNote
from recorder.store.privacy import Privacy, add_mask, hide_text, lift, privacy_of
from recorder.store.stored import StoredAttempt
from recorder.store.workspace import Workspace


class MaskCanvas(BoxCanvas):
    drawn = Signal(object)

    def __init__(self) -> None:
        super().__init__(QImage())
        self._still = QImage()
        self._masks: tuple[Box, ...] = ()
        self.setAccessibleName(tr("The still, with its masks"))
        self.setEnabled(False)
        self.changed.connect(self._hand_over)

    def show_picture(self, still: QImage) -> None:
        self._still = still
        self.setEnabled(True)
        self.show_masks(self._masks)

    def show_masks(self, masks: tuple[Box, ...]) -> None:
        self._masks, self._picture = masks, self._still.copy()
        if not self._picture.isNull():
            with QPainter(self._picture) as painter:
                for box in masks:
                    painter.fillRect(*box, Qt.GlobalColor.black)
        self.update()

    def _hand_over(self) -> None:
        """A box turns black only once it is saved."""
        while self.boxes:
            self.drawn.emit(self.boxes.pop())


class PrivacyDialog(QDialog):
    """Every change is saved at once."""

    def __init__(self, parent: QWidget, workspace: Workspace, attempt: StoredAttempt, author: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keep out of exports"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._attempt, self._author = workspace, attempt, author
        self._pending: list[tuple[Callable[[], object], str, Tone]] = []
        self._stills = [still for still in attempt.record.stills if still.kind in get_args(StillKind)]
        self.canvas = MaskCanvas()
        self.canvas.drawn.connect(self._add_mask)
        self.still = QSlider(Qt.Orientation.Horizontal)
        self.still.setMaximum(max(len(self._stills) - 1, 0))
        self.still.setPageStep(1)
        self.still.valueChanged.connect(self._load_still)
        self._caption = Text(tone="muted")
        self.scope = Chooser("", {"task": tr("Every attempt of this task"), "attempt": tr("This attempt only")})
        self.text = QLineEdit(placeholderText=tr("A name, an address…"))
        self.hide_button = QPushButton(tr("Hide"), default=True)
        self.hide_button.clicked.connect(self._hide_text)
        self.notes = QListWidget()
        self.notes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove_button = QPushButton(tr("Remove"), autoDefault=False)
        self.remove_button.setEnabled(False)
        self.remove_button.clicked.connect(self._lift)
        self.notes.currentRowChanged.connect(lambda place: self.remove_button.setEnabled(place >= 0))
        self.advice = Text(wrap=True)
        self._lay_out()
        self._load_still()
        first = tr("Drag over what must not be seen. It is black in every exported still and frame.")
        self._change(lambda: None, first)

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(300)
        column = QVBoxLayout(side)
        column.setContentsMargins(6, 0, 0, 0)
        for title, widget in (
            (tr("What you add applies to"), self.scope),
            (tr("Text to hide"), self.text),
            (tr("In force"), self.notes),
        ):
            widget.setAccessibleName(title)
            column.addWidget(Text(title, bold=True))
            column.addLayout(row(widget, self.hide_button, spacing=6)) if widget is self.text else column.addWidget(
                widget
            )
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        close.rejected.connect(self.reject)
        column.addLayout(row(close, self.remove_button))
        self.still.setAccessibleName(tr("Still"))
        picture = QVBoxLayout()
        picture.addWidget(self.advice)
        picture.addWidget(self.canvas, 1)
        picture.addLayout(row(self.still, self._caption, spacing=6))
        layout = QHBoxLayout(self)
        layout.addLayout(picture, 1)
        layout.addWidget(side)
        self.resize(1200, 620)

    def _load_still(self) -> None:
        stills, number = self._stills, self.still.value()
        self._caption.setText(tr("Still {} of {}").format(min(number + 1, len(stills)), len(stills)))

        def show(image: QImage) -> None:
            if number == self.still.value():
                self.canvas.show_picture(image)

        if stills:
            run_job(self, lambda _: to_qimage(self._attempt.pixels(stills[number])), show)

    def _add_mask(self, box: Box) -> None:
        whole = self.scope.value == "task"
        advice = tr("Masked. Check the other stills too: what is private may move.")
        self._change(lambda: add_mask(self._workspace, self._attempt, box, self._author, whole_task=whole), advice)

    def _hide_text(self) -> None:
        text, whole = self.text.text(), self.scope.value == "task"
        self.text.clear()
        advice = tr("The text is hidden, but the pictures still show it. Now drag over it.")
        hide = partial(hide_text, self._workspace, self._attempt, text, self._author, whole_task=whole)
        self._change(hide, advice, "warning")

    def _lift(self) -> None:
        note_id = self.notes.currentItem().data(Qt.ItemDataRole.UserRole)
        self._change(lambda: lift(self._workspace, self._attempt, note_id, self._author), tr("Removed."))

    def _change(self, work: Callable[[], object], advice: str, tone: Tone = "muted") -> None:
        """One at a time, so that the list is never older than a change that was made before."""
        self._pending.append((work, advice, tone))
        if len(self._pending) == 1:
            self._work_on_next()

    def _work_on_next(self) -> None:
        work, advice, tone = self._pending[0]

        def change(_: object) -> Privacy:
            work()
            return privacy_of(self._workspace, self._attempt)

        def finish(privacy: Privacy | None, said: str, tone: Tone) -> None:
            if privacy:
                self._show(privacy)
            self.advice.setText(said)
            self.advice.set_tone(tone)
            del self._pending[0]
            if self._pending:
                self._work_on_next()

        def failed(error: Exception) -> None:
            finish(None, tr_error(error, with_place=False), "bad")

        run_job(self, change, lambda privacy: finish(privacy, advice, tone), failed)

    def _show(self, privacy: Privacy) -> None:
        size = self._attempt.record.area.size
        self.canvas.show_masks(privacy.boxes(size))
        self.notes.clear()
        for note in privacy.notes:
            text = note.hidden_text
            if note.mask and note.mask.size == size:
                text = tr("{2}×{3} at {0}, {1}").format(*note.mask.box)
            elif note.mask:
                text = tr("Only on {}×{} screens").format(*note.mask.size)
            scope = tr("{}  (task)") if isinstance(note, TaskNote) else tr("{}  (attempt)")
            item = QListWidgetItem(icon("rectangle" if note.mask else "format-strikethrough"), scope.format(text))
            item.setToolTip(tooltip(item.text()))
            item.setData(Qt.ItemDataRole.UserRole, note.id)
            self.notes.addItem(item)

    def done(self, result: int) -> None:
        for work, *_ in self._pending[1:]:  # A mask that was drawn must not be lost by closing quickly.
            run_job(self.parentWidget() or self, lambda _, work=work: work(), lambda _: None)  # type: ignore[misc]
        del self._pending[1:]
        super().done(result)
