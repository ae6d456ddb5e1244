"""A reflector's verdict as a hint: a model's review, which decides nothing and which a blind review hides."""

from recorder.critic.asking import Reflection
from recorder.review.labelling import REVIEWER_LIMIT, add_review
from recorder.store.stored import StoredAttempt

_SCOPES = {"trajectory-reflector": "Of the latest steps together", "global-reflector": "Of the whole task"}


def in_words(reflection: Reflection[str]) -> str:
    return f"{reflection.outcome.replace('_', ' ').capitalize()}. {reflection.reason or reflection.problem}".strip()


def add_hint(attempt: StoredAttempt, reflector: str, model: str, reflection: Reflection[str]) -> None:
    """Doubt and silence are no verdict."""
    if reflection.outcome in ("uncertain", "unanswered"):
        return
    add_review(
        StoredAttempt.load(attempt.folder),
        reviewer=f"{reflector} ({model})"[:REVIEWER_LIMIT],
        by="model",
        label="failure" if reflection.negative else "success",
        reason=": ".join(filter(None, (_SCOPES.get(reflector), in_words(reflection)))),
        subtask_complete=reflection.subtask_complete if reflector == "trajectory-reflector" else None,
        task_complete=not reflection.negative if reflector == "global-reflector" else None,
    )
