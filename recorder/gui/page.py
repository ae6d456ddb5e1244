"""The base class of the main window's pages, and the context that they share."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from recorder.base.app_files import config_folder
from recorder.base.settings import Settings
from recorder.gui.widgets.commands import Commands
from recorder.store.drafts import Drafts, Reveal
from recorder.store.notes import note_author
from recorder.store.verdict import reviewer_key
from recorder.store.workspace import Workspace


class Context(QObject):
    """Pages never import each other; they ask for each other through these signals."""

    record_requested = Signal(Path)
    """Show this plan file on the Record page."""
    plan_requested = Signal(Path)
    review_requested = Signal(str)
    """Show this attempt (or, for an empty id, the queue) on the Review page."""
    notified = Signal(str)
    """A passing message for the status bar."""
    closed = Signal()
    """The main window has closed. That it is hidden, as during a run, does not end the app."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        super().__init__()
        self.workspace = workspace
        self.settings = settings
        self.memory = QSettings(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)
        """Layout and last choices: nothing that matters if lost."""
        self._drafts: dict[str, Drafts] = {}

    def expose(self, attempt_ids: Collection[str], *shown: Reveal) -> None:
        """Call it before showing what gives these attempts away: the user's reviews of them are then not blind."""
        reviewer = reviewer_key(note_author(self.settings))
        if reviewer not in self._drafts:
            self._drafts[reviewer] = Drafts(self.workspace, reviewer)
        with contextlib.suppress(OSError):  # Where nothing can be written, no review can be either.
            for what in shown:
                self._drafts[reviewer].reveal(what, attempt_ids)


class Page(QWidget):
    """Made when first shown, so that the window opens quickly."""

    commands: Commands

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context

    def submenus(self) -> dict[str, list[QAction]]:
        """By title. The commands that are in none stand in the page's menu itself."""
        return {}

    def ungrouped_actions(self) -> list[QAction]:
        grouped = {action for actions in self.submenus().values() for action in actions}
        return [action for action in self.commands.actions() if action not in grouped]

    def enter(self) -> None:
        """The page came to the front. Files may have changed since it last looked."""

    def leave(self) -> None:
        """Another page comes to the front, or the window closes: save what is pending."""

    def shut_down(self) -> None:
        """The window closes: stop threads and processes."""
