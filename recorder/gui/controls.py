"""Small controls and layouts that pages share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QPushButton, QWidget

from recorder.gui.commands import Commands


def tool_button(commands: Commands, command_id: str, *, icon_only: bool = False, toggle: bool = False) -> QPushButton:
    return compact(commands.button(command_id, icon_only=icon_only), toggle=toggle)


def compact(button: QPushButton, *, toggle: bool = False) -> QPushButton:
    """A click on it leaves the keyboard where it was."""
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setCheckable(toggle)
    button.setStyleSheet("QPushButton { padding: 3px 7px; }")
    return button


def row(*parts: QWidget | None, spacing: int = 4) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def add_line(form: QFormLayout, label: str, text: str, hint: str) -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint)
    field.setAccessibleName(label)
    form.addRow(label, field)
    return field


class Chooser(QComboBox):
    """A combo box of (value, text) that long texts do not widen and a stray turn of the wheel does not change."""

    def __init__(self, name: str, choices: dict[str, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.offer(choices or {})

    @property
    def value(self) -> str:
        return self.currentData() or ""

    def offer(self, choices: dict[str, str]) -> None:
        chosen = self.value
        self.clear()
        for value, text in choices.items():
            self.addItem(text, value)
        if chosen:
            self.choose(chosen)

    def choose(self, value: str) -> None:
        if self.findData(value) < 0:
            self.addItem(value, value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
