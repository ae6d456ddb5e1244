"""Writing files so that a crash leaves the old content or the new, never a part."""

import hashlib
import os
import re
import secrets
import sys
import time
from pathlib import Path

_RENAME_PATIENCE = 3.0
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$")


def write_atomic(path: Path, content: bytes | str) -> None:
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename(temporary, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def append_line(path: Path, line: str) -> None:
    """Add one line durably. A line that an earlier crash cut short is closed first, so it cannot spoil this one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                line = "\n" + line
        file.write(line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def rename(source: Path, target: Path) -> None:
    """Move atomically. On Windows, virus scanners and indexers hold new files for a moment, so wait for them."""
    deadline = time.monotonic() + _RENAME_PATIENCE
    while True:
        try:
            source.replace(target)
            break
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    if sys.platform != "win32":
        _sync(target.parent, os.O_RDONLY)


def sync_tree(folder: Path) -> None:
    """Push every file under a folder to the disk, so that a power cut cannot empty it after it was declared whole."""
    for path in folder.rglob("*"):
        if path.is_file():
            _sync(path, os.O_RDWR)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    except OSError:
        if mode != os.O_RDONLY:  # Some network file systems cannot sync a folder.
            raise
    finally:
        os.close(descriptor)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def safe_name(text: str) -> str:
    """A file name that is valid on every system and differs for different texts, even where case is ignored."""
    name = re.sub(r"[^\w-]+", "-", text.lower()).strip("-")[:40]
    if name and name == text and not _WINDOWS_DEVICES.match(name):
        return name
    return f"{name}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}".lstrip("-")
