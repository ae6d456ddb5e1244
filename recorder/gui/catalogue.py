"""A gettext catalogue, which can also recognise English that was formatted before it got here.

Its entries are of three kinds, told apart by their context:

- none, or a word that settles the meaning: a text of the interface, looked up exactly;
- ``message``: something that the core says, matched as a whole;
- ``phrase``: a part from which the core builds a line, replaced wherever it stands.

In the last two, ``{0}`` stands for any text and ``{0:n}`` for a number. What they stand for is copied as it is,
unless the translation writes ``{0:message}`` or ``{0:phrase}``.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

MESSAGE, PHRASE = "message", "phrase"
FIELD = re.compile(r"\{(\d+)(?::(\w+))?\}")
_NUMBER = r"[-+]?\d+(?:[.,]\d+)*(?:e[-+]\d+)?%?"
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) (?=[A-Z`])|\n")
_WORD_EDGE = r"(?:(?<![A-Za-z])|(?![A-Za-z]))"
_QUOTED = re.compile("(“.*”)", re.DOTALL)
_LONGEST_MESSAGE = 1500

Key = tuple[str, str]
"""A context, and the English."""


class _Template:
    def __init__(self, english: str, translation: str) -> None:
        self.translation, self._fields = translation, list(FIELD.finditer(english))
        self._literals = FIELD.split(english)[::3]
        self.weight, self.landmark = sum(map(len, self._literals)), max(self._literals, key=len)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        groups = [f"({_NUMBER})" if field[2] else "(.*?)" for field in self._fields]
        parts = zip(self._literals, [*groups, ""], strict=True)
        body = "".join(re.escape(literal) + group for literal, group in parts)
        return re.compile(_WORD_EDGE + body + _WORD_EDGE, re.DOTALL)

    def spans_sentences(self, found: re.Match[str]) -> bool:
        """A field may have swallowed the end of this message and the start of the next."""
        inner = found.groups() if self._literals[-1] else found.groups()[:-1]
        return any(map(_BETWEEN_SENTENCES.search, inner))


class Catalogue:
    """An empty one leaves everything in English."""

    def __init__(self, entries: Mapping[Key, str]) -> None:
        self._entries = entries
        self._messages, self._phrases = self._templates(MESSAGE), self._templates(PHRASE)

    @classmethod
    def read(cls, path: Path) -> "Catalogue":
        import polib  # Late: English needs none of it.

        entries = polib.pofile(str(path), encoding="utf-8").translated_entries()
        return cls({(entry.msgctxt or "", entry.msgid): entry.msgstr for entry in entries})

    def text(self, english: str, context: str = "") -> str:
        return self._entries.get((context, english), english)

    def message(self, english: str) -> str:
        """One message or several in a row, perhaps after the place that they are about."""
        if not self._messages or len(english) > _LONGEST_MESSAGE:
            return english
        place, colon, rest = english.partition(": ")
        return self._sentences(english) or place + colon + (self._sentences(rest) or rest)

    def phrases(self, english: str) -> str:
        """What stands in “quotation marks” is left alone."""
        parts = _QUOTED.split(english)
        for template in self._phrases:
            parts[::2] = [self._replace(template, part) for part in parts[::2]]
        return "".join(parts)

    def _templates(self, context: str) -> list[_Template]:
        """The most specific first."""
        found = (_Template(key[1], translation) for key, translation in self._entries.items() if key[0] == context)
        return sorted(found, key=lambda template: -template.weight)

    def _sentences(self, english: str) -> str | None:
        if whole := self._match(english, strict=True):
            return whole
        for gap in _BETWEEN_SENTENCES.finditer(english):
            if head := self._match(english[: gap.start()], strict=True):
                return head + gap[0].strip(" ") + self.message(english[gap.end() :])
        return self._match(english, strict=False)

    def _match(self, english: str, *, strict: bool) -> str | None:
        for template in self._messages:
            found = template.pattern.fullmatch(english) if template.landmark in english else None
            if found and not (strict and template.spans_sentences(found)):
                return self._fill(template, found)
        return None

    def _replace(self, template: _Template, text: str) -> str:
        return template.pattern.sub(lambda found: self._fill(template, found), text)

    def _fill(self, template: _Template, found: re.Match[str]) -> str:
        def value(field: re.Match[str]) -> str:
            text = found[int(field[1]) + 1]
            if field[2] == MESSAGE:
                return self.message(text.strip())
            return self.phrases(text) if field[2] == PHRASE else text

        return FIELD.sub(value, template.translation)
