import os
import sys
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from recorder.store.workspace import Workspace
from tests.support.display import open_display

# Widgets made inside the test process need no screen; tests marked x11 start programs on a real one.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# In each command that loads numpy, BLAS's idle threads would spin for a tenth of a second.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("x11") and sys.platform != "linux":
        pytest.skip("needs an X server")
    if item.get_closest_marker("adb") and sys.platform != "linux":
        pytest.skip("needs the system's adb")


@pytest.fixture(autouse=True)
def private_user(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's settings, workspace, language or display."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("CRITICGUI_CONFIG", str(home / "config"))
    monkeypatch.setenv("CRITICGUI_WORKSPACE", str(home / "workspace"))
    monkeypatch.setenv("CRITICGUI_LANGUAGE", "en")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Empty, at a path with a space and Chinese; also the workspace of any command that the test runs."""
    root = tmp_path / "工作 区"
    (root / "plans").mkdir(parents=True)
    monkeypatch.setenv("CRITICGUI_WORKSPACE", str(root))
    return Workspace.open(root)


@pytest.fixture
def display(private_user, monkeypatch):
    """A fresh 1280×800 Xvfb with openbox, named in the environment."""
    with open_display(monkeypatch) as opened:
        yield opened


@pytest.fixture
def plug_in(tmp_path_factory, monkeypatch):
    """Connects simulated phones to an adb server of this test's own, which is named in the environment."""
    from tests.support.phone.adbd import adb_server
    from tests.support.phone.simulated import SimulatedPhone

    with ExitStack() as stack:
        variables = stack.enter_context(adb_server(tmp_path_factory.mktemp("adb")))
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

        def connect(**options):
            phone = SimulatedPhone(**options)
            stack.callback(phone.pull_cable)
            return phone.plug_in(variables["ADBUTILS_ADB_PATH"])

        yield connect


@pytest.fixture
def phone(plug_in):
    simulated = plug_in()
    yield simulated
    assert not simulated.unquoted


@pytest.fixture
def context(qapp, workspace):
    from recorder.base.settings import Settings
    from recorder.gui.page import Context
    from recorder.gui.widgets.theme import apply_theme

    if not qapp.styleSheet():
        apply_theme(qapp, dark=False)
    return Context(workspace, Settings(reviewer="r1"))


@pytest.fixture
def practice(display):
    """The practice window on the display, with its true state."""
    from recorder.practice.remote import practice_window

    with practice_window() as window:
        assert window.wait_for(lambda state: state.active).active
        yield window


@pytest.fixture
def write_settings():
    from recorder.base.settings import Settings, save_settings

    return lambda **groups: save_settings(Settings(**groups))
