"""The everyday settings. Their limits and explanations come from where they are declared."""

from typing import Any

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from recorder.base.records import describe
from recorder.base.settings import RECORDER_KEYS, Settings, save_settings
from recorder.gui.language import tr, tr_error, tr_message
from recorder.gui.widgets import Text

_NO_UPPER_LIMIT = 999_999
_Editor = QComboBox | QSpinBox | QLineEdit


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Settings"))
        self.setMinimumWidth(620)
        self._settings = settings
        self.editors: dict[str, _Editor] = {}
        self.problem, tabs = Text(tone="bad", wrap=True), QTabWidget()
        for title, labels in self._tabs().items():
            tabs.addTab(self._form(labels), title)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (tabs, self.problem, buttons):
            layout.addWidget(widget)

    def accept(self) -> None:
        values = self._settings.model_dump()
        for path, editor in self.editors.items():
            group, _, name = path.rpartition(".")
            (values[group] if group else values)[name] = _value_of(editor)
        try:
            changed = Settings.model_validate(values)
            save_settings(changed)
        except ValidationError as error:
            self.problem.setText(tr("A setting is wrong ({problem}).").format(problem=tr_message(describe(error))))
        except OSError as error:
            self.problem.setText(tr_error(error))
        else:
            for name, value in changed:  # In place: every page holds this object.
                setattr(self._settings, name, value)
            super().accept()

    def _tabs(self) -> dict[str, dict[str, str]]:
        return {
            tr("Team"): {
                "reviewer": tr("Reviewer id"),
                "review.required_reviews": tr("Reviews needed"),
                "variants.per_step": tr("Variants for each step"),
            },
            tr("Keys"): {
                "keys.next": tr("Next"),
                "keys.hold": tr("Hold"),
                "keys.retake": tr("Retake"),
                "keys.mistake": tr("Mistake"),
            },
            tr("Capture"): {
                "capture.fps": tr("Frame rate"),
                "capture.quality": tr("Compression"),
                "capture.settle_input_ms": tr("Quiet input (ms)"),
                "capture.settle_change_ms": tr("Quiet screen (ms)"),
                "capture.settle_timeout_ms": tr("Time-out (ms)"),
            },
            tr("Model server"): {
                "model.base_url": tr("Base URL"),
                "model.name": tr("Model"),
                "model.key_variable": tr("Key variable"),
            },
        }

    def _form(self, labels: dict[str, str]) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        for path, label in labels.items():
            group, _, name = path.rpartition(".")
            owner: BaseModel = getattr(self._settings, group) if group else self._settings
            self.editors[path] = editor = _editor_for(owner, name, is_key=group == "keys")
            editor.setAccessibleName(label)
            form.addRow(label, editor)
            form.addRow("", Text(tr_message(type(owner).model_fields[name].description or ""), tone="muted", wrap=True))
        return page


def _editor_for(owner: BaseModel, name: str, *, is_key: bool) -> _Editor:
    value = getattr(owner, name)
    if is_key:
        keys = QComboBox()
        keys.addItems([key.upper() for key in RECORDER_KEYS])
        keys.setCurrentText(value.upper())
        return keys
    if isinstance(value, int):
        limits = type(owner).model_json_schema()["properties"][name]
        number = QSpinBox(minimum=limits["minimum"], maximum=limits.get("maximum", max(value, _NO_UPPER_LIMIT)))
        number.setValue(value)
        return number
    return QLineEdit(value)


def _value_of(editor: _Editor) -> Any:
    if isinstance(editor, QComboBox):
        return editor.currentText()
    return editor.value() if isinstance(editor, QSpinBox) else editor.text().strip()
