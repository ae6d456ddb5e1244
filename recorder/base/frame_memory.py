"""Keeping frames' memory in the capture process, where glibc would return it to the system and fault it in anew.

A 1080p frame of new memory costs 3 to 30 ms in a virtual machine.
"""

import sys

# With one arena, a take's threads get the memory of the last take's.
KEEP_FRAME_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
    "MALLOC_ARENA_MAX": "1",
}
"""For the environment of the process."""

_LARGE_PIXELS = 2560 * 1440
_BYTES_A_PIXEL, _MOST_BYTES, _PIECE = 44, 400 << 20, 16 << 20


def reserve_frame_memory(pixels: int) -> None:
    """Touch and free what a take of a large screen will need, or the first would lose its first half second."""
    if sys.platform == "linux" and pixels > _LARGE_PIXELS:
        pieces = [b"\1" * _PIECE for _ in range(min(pixels * _BYTES_A_PIXEL, _MOST_BYTES) // _PIECE)]
        pieces.clear()
