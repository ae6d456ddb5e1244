"""A review, as stored."""

from typing import Literal

from recorder.store.notes import Entry

Label = Literal["success", "failure"]


class Review(Entry):
    label: Label | Literal["unusable"]
    reason: str
    by: Literal["person", "script", "model"] = "person"
