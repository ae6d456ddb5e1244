"""The attempts that help to judge another: its reference, and the steps around it."""

from recorder.store.catalogue import Catalogue
from recorder.store.stored import StoredAttempt


def reference_of(attempt: StoredAttempt, catalogue: Catalogue) -> StoredAttempt | None:
    """What the step looks like when done right. None if that is this attempt, or was never recorded."""
    record = attempt.record
    parent = catalogue.get(catalogue.parent_id(attempt))
    # A recovery's parent is a mistake, and a re-pairing's may belong to another step.
    if parent and parent.variant is None and parent.record.step.id == record.step.id:
        return parent
    reference = catalogue.reference(record.task.task_id, record.step.id)
    return reference if reference and reference.id != attempt.id else None


def neighbour_of(attempt: StoredAttempt, catalogue: Catalogue, distance: int) -> StoredAttempt | None:
    """The step that many places on (or back): as the same run did it if it did, else its latest reference."""
    record = attempt.record
    candidates = [
        other
        for other in catalogue
        if other.record.task.task_id == record.task.task_id
        and other.record.step.index == record.step.index + distance
        and other.complete
        and not other.set_aside
        and other.variant is None
    ]
    same_run = [other for other in candidates if record.run and other.record.run == record.run]
    if record.source == "agent_exploration":  # An agent's steps line up with nobody else's.
        return next(reversed(same_run), None)
    return next(reversed(same_run or [other for other in candidates if other.record.source == record.source]), None)
