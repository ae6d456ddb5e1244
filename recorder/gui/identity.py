"""Asking, once, who is at the keyboard."""

from PySide6.QtWidgets import QInputDialog, QWidget

from recorder.base.settings import Settings, save_settings
from recorder.gui.language import tr


def ask_reviewer(parent: QWidget, settings: Settings, *, change: bool = False) -> str | None:
    """The user's reviewer id, asked for and saved if there is none yet; None if they decline."""
    if settings.reviewer and not change:
        return settings.reviewer
    question = tr("Choose a short id to sign plans and reviews with.\nIt is exported, so avoid your full name.")
    answer, accepted = QInputDialog.getText(parent, tr("Reviewer id"), question, text=settings.reviewer)
    if not accepted or not answer.strip():
        return None
    settings.reviewer = answer.strip()
    save_settings(settings)
    return settings.reviewer
