import pytest

from recorder.base.settings import CaptureSettings, ModelSettings
from tests.support.agents import AgentCommand, Aim


@pytest.fixture(autouse=True)
def no_real_key(private_user, write_settings):
    write_settings(model=ModelSettings(key_variable="MOCK_KEY", retries=0), capture=CaptureSettings(fps=10))


@pytest.fixture
def aim(practice):
    return Aim(practice)


@pytest.fixture
def agent(display, workspace, aim):
    """Starts `criticgui agent …` on the practice window, with no prompter."""
    return lambda model, *arguments: AgentCommand(display, *arguments, *model.options, *aim.options, "--no-gui")
