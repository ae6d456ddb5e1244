"""PyAutoGUI in an environment of its own, for the tests that replay action code. Prints that environment's Python.

On Linux it overwrites python-xlib with an old copy, so it must never be installed beside the recorder.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / ".cache" / "pyautogui"
PINS = ("PyAutoGUI==0.9.54", "pyperclip==1.11.0", "python3-xlib==0.15; sys_platform == 'linux'")


def ensure() -> Path:
    """Make the environment unless it is there, whole and up to date."""
    python = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = FOLDER / "installed.txt"
    wanted = "\n".join((sys.version, *PINS))
    if python.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return python
    subprocess.run([sys.executable, "-m", "venv", "--clear", FOLDER], check=True)
    # Its other dependencies are for screenshots and message boxes, and one of them exits where tkinter is missing.
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-deps", *PINS], check=True)
    stamp.write_text(wanted, encoding="utf-8")
    return python


if __name__ == "__main__":
    print(ensure())
