"""An attempt's reviews, each with what a reader should know about it."""

from typing import Literal

from recorder.store.reviews import Review
from recorder.store.standing import is_current, reviewer_key
from recorder.store.stored import StoredAttempt

Remark = Literal["script", "model", "adjudication", "revised", "outdated", "not blind", "model-assisted"]


def history_of(attempt: StoredAttempt) -> list[tuple[Review, list[Remark]]]:
    """Oldest first."""
    latest = {_line_of(review): review for review in attempt.reviews}
    history = []
    for review in attempt.reviews:
        remarks: dict[Remark, bool] = {
            "script": review.by == "script",
            "model": review.by == "model",
            "adjudication": review.adjudication,
            "revised": latest[_line_of(review)] is not review,
            "outdated": not is_current(review, attempt),
            "not blind": bool(review.revealed) and not review.adjudication,
            "model-assisted": review.assisted,
        }
        history.append((review, [remark for remark, holds in remarks.items() if holds]))
    return history


def _line_of(review: Review) -> tuple[str, str, bool]:
    """Reviews that share this revise each other."""
    return reviewer_key(review.author), review.by, review.adjudication
