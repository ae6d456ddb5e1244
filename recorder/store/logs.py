"""Append-only logs, one file per author, so that synced or copied folders never overwrite each other's lines."""

import hashlib
import platform
from pathlib import Path
from typing import TypeVar

from recorder.base.errors import RecorderError, explain
from recorder.base.files import append_line, safe_name
from recorder.base.records import read_lines
from recorder.base.settings import Settings
from recorder.store.notes import Entry

E = TypeVar("E", bound=Entry)


def append_entry(folder: Path, entry: Entry) -> None:
    append_line(folder / f"{safe_name(entry.author)}.jsonl", entry.model_dump_json(exclude_none=True))


def read_entries(model: type[E], folder: Path, problems: list[RecorderError]) -> list[E]:
    """Every author's entries, oldest first. What cannot be read is added to ``problems``."""
    entries: dict[str, E] = {}
    for path in _logs_in(folder, problems):
        records, bad = read_lines(model, path)
        entries.update((record.id, record) for record in records)
        problems.extend(bad)
    # The sort is stable: where a coarse clock gives two lines one time, the later line stays later.
    return sorted(entries.values(), key=lambda entry: entry.at.timestamp())


def _logs_in(folder: Path, problems: list[RecorderError]) -> list[Path]:
    """Not by glob, to which a folder that cannot be read looks empty."""
    try:
        return sorted(path for path in folder.iterdir() if path.suffix == ".jsonl" and not path.name.startswith("."))
    except FileNotFoundError:
        pass
    except OSError as error:
        problems.append(explain(error))
    return []


def note_author(settings: Settings) -> str:
    """Recording needs no reviewer id; without one, each machine still gets a log of its own."""
    return settings.reviewer or f"recorder-{machine_tag()}"


def machine_tag() -> str:
    """Tells machines apart without naming them."""
    return hashlib.sha256(platform.node().encode()).hexdigest()[:6]
