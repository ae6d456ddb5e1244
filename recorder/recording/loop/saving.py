"""Turning a take's folder into an attempt: when it ends, or when a crash has left it behind."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from recorder.actions.code import to_code
from recorder.actions.model import Action
from recorder.actions.reducer import reduce_events
from recorder.base.errors import RecorderError, explain
from recorder.base.files import sha256_of
from recorder.base.held_files import waiting_up_to
from recorder.base.messages import Message, sentences
from recorder.base.records import read_lines, read_record
from recorder.capture.engine import Ended
from recorder.capture.journal import (
    EVENTS,
    JOURNAL,
    LIVE_VIDEO,
    VIDEO,
    WORKING_FILES,
    JournalEntry,
    TakeContents,
    gather_evidence,
)
from recorder.media.still_record import Still
from recorder.recording.loop.flags import capture_flags, cut_off_flag, input_flags
from recorder.store.attempt import Attempt, Flag, Intent, StartState
from recorder.store.checksums import fault_of
from recorder.store.copies import is_in_transit
from recorder.store.live import DROPPED, INTENT_FILE, cut_off_takes, drop_take, is_ours, read_intent
from recorder.store.notes import AttemptNote, append_entry
from recorder.store.stored import NOTES, RECORD_FILE, StoredAttempt
from recorder.store.workspace import Workspace

_HELD_SECONDS = 45  # A sync tool may hold a clip for as long as it takes to send it.


@waiting_up_to(_HELD_SECONDS)
def save_take(
    workspace: Workspace,
    ended: Ended,
    intent: Intent,
    *,
    start_state: StartState | None = None,
    note: AttemptNote | None = None,
    flags: Iterable[Flag] = (),
) -> StoredAttempt:
    take = ended.take
    take.wait()
    evidence = gather_evidence(take.folder)
    actions = reduce_events(evidence.events, intent.area, intent.habits, ended.stopped_at)
    problem = ended.problem or (explain(take.error, workspace.root) if take.error else None)
    complete = ended.ending != "cut-off" and problem is None
    found = [] if complete else [cut_off_flag(problem.what if problem else Message("The run ended during it."))]
    found += [*input_flags(evidence.events, actions), *capture_flags(ended, evidence.events, actions, evidence.frames)]
    record = _record(take.folder, intent, evidence, actions, [*found, *flags]).model_copy(
        update={
            "status": "complete" if complete else "incomplete",
            "start_state": start_state,
            "frames_dropped": take.frames_dropped,
        }
    )
    if note:
        append_entry(take.folder / NOTES, note)
    return _publish(workspace, take.folder, record)


def salvage(
    workspace: Workspace, *, any_machine: bool = False, patience: float = 0
) -> tuple[list[StoredAttempt], list[RecorderError]]:
    """Save every cut-off take as an incomplete attempt."""
    salvaged, problems = [], []
    for folder in cut_off_takes(workspace, any_machine=any_machine, patience=patience):
        try:
            if _holds_nothing(folder):
                drop_take(folder)
                continue
            if lacking := _lacking(folder):
                what = Message("It has not arrived whole: {} is missing or unfinished.", lacking)
                fix = "Let the sync finish. The computer that recorded it salvages it by itself."
                raise RecorderError(what, where=folder, fix=fix)
            whole = (folder / RECORD_FILE).exists()  # Then only the move was missing.
            record = read_record(Attempt, folder / RECORD_FILE) if whole else _salvaged_record(folder)
            if is_ours(folder):
                salvaged.append(_publish(workspace, folder, record))
            else:  # Its journal may be older than its pictures, so none of them is known to be spare.
                salvaged.append(workspace.publish(folder, record, [folder / INTENT_FILE]))
        except (RecorderError, OSError) as error:
            cause = explain(error, folder)
            fix = sentences(cause.fix, Message("Deleting {} gives the take up.", folder))
            what = sentences("A cut-off take was not salvaged.", cause.what)
            problems.append(RecorderError(what, where=cause.where, fix=fix))
    return salvaged, problems


def _holds_nothing(folder: Path) -> bool:
    """It was cut off before it began, or while it was being dropped. Another machine's may yet fill."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    if not is_ours(folder):
        return not files or (folder / DROPPED).exists()
    unbegun = not (folder / EVENTS).exists() and all(it.name == INTENT_FILE or not it.stat().st_size for it in files)
    return unbegun or (folder / DROPPED).exists()


def _lacking(folder: Path) -> str | None:
    """A file that the take must have. Another machine's arrives piece by piece, in any order."""
    if (folder / RECORD_FILE).exists():
        checksums = {} if is_ours(folder) else read_record(Attempt, folder / RECORD_FILE).checksums
        return next((file for file, checksum in checksums.items() if fault_of(folder / file, checksum)), None)
    needed = [INTENT_FILE, EVENTS]
    if not is_ours(folder):
        marks, _ = read_lines(JournalEntry, folder / JOURNAL)
        needed += [JOURNAL, *(file for mark in marks if mark.still for file in sorted(mark.still.files()))]
        needed += [LIVE_VIDEO] * any(mark.clip_until is not None for mark in marks)
        needed += [RECORD_FILE] * (folder / VIDEO).exists()  # It was being saved.
        if awaited := next((path for path in folder.rglob("*") if is_in_transit(path.name)), None):
            return awaited.name
    return next((file for file in needed if not (folder / file).exists()), None)


def _salvaged_record(folder: Path) -> Attempt:
    intent, evidence = read_intent(folder), gather_evidence(folder)
    actions = reduce_events(evidence.events, intent.area, intent.habits)
    flags = [cut_off_flag(Message("The recorder stopped during it.")), *input_flags(evidence.events, actions)]
    return _record(folder, intent, evidence, actions, flags)


def _record(
    folder: Path, intent: Intent, evidence: TakeContents, actions: Sequence[Action], flags: list[Flag]
) -> Attempt:
    record = Attempt(
        **dict(intent),
        status="incomplete",
        duration=evidence.duration,
        stills=tuple(sorted(evidence.stills, key=lambda still: (still.kind != "before", still.time))),
        video=VIDEO if evidence.frames else None,
        events=EVENTS,
        attachments=evidence.attachments,
        actions=tuple(actions),
        action_code=to_code(actions, intent.habits),
        flags=tuple(flags),
        frames=evidence.frames,
    )
    record = record.model_copy(update={"stills": _stills_in_use(record)})
    return record.model_copy(update={"checksums": {file: sha256_of(folder / file) for file in sorted(record.files())}})


def _stills_in_use(record: Attempt) -> tuple[Still, ...]:
    """Stills are taken at every event that may begin an action; only those that did are kept."""
    wanted: list[Still | None] = [still for still in record.stills if still.kind not in ("action", "release")]
    for action in record.actions:
        wanted += [record.still_before(action), record.still_before_release(action)]
    return tuple(still for still in record.stills if any(still is each for each in wanted))


def _publish(workspace: Workspace, folder: Path, record: Attempt) -> StoredAttempt:
    """Only what capture itself left over is dropped. Any other file stays, whoever put it there."""
    working = [path for pattern in (INTENT_FILE, *WORKING_FILES) for path in folder.glob(pattern)]
    spare = [path for path in working if path.relative_to(folder).as_posix() not in record.checksums]
    return workspace.publish(folder, record, spare)
