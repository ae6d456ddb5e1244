import pytest

from tests.support.display import open_display


@pytest.fixture
def display(private_user, monkeypatch):
    """Tall enough for Writer's Format menu above the prompter."""
    with open_display(monkeypatch, (1280, 900)) as opened:
        yield opened
