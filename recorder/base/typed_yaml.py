"""YAML as people type and paste it."""

import re

_INDENT = re.compile(r"(?m)^[ \t\xa0\u3000]+")
_ODD_DASH = re.compile(r"(?m)^( *-)[\xa0\u3000]")


def mend_yaml(text: str, keys: str) -> str:
    """Put right the tabs, odd spaces and full-width colons that YAML would refuse or misread. ``keys`` is a pattern."""
    if not any(odd in text for odd in "\t\xa0\u3000："):
        return text
    text = _INDENT.sub(lambda found: found[0].replace("\xa0", " ").replace("\u3000", "  ").expandtabs(2), text)
    text = re.sub(rf"(?im)^( *(?:- +)?(?:{keys})) ?(?:：|:[\xa0\u3000])", r"\1: ", text)
    return _ODD_DASH.sub(r"\1 ", text)
