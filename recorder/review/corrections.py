"""Correcting what was derived or imported. The raw events and the attempt's record stay as they are."""

from collections.abc import Sequence

from recorder.actions.model import Action
from recorder.review.labelling import REASON_LIMIT, checked_text, time_after
from recorder.store.notes import AttemptNote
from recorder.store.stored import StoredAttempt


def correct_actions(attempt: StoredAttempt, author: str, actions: Sequence[Action]) -> StoredAttempt:
    if tuple(actions) == attempt.actions:
        return attempt
    return attempt.add_note(AttemptNote(author=author, at=time_after(attempt.notes), actions=tuple(actions)))


def supply_instruction(attempt: StoredAttempt, author: str, text: str) -> StoredAttempt:
    step = checked_text(text, "instruction", REASON_LIMIT, "Say what this one step was meant to do.")
    if step == attempt.instructions.step:
        return attempt
    instructions = attempt.instructions.model_copy(update={"step": step})
    return attempt.add_note(AttemptNote(author=author, at=time_after(attempt.notes), instructions=instructions))
