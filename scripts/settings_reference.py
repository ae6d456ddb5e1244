"""Writes docs/settings.md from the settings' own declarations."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from recorder.base.settings import Settings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
_INTRODUCTION = """# Settings

File › Settings edits the everyday ones. A run that is under way keeps those that it began with. The recorded
monitor or area is chosen there too, but is remembered with the window's layout, in `window.ini`.

File › Open a workspace changes to another folder, or starts a workspace in one, until the app is closed.

All are in `settings.yaml`, in the folder named by `CRITICGUI_CONFIG` or else in `%LOCALAPPDATA%\\criticgui` on
Windows, `~/Library/Application Support/criticgui` on macOS and `~/.config/criticgui` on Linux. The log,
`criticgui.log`, lies beside it. Write only what you change, and restart the app:

```yaml
keys: {next: f2}
capture: {fps: 15}
variants:
  kinds: {too-slow: Wait until the menu has closed.}
```

A recorder key is `f1` to `f24`, `pause`, `scrolllock` or `insert`. A setting with nothing after its colon has
its default; empty text is written `""`. The variable `CRITICGUI_LANGUAGE` overrides `language`, which is `system`,
`en` or `zh-CN`. The file may have up to 100,000 bytes.
`python -m scripts.settings_reference` writes this page.

| setting | default | meaning |
| --- | --- | --- |
"""


def _rows(group: BaseModel, prefix: str = "") -> Iterator[str]:
    for name, field in type(group).model_fields.items():
        value = getattr(group, name)
        if isinstance(value, BaseModel):
            yield from _rows(value, f"{prefix}{name}.")
        else:
            default = "" if value in ("", [], {}) else f"`{json.dumps(value).strip(chr(34))}`"
            yield f"| `{prefix}{name}` | {default} | {field.description} |\n"


def page() -> str:
    return _INTRODUCTION + "".join(_rows(Settings()))


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
