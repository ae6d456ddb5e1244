"""What an attempt's reviews come to."""

from dataclasses import dataclass
from typing import Literal

from recorder.store.reviews import Label, Review
from recorder.store.standing import deciding_reviews
from recorder.store.stored import StoredAttempt

State = Literal["unreviewed", "agreed", "needs-more", "conflict", "unusable", "outdated"]


@dataclass(frozen=True)
class Verdict:
    state: State
    review: Review | None = None
    """The deciding review. Set only in the state ``agreed``, when the reviews allow the sample to be exported."""

    @property
    def label(self) -> Label | None:
        return None if self.review is None or self.review.label == "unusable" else self.review.label


def verdict_of(attempt: StoredAttempt, required: int = 1) -> Verdict:
    """``required`` is how many people must agree. It does not hold back an attempt that only a script labelled."""
    reviews = deciding_reviews(attempt)
    if not reviews:
        return Verdict("outdated" if any(review.by != "model" for review in attempt.reviews) else "unreviewed")
    first = reviews[0]
    if any(review.label != first.label for review in reviews):
        return Verdict("conflict")
    if first.label == "unusable":
        return Verdict("unusable")
    if first.adjudication:
        return Verdict("agreed", first)
    if first.by == "person" and len(reviews) < required:
        return Verdict("needs-more")
    # Of reasons that agree, the most independent one goes out, and of those the latest.
    return Verdict("agreed", min(reversed(reviews), key=lambda review: (review.assisted, bool(review.revealed))))
