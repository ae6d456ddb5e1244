"""Brings the Chinese catalogue up to date with the source: `python -m scripts.translations`.

New texts are added with an empty translation, and those that are no longer used are dropped.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

import polib

from recorder.gui.catalogue import MESSAGE, PHRASE, Key
from recorder.gui.language import CHINESE_CATALOGUE

PACKAGE = Path(__file__).resolve().parents[1] / "recorder"
# The app shows none of their sentences: they speak to a terminal or a model, or write files.
_NEVER_SHOWN = (
    "cli/",
    "api.py",
    "agent/history.py",
    "agent/prompts.py",
    "critic/bertscore.py",
    "critic/prompts.py",
    "critic/questions.py",
    "critic/report.py",
    "export/card.py",
    "export/formats/sharegpt.py",
    "practice/demo.py",
)
# Their headings are shown, as well as their sentences.
_WITH_HEADINGS = ("critic/tables.py", "export/selection.py", "practice/doctor.py")
_ERRORS_AND_NOTICES = re.compile(r"(?<!Value)(?<!Type)(?<!Attribute)Error$|^(Flag|Notice|Over|Problem|refusal)$")
_SENTENCE = re.compile(r"^[A-Z{`“…].*([.?…]|[.?:] ?\{\d\})$")
_HEADING = re.compile(r"^([A-Z][a-z]+\b|A [a-z]|H\.264|T[NP]R)")
_LOOK_ALIKES = ("Key.", "Test 7@", "Format", "Remove watermark")
_WORD = re.compile("[A-Za-z]{2}")
_LONGEST = 260

# The core builds these from parts, so they stand nowhere in its source as a whole.
_BUILT_MESSAGES = """
    Saved: {0}. | Set aside: {0}. | Kept as incomplete: {0}. | the four keys must differ
    none | tiny (up to 0.1%) | small (up to 2%) | medium (up to 20%) | large | unknown
    Already here: {0:n}. | Deleted for good, and not brought back: {0:n}.
    In place of a damaged copy, which was set aside: {0:n}.
    With no atomic instruction, which the reviewer supplies: {0:n}.
    With no before- or after-still, and so not exportable: {0:n}. | With an action that is kept as text only: {0:n}.
    {0:n} GB free in {1} | {0:n} frames show the window; {1:n} dropped | {0:n}×{1:n} at {2:n}
    {0:n} answers are not scored | {0}: {1}: {2:n} ({3}).
    task | milestone | subtask | step | reason | instruction | reviewer id
    has no still to check its action {0:n} against | was recorded from a different screen
    the CriticGUI toolkit's recordings | an export in CriticGUI's format | OSWorld results | AgentNet trajectories
    WorldGUI logs | MobileUse logs | raw DuckTrack or AgentNetTool recordings
"""
_GESTURES = """
    click | right-click | middle-click | back-click | forward-click | double-click | triple-click
    double-right-click | double-middle-click | drag | right-drag | middle-drag | move | press_ | hold_ | release_
    hold the left button | hold the right button | hold the middle button | release the left button
    release the right button | release the middle button | scroll | wait {0:n} s | type_
    type a password (not recorded) | type unconfirmed text | type unconfirmed text (keys_
"""
_PHRASES = """
    _at ({0:n}, {1:n}) | _from ({0:n}, {1:n}) | _to ({0:n}, {1:n}) | _along a path | _and drag | _and
    _up {0:n} | _down {0:n} | _left {0:n} | _right {0:n} | , held {0:n} s | , outside the recorded area
    {0:n} to {1:n} | {0:n} of {1:n} | {0:n} points | , on {0:n} | {0:n} unanswered | {0:n} absent | {0:n} uncertain
    {0:n} disputed | {0:n} to audit | _(estimated from {0:n})
    {0:n} attempts | {0:n} attempt | {0:n} reviews | {0:n} review | {0:n} hints | {0:n} hint | {0:n} plans | {0:n} plan
    {0:n} notes | {0:n} note | {0:n} plan files | {0:n} plan file | {0:n} missing files | {0:n} missing file
"""


def texts_in_source() -> list[Key]:
    found: list[Key] = []
    for path in sorted(PACKAGE.rglob("*.py"), key=Path.as_posix):
        name, tree = path.relative_to(PACKAGE).as_posix(), ast.parse(path.read_bytes())
        if name.startswith("gui/"):
            found += _interface_texts(tree, name)
        elif not name.startswith(_NEVER_SHOWN):
            found += ((MESSAGE, text) for text in _messages(tree, _HEADING if name in _WITH_HEADINGS else None))
    gestures = _listed(_GESTURES)
    found += ((MESSAGE, text) for text in _listed(_BUILT_MESSAGES))
    found += ((PHRASE, text) for text in (*gestures, *map(str.capitalize, gestures), *_listed(_PHRASES)))
    return list(dict.fromkeys(found))


def _listed(table: str) -> list[str]:
    """An underscore stands for a space at either end."""
    return [text.strip().replace("_", " ") for text in re.split(r"[|\n]", table.strip())]


def _interface_texts(tree: ast.AST, file: str) -> Iterator[Key]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "tr":
            if not all(isinstance(argument, ast.Constant) for argument in node.args):
                raise ValueError(f"{file}, line {node.lineno}: tr takes only literals")
            text, context, *_ = (*map(ast.literal_eval, node.args), "")
            yield context, text


def _messages(node: ast.AST, heading: re.Pattern[str] | None, *, told: bool = False) -> Iterator[str]:
    """Whatever reads as a sentence, and whatever an error or a notice is given to say."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # A docstring.
        return
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        text = _template(node).strip()
        shown = (told and " " in text) or _SENTENCE.match(text) or (heading and heading.match(text))
        if shown and _WORD.search(text) and len(text) <= _LONGEST and "\n" not in text and text not in _LOOK_ALIKES:
            yield text
        return
    said: list[ast.AST] = []
    if isinstance(node, ast.Call) and _ERRORS_AND_NOTICES.search(ast.unparse(node.func)):
        said = [*node.args[:1], *(each for each in node.keywords if each.arg in ("fix", "text", "message"))]
    elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in ("what", "fix"):
        said = [node.value]
    for child in ast.iter_child_nodes(node):
        yield from _messages(child, heading, told=child in said or (told and isinstance(node, ast.keyword)))


def _template(node: ast.JoinedStr | ast.Constant) -> str:
    """Fields are numbered, so that renaming a variable loses no translation."""
    text, fields = "", 0
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            is_number = part.format_spec and re.search("[,fgd%]'$", ast.unparse(part.format_spec))
            text, fields = text + f"{{{fields}{':n' * bool(is_number)}}}", fields + 1
        else:
            text += ast.literal_eval(part)
    return text


def fields_of(key: Key, text: str) -> list[str]:
    """What a translation must have in common with its English."""
    if key[0] in (MESSAGE, PHRASE):
        return sorted(re.findall(r"\{(\d+)(?::(?:n|message|phrase))?\}", text))
    fields = [f"{name}:{spec}" for _, name, spec, _ in Formatter().parse(text) if name is not None]
    in_order = any(field.startswith(":") for field in fields)
    return (fields if in_order else sorted(fields)) + sorted(re.findall("%[vm]", text))


def translations() -> dict[Key, str]:
    entries = polib.pofile(str(CHINESE_CATALOGUE), encoding="utf-8")
    return {(entry.msgctxt or "", entry.msgid): entry.msgstr for entry in entries}


def write_catalogue(known: dict[Key, str]) -> list[Key]:
    """Returns what is left to translate."""
    catalogue, keys = polib.POFile(wrapwidth=0), sorted(texts_in_source())
    catalogue.header = "Simplified Chinese, made by a model and not checked by a native speaker."
    catalogue.metadata = {"Language": "zh_CN", "Content-Type": "text/plain; charset=UTF-8"}
    catalogue.extend(polib.POEntry(msgctxt=key[0] or None, msgid=key[1], msgstr=known.get(key, "")) for key in keys)
    CHINESE_CATALOGUE.write_bytes(str(catalogue).encode())
    return [key for key in keys if not known.get(key)]


if __name__ == "__main__":
    for _, english in write_catalogue(translations()):
        print(f"To translate: {english!a}")
