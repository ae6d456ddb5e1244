"""The pages, in the order of the work. A page's module is imported when it is first shown."""

from typing import NamedTuple

from PySide6.QtCore import QT_TRANSLATE_NOOP


class PageEntry(NamedTuple):
    id: str
    title: object
    icon: str
    class_name: str
    """A ``Page`` in ``recorder.gui.<id>.page``."""


PAGES = (
    PageEntry("plan", QT_TRANSLATE_NOOP("MainWindow", "Plan"), "file-tree", "PlanPage"),
    PageEntry("record", QT_TRANSLATE_NOOP("MainWindow", "Record"), "record-circle-outline", "RecordPage"),
    PageEntry("review", QT_TRANSLATE_NOOP("MainWindow", "Review"), "check-decagram-outline", "ReviewPage"),
    PageEntry("dataset", QT_TRANSLATE_NOOP("MainWindow", "Dataset"), "database-outline", "DatasetPage"),
    PageEntry("critic", QT_TRANSLATE_NOOP("MainWindow", "Critic"), "scale-balance", "CriticPage"),
)
