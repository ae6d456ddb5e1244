"""Commands as data. Each page has one table, which feeds its menu, its buttons and the shortcut sheet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from recorder.base.settings import Settings
from recorder.gui.language import tr
from recorder.gui.widgets.theme import icon


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""


class Commands:
    """The keys work while ``owner`` is visible and its window is active."""

    def __init__(self, owner: QWidget, table: Iterable[Command]) -> None:
        self._actions = {command.id: _action(owner, command) for command in table}

    def __getitem__(self, command_id: str) -> QAction:
        return self._actions[command_id]

    def actions(self, *command_ids: str) -> list[QAction]:
        """Those that are named, or else all."""
        return [self[command_id] for command_id in command_ids or self._actions]

    def include(self, other: "Commands") -> None:
        """List a child widget's commands with these."""
        self._actions |= other._actions

    def button(self, command_id: str, *, primary: bool = False, icon_only: bool = False) -> QPushButton:
        """A button that does what the command does, and is enabled when it is."""
        action = self[command_id]
        button = QPushButton()
        button.setProperty("primary", primary)
        button.clicked.connect(action.trigger)

        def follow() -> None:
            button.setText("" if icon_only else action.text())
            button.setAccessibleName(action.text())
            button.setToolTip(action.toolTip())
            button.setEnabled(action.isEnabled())

        if not primary:
            button.setIcon(action.icon())
        action.changed.connect(follow)
        follow()
        return button


def keys_of(action: QAction) -> str:
    return ", ".join(keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in action.shortcuts())


def _action(owner: QWidget, command: Command) -> QAction:
    action = QAction(command.text, owner)
    action.setObjectName(command.id)
    action.setShortcuts([QKeySequence(keys) for keys in command.keys])
    action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
    action.setToolTip(f"{command.text}  ({keys_of(action)})" if command.keys else command.text)
    if command.icon:
        action.setIcon(icon(command.icon))
    action.triggered.connect(lambda: command.run())  # noqa: PLW0108  (drops Qt's "checked" argument)
    owner.addAction(action)
    return action


class ShortcutSheet(QDialog):
    """The keys of the page in front, and those of the step loop."""

    def __init__(self, parent: QWidget, groups: dict[str, list[QAction]], settings: Settings) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        self.resize(640, min(parent.height(), 640))
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName(self.windowTitle())
        for title, actions in groups.items():
            if rows := [(keys_of(action), action.text()) for action in actions if action.shortcuts()]:
                self._add(title, rows)
        waiting = (tr("Start this step"), tr("End the run"), tr("Go back to retake the last step"))
        taking = (tr("Save, and start the next step"), tr("Save, and wait"), tr("Set this try aside"))
        names = [key.upper() for _, key in settings.keys]
        further = {
            "replay": tr("Replay the earlier steps"),
            "ghost": tr("Lay the expected screen over the live one"),
            "describe": tr("Describe the last mistake, or confirm typed text"),
            "recovery": tr("Prepare a recovery from the last mistake"),
        }
        also = [(key.upper(), further[name]) for name, key in settings.keys_while_waiting().items()]
        mistake, variant = tr("Prepare a mistake; again for the next kind"), tr("Save this try as a variant")
        self._add(tr("In a run, while waiting"), [*zip(names, (*waiting, mistake), strict=True), *also])
        self._add(tr("In a run, while recording"), list(zip(names, (*taking, variant), strict=True)))
        self.tree.expandAll()
        self.tree.resizeColumnToContents(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tree)
        layout.addWidget(buttons)

    def _add(self, title: str, rows: list[tuple[str, str]]) -> None:
        group, bold = QTreeWidgetItem(self.tree, [title]), self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        group.setFirstColumnSpanned(True)
        for keys, text in rows:
            QTreeWidgetItem(group, [keys + "   ", text])
