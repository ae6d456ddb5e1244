"""Runs in PyAutoGUI's environment: executes each JSON line of the test's own action code, and answers with a line."""

import contextlib
import json
import sys
import time

with contextlib.redirect_stdout(sys.stderr):  # Its old Xlib prints warnings.
    import pyautogui
    import pyperclip

print(
    json.dumps([name for name, code in pyautogui.platformModule.keyboardMapping.items() if code is not None]),
    flush=True,
)
for line in sys.stdin:
    exec(json.loads(line), {"pyautogui": pyautogui, "pyperclip": pyperclip, "time": time})
    print("true", flush=True)
