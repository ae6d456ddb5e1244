"""Reading the answer in a model's reply. What is not plainly one answer is none."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")
REPLY_LIMIT = 50_000
_OBJECT_LIMIT = 100
_LABEL_KEYS = ("label", "outcome", "verdict")
_FIELD_LINE = re.compile(r"(?im)^[ \t*#>-]{0,9}(label|outcome|verdict|reason|subtask_complete)\**[:：]\**(.*)$")


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a text, whatever prose or code fences surround them."""
    decoder, position = json.JSONDecoder(strict=False), 0
    text = text[:REPLY_LIMIT]
    for _ in range(_OBJECT_LIMIT):
        if (start := text.find("{", position)) < 0:
            return
        try:
            found, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            position = start + 1
        else:
            yield found


def read_answer(text: str, words: Mapping[str, T]) -> tuple[T, dict[str, Any]] | None:
    """The outcome that the reply's label stands for in ``words``, and the reply's fields.

    JSON, ``Label: …`` lines and a lone word are understood. Prose is never searched for a promising word.
    """
    answers = [{key.lower(): value for key, value in found.items()} for found in json_objects(text)]
    labelled = [(fields[key], fields) for fields in answers for key in _LABEL_KEYS if key in fields]
    if not labelled:
        lines = [(key.lower(), value.strip()) for key, value in _FIELD_LINE.findall(text[:REPLY_LIMIT])]
        fields = dict(lines)
        labelled = [(value, fields) for key, value in lines if key in _LABEL_KEYS] or [(text, {})]
    outcomes = {words.get(as_word(label)) for label, _ in labelled}
    outcome = outcomes.pop()
    return None if outcomes or outcome is None else (outcome, labelled[-1][1])


def as_word(value: object) -> str:
    return re.sub(r"[\s-]+", "_", str(value).strip().strip("\"'`*.。 ").lower())


def as_text(value: object, limit: int) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return value.strip()[:limit].encode(errors="replace").decode() if isinstance(value, str) else ""
