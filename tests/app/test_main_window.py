import pytest
from PySide6.QtWidgets import QTreeWidget

from recorder.base.settings import load_settings, settings_path
from recorder.gui.jobs import stop_jobs
from recorder.gui.main_window import MainWindow
from recorder.gui.pages import PAGES
from recorder.gui.settings_dialog import SettingsDialog
from recorder.gui.shortcut_sheet import ShortcutSheet


@pytest.fixture
def window(qtbot, context):
    made = MainWindow(context)
    qtbot.addWidget(made)
    made.show()
    yield made
    stop_jobs()


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.id)
def test_every_page_opens_and_its_keys_are_on_the_sheet_and_clash_with_none(window, entry):
    page = window.show_page(entry.id)
    window.commands["shortcuts"].trigger()
    listed = window.findChild(ShortcutSheet).findChild(QTreeWidget).topLevelItem(0).childCount()
    assert listed == sum(bool(action.shortcuts()) for action in page.commands.actions())
    own = {keys.toString() for action in window.actions() for keys in action.shortcuts()}
    assert not own & {keys.toString() for action in page.commands.actions() for keys in action.shortcuts()}


def test_keys_are_rebound_in_the_settings_dialog_and_a_clash_is_refused(window, context):
    window.commands["settings"].trigger()
    dialog = window.findChild(SettingsDialog)
    dialog.editors["keys.next"].setCurrentText("F8")
    dialog.editors["capture.fps"].setValue(15)
    dialog.accept()
    assert "must differ" in dialog.problem.text()
    assert not settings_path().exists()
    dialog.editors["keys.next"].setCurrentText("PAUSE")
    dialog.accept()
    assert (context.settings.keys.next, context.settings.capture.fps) == ("pause", 15)
    assert load_settings() == context.settings
