import importlib
import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QInputDialog,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QSlider,
    QSplitter,
    QTabBar,
    QTextEdit,
    QTreeWidget,
    QWidget,
)

from recorder.actions.model import Action
from recorder.base.geometry import Box
from recorder.base.settings import load_settings, settings_path
from recorder.gui.page import Context
from recorder.gui.review.viewer.canvas import Canvas
from recorder.gui.widgets import target_picker
from recorder.gui.widgets.box_canvas import BoxCanvas
from recorder.gui.widgets.commands import ShortcutSheet, keys_of
from recorder.gui.widgets.jobs import stop_jobs
from recorder.gui.window.main_window import PAGES, MainWindow
from recorder.gui.window.settings_dialog import SettingsDialog
from recorder.plan.files import save_plan
from tests.gui.screens import every_screen, idle, open_dialogs
from tests.support.attempts import add_attempt, make_plan
from tests.support.exports import pairs, write_export


@pytest.fixture
def window(qtbot, context):
    made = MainWindow(context)
    qtbot.addWidget(made)
    made.show()
    yield made
    stop_jobs()


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.id)
def test_every_page_opens_and_its_keys_are_on_the_sheet_and_clash_with_none(window, entry):
    page = window.show_page(entry.id)
    window.commands["shortcuts"].trigger()
    tree = window.findChild(ShortcutSheet).findChild(QTreeWidget)
    groups = tree.findItems(str(entry.title), Qt.MatchFlag.MatchStartsWith)
    listed = [[group.child(row).text(0).strip() for row in range(group.childCount())] for group in groups]
    assert all(0 < len(keys) == len(set(keys)) for keys in listed)
    assert {key for keys in listed for key in keys} == {keys_of(action) for action in page.commands.actions()} - {""}
    own = {keys.toString() for action in window.actions() for keys in action.shortcuts()}
    assert not own & {keys.toString() for action in page.commands.actions() for keys in action.shortcuts()}


def test_keys_are_rebound_in_the_settings_dialog_and_a_clash_is_refused(window, context):
    window.commands["settings"].trigger()
    dialog = window.findChild(SettingsDialog)
    dialog.editors["keys.next"].setCurrentText("F8")
    dialog.editors["capture.fps"].setValue(15)
    dialog.editors["language"].setCurrentText("简体中文")
    dialog.accept()
    assert "must differ" in dialog.problem.text()
    assert not settings_path().exists()
    dialog.editors["keys.next"].setCurrentText("PAUSE")
    dialog.accept()
    assert (context.settings.keys.next, context.settings.capture.fps) == ("pause", 15)
    assert context.settings.language == "zh-CN"
    assert load_settings() == context.settings


def test_the_reviewer_is_in_view_and_a_click_hands_the_desk_to_another(window, monkeypatch, wait):
    page = window.show_page("review")
    assert window.reviewer.text() == "r1"
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("R&D", True))
    window.reviewer.click()
    assert (window.reviewer.text(), load_settings().reviewer) == ("R&&D", "R&D")
    wait(lambda: page.session.reviewer == "r&d")


def test_the_area_chosen_in_the_settings_is_the_record_page_s_once_saved(window, monkeypatch):
    monitors = [SimpleNamespace(box=Box(left, 0, 800, 600)) for left in (0, 800)]
    monkeypatch.setattr(target_picker, "has_display", lambda: True)
    monkeypatch.setattr(target_picker, "open_desktop", lambda: SimpleNamespace(monitors=lambda: monitors))
    page = window.show_page("record")
    for close, monitor in ((SettingsDialog.reject, 0), (SettingsDialog.accept, 1)):
        window.commands["settings"].trigger()
        (dialog,) = open_dialogs(window)
        dialog.area.activated.emit(1)
        close(dialog)
        page.enter()
        assert page.targets.target.monitor == monitor


def test_a_page_s_menu_is_short_and_holds_every_command(window):
    for entry in PAGES:
        page, menu = window.show_page(entry.id), window.menuBar().actions()[1].menu()
        inner = [each for action in menu.actions() if action.menu() for each in action.menu().actions()]
        assert len(menu.actions()) <= 16
        assert set(page.commands.actions()) <= {*menu.actions(), *inner}


def test_the_layout_is_as_it_was_left(qtbot, window, context, workspace, wait):
    add_attempt(workspace)
    window.resize(780, 590)
    page = window.show_page("review")
    wait(idle)
    columns = page.findChild(QSplitter, "columns")
    columns.moveSplitter(0, 1)
    size = window.size()
    window.close()
    again = MainWindow(context)
    qtbot.addWidget(again)
    again.show()
    again.show_last_page()
    assert type(again.page) is type(page)
    assert again.page.findChild(QSplitter, "columns").sizes()[0] == 0
    assert again.height() == size.height()
    again.close()


def test_another_workspace_is_opened_but_a_plain_folder_is_asked_about(qtbot, window, context, tmp_path):
    window.workspaces.open_folder(tmp_path / "other")
    (question,) = open_dialogs(window)
    assert not (tmp_path / "other").exists()
    next(each for each in question.buttons() if each.text() == "Start a workspace").click()
    assert window.next_workspace.plans.is_dir()
    assert not window.isVisible()
    other = MainWindow(Context(window.next_workspace, context.settings))
    qtbot.addWidget(other)
    other.workspaces.actions()[0].trigger()
    assert other.next_workspace.root == context.workspace.root


def test_everything_that_can_be_operated_has_a_name(window, workspace, wait):
    save_plan(make_plan(), workspace.plans / "plan.yaml")
    typed = Action(action_type="write", keys="caogao ", text_source="unconfirmed")
    add_attempt(workspace, label="success")
    add_attempt(workspace, kind="wrong-text", actions=[typed])
    write_export(workspace.root / "exports" / "dataset-1", pairs())
    unnamed = {f"{name}: {each}" for name, shown in every_screen(window, wait) for each in _unnamed_in(shown)}
    assert not unnamed
    names = [splitter.objectName() for splitter in window.findChildren(QSplitter)]
    assert all(names), "their sizes are remembered by name"


def _unnamed_in(screen):
    kinds = QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QProgressBar
    kinds += QPlainTextEdit, QTextEdit, BoxCanvas, Canvas
    for widget in screen.findChildren(QWidget):
        if isinstance(widget, kinds) and not _is_part_of_qt(widget, kinds) and widget.window() is screen:
            # A combo box gives its value for want of a name, so it must have one of its own.
            spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            if not (widget.accessibleName() if isinstance(widget, QComboBox) else spoken):
                yield f"{type(widget).__name__} in {type(widget.parent()).__name__}"


def _is_part_of_qt(widget, kinds):
    return isinstance(widget.parent(), (*kinds, QTabBar)) or widget.objectName().startswith("qt_")


def test_a_status_message_goes_with_its_page(window, context):
    window.show_page("dataset")
    context.notified.emit("Saved.")
    window.show_page("dataset")
    assert window.statusBar().currentMessage() == "Saved."
    window.show_page("critic")
    assert window.statusBar().currentMessage() == ""


def test_the_pages_are_imported_ahead_and_off_the_gui_thread(window, monkeypatch):
    threads, real = {}, importlib.import_module

    def import_module(name, package=None):
        threads[name] = threading.current_thread()
        return real(name, package)

    monkeypatch.setattr(importlib, "import_module", import_module)
    window.import_pages().wait(60)
    assert threading.main_thread() not in [threads[f"recorder.gui.{entry.id}.page"] for entry in PAGES]
