"""A stored attempt: its record, with the notes and reviews that were added beside it."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recorder.actions.code import to_code
from recorder.actions.model import Action
from recorder.base.errors import RecorderError
from recorder.base.events import Event, EventLine, UnknownEvent
from recorder.base.records import read_lines, read_record
from recorder.media.still_record import Still
from recorder.plan.model import Instructions
from recorder.store.attempt import Attempt, Flag, InstructionWritten, Variant
from recorder.store.checksums import missing
from recorder.store.copies import DoubtError, is_in_transit, is_log_file
from recorder.store.notes import AttemptNote, E, Entry, FrozenPlace, append_entry, in_order, list_folder, read_log
from recorder.store.reviews import Review

if TYPE_CHECKING:
    from recorder.media.images import Pixels

RECORD_FILE = "attempt.json"
NOTES, REVIEWS = "notes", "reviews"
LATE_CHANGE = Flag(code="late-change", message="The screen changed after the after-still, which may lack the result.")
_LOG_NAME = re.compile(rf"(?<![a-z0-9])({NOTES}|{REVIEWS})(?![a-z0-9])", re.IGNORECASE)
_DEPTH_LIMIT = 8


@lru_cache(1000)
def log_named(name: str) -> str | None:
    """Which log a folder of this name holds: sync tools make ``notes (1)`` or ``Copy of reviews`` of them."""
    found = _LOG_NAME.search(name)
    return found[1].lower() if found else None


def is_log_folder(entry: os.DirEntry[str], log: str | None = None) -> bool:
    """Of that log, or of either. A file in the place of one counts, so that it is reported."""
    named = log_named(entry.name)
    if named is None or log not in (None, named):
        return False
    if entry.name == named or not entry.is_dir():
        return entry.name == named or (is_in_transit(entry.name) and not is_log_file(entry.name))
    with contextlib.suppress(OSError):  # Reading it will say what is wrong.
        return not Path(entry, RECORD_FILE).exists() and not any(Path(entry).glob(f"*/{RECORD_FILE}"))
    return True


def read_logs(model: type[E], owners: Iterable[Path], log: str, problems: list[RecorderError]) -> list[E]:
    """Every author's notes or reviews in the folders of one attempt or task, under whatever name, oldest first."""
    return in_order(entry for path in _log_files(owners, log, problems) for entry in read_log(model, path, problems))


def _log_files(owners: Iterable[Path], log: str, problems: list[RecorderError]) -> list[Path]:
    files, pending = [], [(it, 0) for owner in owners for it in list_folder(owner, problems) if is_log_folder(it, log)]
    for folder, depth in pending:
        if is_in_transit(folder.name) and not folder.is_dir():
            files.append(Path(folder))
            continue
        for entry in list_folder(Path(folder), problems):
            if is_log_file(entry.name):
                files.append(Path(entry))
            elif is_log_folder(entry, log) and depth < _DEPTH_LIMIT:  # Pasted into itself.
                pending.append((entry, depth + 1))
            elif entry.is_dir() and any(Path(entry).rglob("*.jsonl")):
                fix = "Move it back to where it was."
                problems.append(DoubtError("This folder does not belong here.", where=entry.path, fix=fix))
    return files


def read_attempt_record(folder: Path) -> Attempt:
    try:
        return read_record(Attempt, folder / RECORD_FILE)
    except RecorderError:
        if os.path.exists(folder / RECORD_FILE) or not os.access(folder, os.R_OK | os.X_OK):  # noqa: PTH110  (it never raises)
            raise
        raise missing(folder / RECORD_FILE) from None


@dataclass(frozen=True)
class StoredAttempt:
    record: Attempt
    folder: Path
    """Where new notes and reviews go."""
    notes: tuple[AttemptNote, ...] = ()
    reviews: tuple[Review, ...] = ()
    problems: tuple[RecorderError, ...] = ()
    """Lines of its notes and reviews that could not be read, and copies that are in doubt."""
    copies: tuple[Path, ...] = ()
    """Further folders that claim its id."""
    shared: Path | None = None
    """For a re-pairing: where its evidence was found."""

    @classmethod
    def load(cls, folder: Path, copies: Iterable[Path] = (), shared: Path | None = None) -> "StoredAttempt":
        """Only of the folders given. ``Workspace.attempt`` finds them all."""
        record = read_attempt_record(folder)
        doubts = {copy: doubt_about(copy, record) for copy in copies if copy.exists()}
        problems = [doubt for doubt in doubts.values() if doubt]
        folders = [folder, *(copy for copy, doubt in doubts.items() if not doubt)]
        notes = read_logs(AttemptNote, folders, NOTES, problems)
        reviews = read_logs(Review, folders, REVIEWS, problems)
        record = _flagged(_placed(record, notes), notes)
        return cls(record, folder, tuple(notes), tuple(reviews), tuple(problems), tuple(doubts), shared)

    def reload(self) -> "StoredAttempt":
        return self.load(self.folder, self.copies, self.shared)

    def add_note(self, note: AttemptNote) -> "StoredAttempt":
        return self._append(NOTES, note)

    def add_review(self, review: Review) -> "StoredAttempt":
        return self._append(REVIEWS, review)

    def _append(self, log: str, entry: Entry) -> "StoredAttempt":
        if not self.folder.is_dir():  # Appending would make the folder again, as an attempt with no record.
            raise RecorderError("The attempt is no longer in the workspace.", where=self.id)
        append_entry(self.folder / log, entry)
        return self.reload()

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def complete(self) -> bool:
        return self.record.status == "complete"

    @property
    def set_aside(self) -> bool:
        return bool(self.latest("set_aside"))

    @property
    def in_use(self) -> bool:
        return self.complete and not self.set_aside

    @property
    def variant(self) -> Variant | None:
        noted: Variant | None = self.latest("variant")
        return noted or self.record.variant

    @property
    def actions(self) -> tuple[Action, ...]:
        corrected: tuple[Action, ...] | None = self.latest("actions")
        return self.record.actions if corrected is None else corrected

    @property
    def action_code(self) -> str:
        if self.latest("actions") is None:
            return self.record.action_code
        return to_code(self.actions, self.record.habits)

    @property
    def instructions(self) -> Instructions:
        """The wording it is judged under. ``record.step`` keeps the one it was recorded under."""
        confirmed: Instructions | None = self.latest("instructions")
        return confirmed or self.record.step.instructions

    @property
    def instruction_written(self) -> InstructionWritten | None:
        """Before the action, or after it and so perhaps with the result in view. None if that is not known."""
        record = self.record
        if record.recorded_first or self.instructions.step != record.step.instructions.step:
            return "after"
        if record.instruction_written == "after":
            return "after"
        led = record.instruction_written is None and (record.origin is None or record.origin.instruction_led)
        return "before" if record.instruction_written == "before" or (led and self.instructions.step) else None

    @property
    def frozen_place(self) -> FrozenPlace | None:
        place: FrozenPlace | None = self.latest("frozen_place")
        return place

    @property
    def awaits_freeze(self) -> bool:
        return bool(self.record.recorded_first) and self.frozen_place is None

    @property
    def later_copy(self) -> str | None:
        copy: str | None = self.latest("later_copy")
        return copy

    @property
    def is_whole_take(self) -> bool:
        """It was neither split off nor merged."""
        return not self.record.cut_from or self.latest("later_copy_of") is not None

    @property
    def evidence_folder(self) -> Path:
        source = self.record.evidence_of
        return self.shared or (self.folder.with_name(source) if source else self.folder)

    def path(self, relative: str) -> Path:
        return self.evidence_folder / relative

    def media(self) -> dict[str, Path | None]:
        record = self.record
        files = {
            "before": record.before.file if record.before else None,
            "after": record.after.file if record.after else None,
            "video": record.video,
        }
        return {name: self.path(file) if file else None for name, file in files.items()}

    def pixels(self, still: Still, *, pointer: bool = True) -> "Pixels":
        from recorder.media.stills import read_still  # Late: most commands read no picture, and numpy is slow to load.

        return read_still(self.evidence_folder, still, pointer=pointer)

    def events(self) -> list[Event]:
        """Those of the kinds that we know."""
        if self.record.events is None:
            return []
        lines, problems = read_lines(EventLine, self.path(self.record.events))
        if problems and self.complete:  # The last line of a cut-off take may well be partial.
            raise problems[0]
        return [line.root for line in lines if not isinstance(line.root, UnknownEvent)]

    def latest(self, field: str) -> Any:
        """What the notes last said of it, or None."""
        values = (getattr(note, field) for note in reversed(self.notes))
        return next((value for value in values if value is not None), None)


def _placed(record: Attempt, notes: list[AttemptNote]) -> Attempt:
    """One that was recorded first reads as if it had been recorded at its place in the frozen plan."""
    place = next((note.frozen_place for note in reversed(notes) if note.frozen_place), None)
    if place is None or place.task.task_id != record.task.task_id:
        return record
    step = record.step.model_copy(update={"position": place.position, "index": place.index})
    return record.model_copy(update={"task": place.task, "step": step})


def _flagged(record: Attempt, notes: list[AttemptNote]) -> Attempt:
    """A late change is known only once the record has been written."""
    is_late = any(note.later_copy for note in notes)
    return record.model_copy(update={"flags": (*record.flags, LATE_CHANGE)}) if is_late else record


def doubt_about(copy: Path, record: Attempt) -> RecorderError | None:
    """Why a folder that claims an attempt's id cannot be taken for a copy of it."""
    try:
        if read_record(Attempt, copy / RECORD_FILE).identity() == record.identity():
            return None
    except RecorderError:
        what = "This copy of the attempt has no record that can be read, so a mask of its own may be missing too."
        return DoubtError(what, where=copy / RECORD_FILE, fix="Let the sync finish, or copy attempt.json into it.")
    return DoubtError("Another attempt has the same id.", where=copy, fix="Move one of them out of the workspace.")


def open_flags(attempt: StoredAttempt) -> list[Flag]:
    """The recorder's flags, less the one about unconfirmed text: the actions say whether that is still so."""
    return [flag for flag in attempt.record.flags if flag.code != "unconfirmed-text"]
