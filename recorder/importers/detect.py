"""Recognising what a folder, a file or a zip holds, and importing it."""

from pathlib import Path

from recorder.base.progress import Progress
from recorder.importers.report import ImportReport
from recorder.store.merge import merge_workspace
from recorder.store.workspace import Workspace


def import_path(workspace: Workspace, path: Path, progress: Progress | None = None) -> ImportReport:
    """Each attempt arrives whole or not at all, and importing twice changes nothing."""
    merged = merge_workspace(workspace, path.expanduser(), progress)
    others = [f"Their version of a plan differs from yours, and was saved beside it: {p}" for p in merged.other_plans]
    return ImportReport("\n".join([merged.summary(), *others]), merged.problems, merged.attempts)
