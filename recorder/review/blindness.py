"""What would give an answer away, by the names under which a review records having been shown it."""

from typing import Literal

Reveal = Literal[
    "intent",  # Reference, variant or re-pairing; the deviation; whether the starting state matched.
    "reviews",  # Other people's, a script's, and any model's opinion.
    "reference",  # Its stills, or the fact that this attempt is the reference.
    "neighbours",  # Their stills: the next step's before-still is this step's right answer.
    "kind",  # The attempt was listed under a filter by kind…
    "label",  # …or by label…
    "conflict",  # …or in the queue of conflicts.
]
EVERYTHING: tuple[Reveal, ...] = ("intent", "reviews")
"""What the Reveal command shows, as does having submitted."""
