"""The main window: its menus, and the navigation between pages."""

import importlib
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt, QUrl
from PySide6.QtGui import QActionGroup, QCloseEvent, QDesktopServices
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QStackedWidget, QToolBar

from recorder.base.messages import Message
from recorder.base.progress import Progress
from recorder.gui.language import tr, tr_message
from recorder.gui.page import Context, Page
from recorder.gui.widgets.commands import Command, Commands, ShortcutSheet
from recorder.gui.widgets.jobs import Job, run_job, stop_jobs
from recorder.gui.widgets.reviewer_id import ReviewerButton
from recorder.gui.widgets.text import ElidedText
from recorder.gui.window.workspace_menu import WorkspaceMenu
from recorder.store.team import settings_in
from recorder.store.workspace import Workspace

_MESSAGE_MS, _MESSAGE_MS_PER_BYTE, _LONGEST_MESSAGE_MS = 2000, 60, 12000


class PageEntry(NamedTuple):
    id: str
    """For ``plan``, the page is ``PlanPage`` in ``recorder.gui.plan.page``, which the start does not wait for."""
    title: Message
    icon: str


PAGES = (
    PageEntry("plan", Message("Plan"), "file-tree"),
    PageEntry("record", Message("Record"), "record-circle-outline"),
    PageEntry("review", Message("Review"), "check-decagram-outline"),
    PageEntry("dataset", Message("Dataset"), "database-outline"),
    PageEntry("critic", Message("Critic"), "scale-balance"),
)


class MainWindow(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.next_workspace: Workspace | None = None
        """The one to open once this window has closed."""
        self.workspaces = WorkspaceMenu(self, context)
        self.workspaces.chosen.connect(self._leave_for)
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.setCentralWidget(self._stack)
        self.setWindowTitle(f"{context.workspace.root.name} – CriticGUI")
        self._titles = {entry.id: tr_message(entry.title) for entry in PAGES}
        switches = [
            Command(entry.id, self._titles[entry.id], partial(self.show_page, entry.id), (f"Ctrl+{n}",), entry.icon)
            for n, entry in enumerate(PAGES, 1)
        ]
        self._navigation = Commands(self, switches)
        self.commands = Commands(self, self._table())
        self._build_bars()
        context.record_requested.connect(lambda path: self.show_page("record").show_plan(path))
        context.plan_requested.connect(self._show_plan)
        context.review_requested.connect(lambda attempt_id: self.show_page("review").show_attempt(attempt_id))
        context.notified.connect(self._notify)
        geometry = context.memory.value("window/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 920)) * 0.94)

    @property
    def page(self) -> Page | None:
        current = self._stack.currentWidget()
        return current if isinstance(current, Page) else None

    def show_page(self, page_id: str) -> Any:
        settings_in(self.context.workspace, self.context.settings)  # A colleague may have changed a rule.
        if page_id not in self._pages:
            page_class = getattr(_import_page(page_id), f"{page_id.title()}Page")
            self._pages[page_id] = page_class(self.context)
            for splitter in self._pages[page_id].findChildren(QSplitter):
                self._remember_sizes(splitter, f"{page_id}/{splitter.objectName()}")
        page = self._pages[page_id]
        self._navigation[page_id].setChecked(True)
        if page is not self.page:
            if self.page:
                self.statusBar().clearMessage()  # It was about the page that goes.
                self.page.leave()
            self._stack.addWidget(page)
            self._stack.setCurrentWidget(page)
            self._fill_page_menu(self._titles[page_id], page)
            self.context.memory.setValue("window/page", page_id)
            page.enter()
        return page

    def show_last_page(self) -> None:
        last = self.context.memory.value("window/page")
        self.show_page(last if isinstance(last, str) and last in self._titles else "record")

    def import_pages(self) -> Job:
        """Off the GUI thread, so that a page's first opening has only its widgets to make."""

        def work(progress: Progress) -> None:
            for done, entry in enumerate(PAGES):
                progress.update(done, len(PAGES))
                _import_page(entry.id)

        return run_job(self, work, lambda _: None, lambda _: None)  # A page that cannot load says so when it is opened.

    def _notify(self, message: str) -> None:
        """For as long as it takes to read. By bytes, since a Chinese character says as much as three letters."""
        reading = _MESSAGE_MS + _MESSAGE_MS_PER_BYTE * len(message.encode(errors="replace"))
        self.statusBar().showMessage(message, min(reading, _LONGEST_MESSAGE_MS))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.page:
            self.page.leave()
        for page in self._pages.values():
            page.shut_down()
        stop_jobs()
        self.context.memory.setValue("window/geometry", self.saveGeometry())
        self.context.memory.sync()
        self.context.closed.emit()

    def _table(self) -> list[Command]:
        return [
            Command("open", tr("Open a workspace…"), self.workspaces.browse, ("Ctrl+Shift+O",), "folder-open-outline"),
            Command("folder", tr("Show the workspace's folder"), self._show_folder, icon="folder-outline"),
            Command("check", tr("Check the workspace…"), self._check_workspace, icon="folder-sync-outline"),
            Command("settings", tr("Settings…"), self._show_settings, ("Ctrl+,",), "cog-outline"),
            Command("team", tr("Team rules…"), self._show_team_rules, icon="account-group-outline"),
            Command("quit", tr("Quit"), self.close, ("Ctrl+Q",)),
            Command("shortcuts", tr("Keyboard shortcuts"), self._show_shortcuts, ("F1",), "keyboard-outline"),
            Command("doctor", tr("Check this computer…"), self.check_computer, icon="stethoscope"),
        ]

    def _build_bars(self) -> None:
        bar, group = QToolBar(tr("Pages"), movable=False), QActionGroup(self)
        bar.setObjectName("navigation")
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for action in self._navigation.actions():
            action.setCheckable(True)
            bar.addAction(group.addAction(action))
        root, home = self.context.workspace.root, Path.home()
        where = ElidedText(str("~" / root.relative_to(home) if root.is_relative_to(home) else root), tone="muted")
        where.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        where.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        where.setAccessibleName(tr("Workspace"))
        bar.addWidget(where)
        self.reviewer = ReviewerButton(self.context.settings)
        self.reviewer.switched.connect(self._reenter_page)
        bar.addWidget(self.reviewer)
        self.addToolBar(bar)
        file = self.menuBar().addMenu(tr("&File"))
        file.addAction(self.commands["open"])
        file.addMenu(self.workspaces)
        file.addActions(self.commands.actions("folder", "check"))
        file.addSeparator()
        file.addActions(self.commands.actions("settings", "team", "quit"))
        self._page_menu = self.menuBar().addMenu("")
        self.menuBar().addMenu(tr("&Help")).addActions(self.commands.actions("shortcuts", "doctor"))
        self.statusBar()

    def _fill_page_menu(self, title: str, page: Page) -> None:
        menu = self._page_menu
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        menu.setTitle(title)
        for name, actions in page.submenus().items():
            menu.addMenu(name).addActions(actions)
        menu.addSeparator()
        menu.addActions(page.ungrouped_actions())

    def _remember_sizes(self, splitter: QSplitter, key: str) -> None:
        memory = self.context.memory
        if isinstance(state := memory.value(key), QByteArray):
            splitter.restoreState(state)
        splitter.splitterMoved.connect(lambda: memory.setValue(key, splitter.saveState()))

    def _leave_for(self, workspace: Workspace) -> None:
        self.next_workspace = workspace
        self.close()

    def _show_plan(self, path: Path) -> None:
        page = self.show_page("plan")
        if path.is_file():
            page.show_plan(path)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.context.workspace.root))

    def _check_workspace(self) -> None:
        from recorder.gui.window.check_dialog import CheckDialog

        dialog = CheckDialog(self, self.context.workspace)
        dialog.finished.connect(self._reenter_page)
        dialog.open()

    def _show_settings(self) -> None:
        from recorder.gui.window.settings_dialog import SettingsDialog

        dialog = SettingsDialog(self, self.context)
        dialog.accepted.connect(self._reenter_page)
        dialog.open()

    def _show_team_rules(self) -> None:
        from recorder.gui.window.team_dialog import TeamDialog

        dialog = TeamDialog(self, self.context)
        dialog.accepted.connect(self._reenter_page)
        dialog.open()

    def _reenter_page(self) -> None:
        settings_in(self.context.workspace, self.context.settings)
        self.reviewer.follow_settings()
        if self.page:
            self.page.leave()
            self.page.enter()

    def _show_shortcuts(self) -> None:
        title, groups = self._page_menu.title(), {}
        if page := self.page:
            groups[title] = page.ungrouped_actions()
            groups |= {f"{title} › {name}": actions for name, actions in page.submenus().items()}
        groups[tr("Everywhere")] = [*self._navigation.actions(), *self.commands.actions()]
        ShortcutSheet(self, groups, self.context.settings).open()

    def offer_check(self) -> None:
        """On first start. A link, not a dialog: it should not stand between the user and the app."""
        offer = self.commands.button("doctor")
        offer.setText(tr("First time here? Check that this computer records faithfully"))
        offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # A stray Space must not start it; the Help menu has it too.
        offer.clicked.connect(offer.deleteLater)
        self.statusBar().addPermanentWidget(offer)

    def check_computer(self) -> None:
        from recorder.gui.window.doctor_dialog import DoctorDialog

        DoctorDialog(self, self.context).open()


def _import_page(page_id: str) -> ModuleType:
    return importlib.import_module(f"recorder.gui.{page_id}.page")
