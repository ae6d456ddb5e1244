"""Importing exports in CriticGUI's format: ours, and the toolkit's."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from recorder.actions.mobileuse import parse_phone_code
from recorder.actions.parse import parse_code
from recorder.base.errors import RecorderError
from recorder.base.events import EventLine
from recorder.base.messages import Message, untranslated
from recorder.dataset.reading import ANSWERS_FILE
from recorder.dataset.sample import Sample, SampleStill
from recorder.importers import toolkit
from recorder.importers.evidence import ImportedEvidence
from recorder.importers.files import SourceFiles, inside
from recorder.importers.incoming import Incoming, imported_review, stable_id
from recorder.importers.toolkit_input import toolkit_actions
from recorder.media.still_record import PaintedPointer
from recorder.media.video_reader import frame_at
from recorder.store.archives import Name
from recorder.store.attempt import Flag
from recorder.store.notes import AttemptNote, Mask
from recorder.store.reviews import UNDATED, EvidenceBox, Moment, Review
from recorder.store.stored import NOTES
from recorder.store.verdict import ReviewChoice

_ID_LIMIT = 64
_ExportRow = dict[str, Any]


def read(files: SourceFiles, name: Name) -> Iterator[Incoming]:
    folder, answers = name.parent, _answers(files, name.parent / ANSWERS_FILE)
    found: dict[str, tuple[Sample, Incoming]] = {}
    for fields, where in files.rows(name):
        if fields is not None:
            with files.reporting(where):
                row = _with_answer(fields, answers.get(str(fields.get("uid")), {}))
                sample, incoming = (_ours if "format" in row else _toolkits)(files, folder, row, where)
                if found.setdefault(sample.uid, (sample, incoming))[0] is not sample:
                    raise RecorderError(Message("An earlier row has the uid {} too.", sample.uid))
    # Rows are shuffled, and attempts are kept in the order in which they arrive.
    for sample, incoming in sorted(found.values(), key=lambda pair: (pair[0].meta.order or 0, pair[0].meta.step_id)):
        parent = found.get((sample.review and sample.review.parent_uid) or "")
        yield replace(incoming, parent=parent[1].id) if parent else incoming


def _answers(files: SourceFiles, name: Name) -> dict[str, _ExportRow]:
    return {str(row.get("uid")): row for row, _ in files.rows(name) if row} if files.has(name) else {}


def _with_answer(row: _ExportRow, answer: _ExportRow) -> _ExportRow:
    metas = [each["meta"] for each in (row, answer) if isinstance(each.get("meta"), dict)]
    return row | answer | {"meta": {name: value for meta in metas for name, value in meta.items()}}


def _toolkits(files: SourceFiles, folder: Name, row: _ExportRow, where: str) -> tuple[Sample, Incoming]:
    if isinstance(media := row.get("media"), dict):  # It writes backslashes on Windows.
        row["media"] = {k: v.replace("\\", "/") if isinstance(v, str) else v for k, v in media.items()}
    sample = Sample.model_validate(row | {"actions": ()})
    attempt_id = toolkit.capture_id(files, sample.uid, folder / sample.media.before, folder / sample.media.after)
    gather = partial(_gather_toolkits, folder, sample, row.get("actions"))
    incoming = toolkit.planned_attempt(attempt_id, where, sample, sample.review, gather)
    written, review = sample.meta.instruction_written, _review(attempt_id, sample)
    return sample, replace(incoming, source=sample.source, review=review, instruction_written=written)


def _gather_toolkits(folder: Name, sample: Sample, actions: object, evidence: ImportedEvidence) -> None:
    media = sample.media
    toolkit.add_media(evidence, folder, media.before, media.after, media.video)
    evidence.read_code(sample.action_code)
    if listed := toolkit_actions(actions):
        evidence.actions = tuple(listed)


def _ours(files: SourceFiles, folder: Name, row: _ExportRow, where: str) -> tuple[Sample, Incoming]:
    """It keeps its id, so importing it into the workspace that it came from changes nothing."""
    try:
        sample = Sample.model_validate(row)
    except ValidationError as error:
        if any(detail["type"] == "newer_format" for detail in error.errors()):
            raise RecorderError("A newer version of the recorder wrote this.", fix="Update to import it.") from None
        raise
    attempt_id, review = _usable_id(sample.uid), sample.review
    exported, other_votes = _votes(attempt_id, sample)
    notes = list(_mask_notes(attempt_id, sample))
    if exported and review and review.selection == "chosen":
        choice = stable_id(exported.id, "chosen")
        notes.append(ReviewChoice(id=choice, author="import", at=UNDATED, chosen_review=exported.id))
    return sample, replace(
        toolkit.planned_attempt(attempt_id, where, sample, review, partial(_gather_ours, folder, sample)),
        source=sample.source,
        run=sample.meta.run or "",
        origin=sample.origin,
        parent=_usable_id(review.parent_uid) if review and review.parent_uid else None,
        review=exported,
        other_votes=other_votes,
        notes=tuple(notes),
        instruction_written=sample.meta.instruction_written or "unknown",
    )


def _usable_id(uid: str) -> str:
    return uid if len(uid) <= _ID_LIMIT and uid.lower() != NOTES else stable_id(uid)


def _mask_notes(attempt_id: str, sample: Sample) -> Iterator[AttemptNote]:
    """The pixels are black already; the notes keep later exports saying why."""
    if screen := sample.screen:
        for box in sample.masks:
            mask = Mask(box=box, size=(screen.width, screen.height))
            yield AttemptNote(id=stable_id(attempt_id, box), author="import", at=UNDATED, mask=mask)


def _review(attempt_id: str, sample: Sample) -> Review | None:
    """Its boxes and moments wait for the evidence that they point into."""
    if sample.review is None:
        return None
    fields = sample.review.model_dump(include=set(Review.model_fields) - {"boxes", "moments"})
    return imported_review(attempt_id, author=sample.review.reviewer.strip() or toolkit.NO_REVIEWER, **fields)


def _votes(attempt_id: str, sample: Sample) -> tuple[Review | None, tuple[Review, ...]]:
    """The review that was exported, and the others. If someone has edited the row's own review, that alone holds."""
    said = sample.review
    reviews: list[Review] = []
    for vote in sorted(said.votes if said else (), key=lambda vote: vote.adjudication):
        fields = vote.model_dump(include=set(Review.model_fields))
        fields["revealed"] = {None: None, True: (), False: ("before-import",)}[vote.blind]
        fields["settles"] = ([each.id for each in reviews] or ["before-import"]) if vote.adjudication else ()
        reviews.append(imported_review(attempt_id, author=vote.reviewer.strip() or toolkit.NO_REVIEWER, **fields))
    for each in reversed(reviews):
        if said and (each.author, each.label, each.reason) == (said.reviewer, said.label, said.reason):
            return each, tuple(other for other in reviews if other is not each)
    return _review(attempt_id, sample), ()


def _gather_ours(folder: Name, sample: Sample, evidence: ImportedEvidence) -> None:
    media, stored = sample.media, _add_stills(folder, sample, evidence)
    if sample.screen:
        evidence.scale, evidence.habits = sample.screen.scale, sample.screen.habits
        area = sample.screen.area
        evidence.desktop = area if area and min(area.width, area.height) > 0 else None
    if media.video:
        with evidence.optional(Message("video")), evidence.video(inside(folder, media.video)) as reader:
            evidence.add_clip(reader)
    if media.events:
        with evidence.optional(Message("event log")):
            rows = evidence.files.text(inside(folder, media.events)).split("\n")
            evidence.add_events([EventLine.model_validate_json(row).root for row in rows if row.strip()])
    evidence.duration = evidence.duration or max((still.time for still in sample.stills), default=0.0)
    evidence.actions, evidence.code = sample.actions, sample.action_code
    evidence.flag(*(_flag(code) for code in sample.meta.flags if code not in evidence.flags))
    if sample.review:
        times = evidence.frame_times
        evidence.marks = {
            "boxes": tuple(EvidenceBox(box=b.box, still=stored.get(b.still), time=b.time) for b in sample.review.boxes),
            "moments": tuple(Moment(frame=frame_at(times, time), time=time) for time in sample.review.moments),
        }
    try:
        (parse_phone_code if sample.code_language == "mobileuse" else parse_code)(sample.action_code)
    except RecorderError as refusal:
        evidence.keep_as_text(sample.action_code, refusal.what)


def _add_stills(folder: Name, sample: Sample, evidence: ImportedEvidence) -> dict[str | None, str | None]:
    """The name that each file has now."""
    pair = SampleStill(kind="before", file=sample.media.before), SampleStill(kind="after", file=sample.media.after)
    stored: dict[str | None, str | None] = {}
    for still in sample.stills or pair:
        pointer = PaintedPointer(**dict(still.pointer)) if still.pointer else None
        stored[still.file] = evidence.add_named_still(still.kind, folder, still.file, time=still.time, pointer=pointer)
    return stored


def _flag(code: str) -> Flag:
    """An export has only the code."""
    message = Message("Noted before it was exported: {}.", untranslated(code.replace("-", " ")))
    return Flag(code=code, message=message, level="info" if code == "unchanged" else "warning")
