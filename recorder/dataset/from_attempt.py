"""An attempt as a sample: as recorded, or with its masks and hidden text applied, as all that leaves a workspace is."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from recorder.base.errors import RecorderError
from recorder.base.events import Event
from recorder.base.geometry import Box
from recorder.dataset.redaction import Redactor, unplanned_pastes
from recorder.dataset.sample import (
    NEGATIVE,
    POSITIVE,
    STILL_KINDS,
    Media,
    Meta,
    Pointer,
    Sample,
    SampleBox,
    SampleInstructions,
    SampleReview,
    SampleStill,
    SampleVote,
    Screen,
    locate,
)
from recorder.dataset.selection import Candidate
from recorder.media.images import Pixels, encode_png, read_image, size_of
from recorder.media.still_record import Still
from recorder.media.transcode import Cut
from recorder.store.attempt import RECOVERY, is_mistake
from recorder.store.checksums import fault_of
from recorder.store.privacy import Privacy
from recorder.store.reviews import Review
from recorder.store.stored import StoredAttempt
from recorder.store.verdict import reviewer_key, standing_reviews, verdict_of

_TELLING = re.compile(r"positive|negative|success|fail", re.IGNORECASE)
_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_WORDS = {b"tEXt", b"zTXt", b"iTXt", b"eXIf"}


class MaskError(RecorderError):
    """A mask cannot be applied, so the attempt must not leave."""


class Masked(NamedTuple):
    sample: Sample
    events: list[Event]
    redacted: bool
    """Some of the sample's words were removed."""


def public_id(attempt_id: str) -> str:
    """Ids are opaque as a rule. One that came from elsewhere, and names its label, is replaced."""
    return "k" + hashlib.sha256(attempt_id.encode()).hexdigest()[:12] if _TELLING.search(attempt_id) else attempt_id


def describe_attempt(
    attempt: StoredAttempt,
    candidate: Candidate | None = None,
    review: Review | None = None,
    files: Mapping[str, str] | None = None,
    cut: Cut | None = None,
) -> Sample:
    """As recorded. ``files`` gives the sample's name for each file that it includes; by default, the stills' own.

    Times follow the ``cut``. Attachments and stills of unknown kinds are left out: nothing says how to mask them.
    """
    record, variant, area = attempt.record, attempt.variant, attempt.record.area
    assert record.before and record.after, "an attempt without them is blocked"
    stills = [still for still in record.stills if still.kind in STILL_KINDS]
    files = files or {still.file: still.file for still in stills}
    when: Callable[[float], float] = cut.time if cut else float
    video, events = files.get(record.video or ""), files.get(record.events or "")
    judged = review and SampleReview(
        **review.model_dump(include=set(SampleReview.model_fields) - {"boxes", "moments"}),
        **_voting(attempt, review),
        reviewer=review.author,
        perturbation=variant.deviation if variant else "",
        parent_uid=public_id(candidate.parent) if candidate and candidate.parent else None,
        boxes=tuple(SampleBox(box=b.box, still=files.get(b.still or ""), time=when(b.time)) for b in review.boxes),
        moments=tuple(when(moment.time) for moment in review.moments),
    )
    task = record.task.model_dump(include=set(Meta.model_fields))
    if candidate:
        task |= {"software": candidate.listed.software, "query": candidate.query or record.task.query}
    kind = variant.kind if variant and is_mistake(variant.kind) else None
    sample = Sample(
        uid=public_id(attempt.id),
        source=record.source,
        meta=Meta(
            **task,
            variant=POSITIVE if kind is None else NEGATIVE + kind,
            intent="correct" if kind is None else "recovery" if kind == RECOVERY else "deviation",
            inst_id=record.step.position,
            step_id=record.step.index,
            run=public_id(record.run) or None,
            order=candidate.order if candidate else None,
            flags=tuple(dict.fromkeys(flag.code for flag in record.flags)),
            instruction_written=attempt.instruction_written,
        ),
        instructions=SampleInstructions.model_validate(attempt.instructions.as_criticgui()),
        actions=tuple(action.but(start=when(action.start), end=when(action.end)) for action in attempt.actions),
        action_code=attempt.action_code,
        platform="android" if record.habits.on_phone else "desktop",
        code_language="mobileuse" if record.habits.on_phone else "pyautogui",
        media=Media(before=files[record.before.file], after=files[record.after.file], video=video, events=events),
        screen=Screen(width=area.size[0], height=area.size[1], scale=area.scale, habits=record.habits, area=area.box),
        duration=(cut.duration if cut else record.duration) if video else None,
        stills=tuple(_still(attempt, each, files[each.file], cut) for each in stills),
        origin=record.origin,
        start_state=record.start_state.result if record.start_state else None,
        start_traces=record.start_state.traces if record.start_state else None,
        performer=candidate.performer if candidate else None,
        review=judged,
    )
    return locate(sample, attempt.evidence_folder)


def _voting(attempt: StoredAttempt, review: Review) -> dict[str, Any]:
    """Votes go by name: their order in time would say who could have seen whose."""
    verdict = verdict_of(attempt)
    standing = sorted(standing_reviews(attempt), key=lambda each: (each.adjudication, reviewer_key(each.author)))
    labels = [each.label for each in standing if each.by == "person" and not each.adjudication]
    return {
        "blind": _vote(review).blind,
        "selection": verdict.selection,
        "votes": tuple(map(_vote, standing)),
        "agreement": round(labels.count(review.label) / len(labels), 4) if len(labels) > 1 else None,
        "conflicts": verdict.disputed,
    }


def _vote(review: Review) -> SampleVote:
    fields = review.model_dump(include=set(SampleVote.model_fields))
    blind = None if review.revealed is None else review.blind
    return SampleVote(**fields, reviewer=review.author, blind=blind, adjudication=review.adjudication)


def still_names(attempt: StoredAttempt) -> dict[str, str]:
    """Our own names, whatever the files were called: an imported name may give the answer away."""
    record = attempt.record
    between = dict.fromkeys(still.file for still in record.stills if still.kind in ("action", "release"))
    names = {file: f"still-{number:03}.png" for number, file in enumerate(between, 1)}
    return names | {still.file: f"{still.kind}.png" for still in (record.after, record.before) if still}


def mask_sample(
    sample: Sample,
    attempt: StoredAttempt,
    files: Mapping[str, str],
    privacy: Privacy,
    workspace_root: Path,
    folder: Path,
    events: Sequence[Event] = (),
) -> Masked:
    """The one place where privacy is applied. ``sample`` was described with ``files``, which go in ``folder``."""
    if privacy.problems or privacy.deleted:
        what = "Nothing was sent: it is not known what must stay private in this attempt."
        raise RecorderError(what, where=attempt.id, fix="Run `criticgui check`.")
    masks = privacy.boxes(attempt.record.area.size)
    if privacy.masks and not masks:
        raise MaskError("Nothing was sent: its masks were drawn on pictures of another size.", where=attempt.id)
    for file in still_names(attempt):
        (folder / files[file]).write_bytes(_masked_still(attempt, file, masks))
    redactor = Redactor(sample, [*privacy.texts, *(unplanned_pastes(sample, events) if masks else ())], workspace_root)
    clean = redactor.sample(sample)
    untyped = [action.entered for action in sample.actions] != [action.entered for action in clean.actions]
    masked = locate(clean.model_copy(update={"masks": masks}), folder)
    return Masked(masked, redactor.events(events, text_removed=untyped), dict(clean) != dict(sample))


def paint_masks(pixels: Pixels, masks: Sequence[Box]) -> None:
    for box in masks:
        pixels[box.slices] = (0, 0, 0, 255)


def verified_path(attempt: StoredAttempt, file: str) -> Path:
    """Of a file of its evidence, which must be as it was recorded."""
    path = attempt.path(file)
    if fault := fault_of(path, attempt.record.checksums.get(file)):
        raise fault
    return path


def _masked_still(attempt: StoredAttempt, file: str, masks: Sequence[Box]) -> bytes:
    path = verified_path(attempt, file)
    if not masks and _is_bare_png(data := path.read_bytes()):
        return data
    pixels = read_image(path)
    if masks and size_of(pixels) != attempt.record.area.size:
        raise MaskError("Its stills differ in size.", where=attempt.id)
    paint_masks(pixels, masks)
    return encode_png(pixels)


def _is_bare_png(data: bytes) -> bool:
    """Other programs' pictures may name their author, or the path that they were saved to."""
    place = len(_PNG)
    while data.startswith(_PNG) and place < len(data):
        kind = data[place + 4 : place + 8]
        place += 12 + int.from_bytes(data[place : place + 4])
        if kind in _PNG_WORDS or kind == b"IEND":
            return kind == b"IEND" and place == len(data)
    return False


def _still(attempt: StoredAttempt, still: Still, file: str, cut: Cut | None) -> SampleStill:
    find = attempt.record.still_before_release if still.kind == "release" else attempt.record.still_before
    time = {"before": 0.0, "after": cut.duration}.get(still.kind, cut.time(still.time)) if cut else still.time
    pointer = still.pointer or still.painted_pointer
    return SampleStill(
        kind=still.kind,
        file=file,
        time=time,
        action=next((index for index, action in enumerate(attempt.actions) if find(action) is still), None),
        pointer=Pointer(position=pointer.position, name=pointer.name) if pointer else None,
    )
