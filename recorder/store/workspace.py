"""A workspace: a folder that holds plans/ and recordings/."""

import contextlib
import os
import shutil
from pathlib import Path

import platformdirs

from recorder.base.bundled import bundled
from recorder.base.errors import RecorderError
from recorder.base.files import rename, safe_name, sync_tree, write_atomic
from recorder.store.attempt import Attempt
from recorder.store.catalogue import Catalogue
from recorder.store.logs import append_entry, read_entries
from recorder.store.notes import TaskNote
from recorder.store.stored import NOTES, RECORD_FILE, StoredAttempt

WORKSPACE_VARIABLE = "CRITICGUI_WORKSPACE"


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.plans = self.root / "plans"
        self.recordings = self.root / "recordings"

    @classmethod
    def open(cls, root: Path | None = None) -> "Workspace":
        """The named workspace, else the variable's, the current folder, or the user's own; made on first use."""
        workspace = cls(root or _default_root())
        if workspace.root.is_file():
            raise RecorderError("A workspace is a folder, and this is a file.", where=root, fix="Name a folder.")
        if not workspace.plans.exists():
            workspace.plans.mkdir(parents=True, exist_ok=True)
            workspace._add_example_plans()
        workspace.recordings.mkdir(exist_ok=True)
        return workspace

    def _add_example_plans(self) -> None:
        examples = bundled("plans")
        for source in examples.rglob("*"):
            if source.is_file():
                target = self.plans / source.relative_to(examples)
                target.parent.mkdir(exist_ok=True)
                shutil.copyfile(source, target)  # Not the permissions: an installed package may be read-only.

    def task_folder(self, task_id: str) -> Path:
        return self.recordings / safe_name(task_id)

    def attempt_folders(self, task_id: str | None = None) -> list[Path]:
        tasks = [self.task_folder(task_id)] if task_id is not None else _subfolders(self.recordings)
        return [folder for task in tasks for folder in _subfolders(task) if folder.name != NOTES]

    def catalogue(self, task_id: str | None = None) -> Catalogue:
        attempts, problems = [], []
        for folder in self.attempt_folders(task_id):
            try:
                attempts.append(StoredAttempt.load(folder))
            except RecorderError as problem:
                problems.append(problem)
        return Catalogue(attempts, problems)

    def attempt(self, attempt_id: str) -> StoredAttempt:
        if Path(attempt_id).name == attempt_id:
            for task in _subfolders(self.recordings):
                if (task / attempt_id / RECORD_FILE).exists():
                    return StoredAttempt.load(task / attempt_id)
        what = f"There is no attempt {attempt_id!r}."
        raise RecorderError(what, where=self.root, fix="`criticgui list` shows the ids.")

    def staging_folder(self, name: str) -> Path:
        """A hidden place, on the same disk, in which to put an attempt together."""
        folder = self.recordings / ".staging" / name
        folder.mkdir(parents=True)
        return folder

    def publish(self, folder: Path, record: Attempt) -> StoredAttempt:
        """Turn a folder of evidence into an attempt, in one atomic step."""
        sync_tree(folder)
        write_atomic(folder / RECORD_FILE, record.model_dump_json(indent=1, exclude_none=True))
        target = self.task_folder(record.task.task_id) / record.id
        target.parent.mkdir(exist_ok=True)
        rename(folder, target)
        return StoredAttempt.load(target)

    def task_notes(self, task_id: str) -> list[TaskNote]:
        return read_entries(TaskNote, self.task_folder(task_id) / NOTES, [])

    def add_task_note(self, task_id: str, note: TaskNote) -> None:
        append_entry(self.task_folder(task_id) / NOTES, note)


def _default_root() -> Path:
    if named := os.environ.get(WORKSPACE_VARIABLE):
        return Path(named)
    here = Path.cwd()
    if (here / "plans").is_dir() and (here / "recordings").is_dir():
        return here
    return platformdirs.user_documents_path() / "CriticGUI"


def _subfolders(folder: Path) -> list[Path]:
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        return sorted(Path(entry.path) for entry in entries if entry.is_dir() and not entry.name.startswith("."))
    return []
