"""The log file, for faults that a user wants to report. It never holds input or anything from the screen."""

import contextlib
import logging
from pathlib import Path

from recorder.base.settings import config_folder

_SIZE_LIMIT = 1_000_000


def log_path() -> Path:
    return config_folder() / "criticgui.log"


def start_logging() -> None:
    """Several processes append to one file, so it is rotated only here, and only if none has it open."""
    path = log_path()
    with contextlib.suppress(OSError):
        if path.stat().st_size > _SIZE_LIMIT:
            path.replace(path.with_suffix(".old.log"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler: logging.Handler = logging.FileHandler(path, encoding="utf-8")
    except OSError:
        handler = logging.NullHandler()
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s")
