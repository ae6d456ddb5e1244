"""Child processes that end with their owner."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_GRACE_SECONDS = 5


def python_module(module: str, *arguments: str) -> list[str]:
    """-P keeps a folder named ``recorder`` in the user's current folder from being imported in our place."""
    return [sys.executable, "-P", "-m", module, *arguments]


@contextmanager
def child_process(command: Sequence[str], *, quiet: bool = False, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Start a program, and end it on leaving the block. On Linux it also ends if the calling thread is killed."""
    if sys.platform == "linux" and shutil.which("setpriv"):
        command = ["setpriv", "--pdeathsig", "TERM", *command]
    if quiet:
        options |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
