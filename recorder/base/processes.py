"""Child processes that end with their owner."""

import functools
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
    """Start a program, and end it on leaving the block.

    It also ends if the calling thread is killed on Linux, or the calling process on Windows.
    """
    if sys.platform == "linux" and shutil.which("setpriv"):
        command = ["setpriv", "--pdeathsig", "TERM", *command]
    if quiet:
        options |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **options) as process:
        try:
            _end_with_us(process)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000

    @functools.cache
    def _job() -> HANDLE:
        """Windows ends a job's processes when its last handle closes, as ours does however we end."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = HANDLE
        job = HANDLE(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, all zero but for its LimitFlags.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, _KILL_ON_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        return job

    def _end_with_us(process: subprocess.Popen[bytes]) -> None:
        ctypes.windll.kernel32.AssignProcessToJobObject(_job(), HANDLE(process._handle))  # type: ignore[attr-defined]

else:

    def _end_with_us(process: subprocess.Popen[bytes]) -> None:
        """On Linux setpriv has seen to it, and macOS has no way."""
