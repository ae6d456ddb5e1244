"""What the practice window says about itself."""

from recorder.base.geometry import Box
from recorder.base.records import Model


class PracticeState(Model):
    active: bool
    """It has the keyboard."""
    places: dict[str, Box]
    """Its visible controls by name, in desktop units. ``window`` is all of it."""
    menu: str
    dialog: bool
    text_box_focused: bool
    typed: str
    watermark: str
    selection: str
    document: str
    stamped: bool
    last_press: tuple[int, int] | None
