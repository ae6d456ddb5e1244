"""The rows of a form that say which model to ask."""

from PySide6.QtWidgets import QFormLayout

from recorder.base.errors import RecorderError
from recorder.base.settings import ModelSettings, Settings, save_settings
from recorder.gui.controls import add_line
from recorder.gui.language import tr


class ServerForm:
    def __init__(self, settings: Settings, rows: QFormLayout | None = None) -> None:
        """Its rows go at the end of ``rows``, or into a layout of their own."""
        self._settings, self.rows, model = settings, QFormLayout() if rows is None else rows, settings.model
        self.base_url = add_line(self.rows, tr("Base URL"), model.base_url, "http://localhost:11434/v1")
        self.model = add_line(self.rows, tr("Model"), model.name, tr("One that accepts images"))
        self.key_variable = add_line(self.rows, tr("Key variable"), model.key_variable, tr("None"))
        self.key_variable.setToolTip(tr("The key is read from this environment variable, and never stored."))

    def keep(self) -> ModelSettings:
        """Save it as the user's model."""
        fields = {"base_url": self.base_url, "name": self.model, "key_variable": self.key_variable}
        model = self._settings.model.overridden(**{name: field.text().strip() for name, field in fields.items()})
        if not (model.base_url and model.name):
            raise RecorderError(tr("No model is set."), fix=tr("Give the server's base URL and the model's name."))
        self._settings.model = model
        save_settings(self._settings)
        return model
