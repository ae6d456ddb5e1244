"""The rows of a form that say which model to ask."""

from PySide6.QtWidgets import QFormLayout, QLineEdit

from recorder.base.errors import RecorderError
from recorder.base.settings import ModelSettings, Settings, save_settings
from recorder.gui.language import tr


class ServerForm(QFormLayout):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        model = settings.model
        self.base_url = self._line(tr("Base URL"), model.base_url, "http://localhost:11434/v1")
        self.model = self._line(tr("Model"), model.name, tr("One that accepts images"))
        self.key_variable = self._line(tr("Key variable"), model.key_variable, tr("None"))
        self.key_variable.setToolTip(tr("The key is read from this environment variable, and never stored."))

    def _line(self, label: str, text: str, hint: str) -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint)
        field.setAccessibleName(label)
        self.addRow(label, field)
        return field

    def chosen(self) -> ModelSettings:
        fields = {"base_url": self.base_url, "name": self.model, "key_variable": self.key_variable}
        return self._settings.model.overridden(**{name: field.text().strip() for name, field in fields.items()})

    def keep(self) -> ModelSettings:
        """Save it as the user's model."""
        model = self.chosen()
        if not (model.base_url and model.name):
            raise RecorderError(tr("Give the server's base URL and the model's name."))
        self._settings.model = model
        save_settings(self._settings)
        return model
