"""What an import did."""

from dataclasses import dataclass, field

from recorder.base.errors import RecorderError


@dataclass
class ImportReport:
    summary: str = ""
    """A few plain sentences, one a line."""
    problems: list[RecorderError] = field(default_factory=list)
    """What was left out. Everything else came in."""
    attempts: int = 0
    """How many are new."""
