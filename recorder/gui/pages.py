"""The pages, in the order of the work. A page's module is imported when it is first shown."""

from collections.abc import Callable
from typing import NamedTuple

from recorder.gui.language import tr


class PageEntry(NamedTuple):
    id: str
    title: Callable[[], str]
    icon: str
    class_name: str
    """A ``Page`` in ``recorder.gui.<id>.page``."""


PAGES = (
    PageEntry("plan", lambda: tr("Plan"), "file-tree", "PlanPage"),
    PageEntry("record", lambda: tr("Record"), "record-circle-outline", "RecordPage"),
    PageEntry("review", lambda: tr("Review"), "check-decagram-outline", "ReviewPage"),
    PageEntry("dataset", lambda: tr("Dataset"), "database-outline", "DatasetPage"),
    PageEntry("critic", lambda: tr("Critic"), "scale-balance", "CriticPage"),
)
