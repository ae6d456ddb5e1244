"""The first steps of an import, as they would come in, so that a person can catch stills that are off by one."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from PIL import Image, ImageDraw

from recorder.base.messages import Message
from recorder.importers.evidence import ImportedEvidence
from recorder.importers.incoming import Incoming
from recorder.media.still_record import StillKind
from recorder.recording.loop.performer import places_of

STEPS_SHOWN = 3
_LONGEST_SIDE = 960
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Before importing</title>
<style>
body {{ font: 15px system-ui, sans-serif; margin: 24px; }}
section {{ display: grid; grid-template-columns: 2fr 1fr 2fr; gap: 16px; border-top: 1px solid #ccc; padding: 16px 0; }}
figure {{ margin: 0; }} img {{ max-width: 100%; outline: 1px solid #ccc; }} figcaption {{ color: #555; }}
pre, p {{ white-space: pre-wrap; overflow-wrap: anywhere; }} .flag {{ color: #8a5300; }}
</style>
<h1>Before importing</h1>
<p>{summary}</p>
<p>The ring is where the action aims. Its effect should show on the right, and not yet on the left.</p>
{steps}
"""


@dataclass(frozen=True)
class PreviewStill:
    source: str
    """The name of the file that it comes from."""
    png: bytes


@dataclass(frozen=True)
class PreviewStep:
    heading: Message
    goal: str
    instruction: str
    code: str
    flags: list[Message]
    before: PreviewStill | None
    after: PreviewStill | None
    can_shift: bool
    """Its log has one screenshot a row, so that the user can say which side of the action that is."""


def preview_of(title: Message, incoming: Incoming, evidence: ImportedEvidence) -> PreviewStep:
    return PreviewStep(
        Message("{}: step {} of {}", title, incoming.step.index + 1, incoming.task.task_id[:60]),
        incoming.task.query,
        incoming.step.instructions.step,
        evidence.code,
        [flag.text for flag in evidence.flags.values()],
        _still(evidence, "before"),
        _still(evidence, "after"),
        incoming.can_shift,
    )


def _still(evidence: ImportedEvidence, kind: StillKind) -> PreviewStill | None:
    still = next((each for each in evidence.stills if each.kind == kind), None)
    if still is None:
        return None
    with Image.open(evidence.folder / still.file) as opened:
        image = opened.convert("RGB")
    draw, radius = ImageDraw.Draw(image), max(image.width // 60, 4)
    for place in (place for action in evidence.actions for place in places_of(action)) if kind == "before" else ():
        draw.circle(place, radius, outline="red", width=max(radius // 4, 1))
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return PreviewStill(evidence.sources[still.file].replace("\\", "/").rpartition("/")[2], png.getvalue())


def write_page(file: Path, summary: str, steps: Sequence[PreviewStep]) -> None:
    page = _PAGE.format(summary=escape(summary), steps="\n".join(map(_section, steps)))
    file.write_text(page, encoding="utf-8", errors="replace")


def _section(step: PreviewStep) -> str:
    words = "".join(f"<p>{escape(text)}</p>" for text in (step.goal, step.instruction) if text)
    flags = "".join(f'<p class="flag">{escape(flag)}</p>' for flag in step.flags)
    middle = f"<div><b>{escape(step.heading)}</b>{words}<pre>{escape(step.code)}</pre>{flags}</div>"
    return f"<section>{_figure('Before', step.before)}{middle}{_figure('After', step.after)}</section>"


def _figure(side: str, still: PreviewStill | None) -> str:
    picture = f'<img alt="{side}" src="data:image/png;base64,{base64.b64encode(still.png).decode()}">' if still else ""
    return f"<figure>{picture}<figcaption>{side}: {escape(still.source) if still else 'none'}</figcaption></figure>"
