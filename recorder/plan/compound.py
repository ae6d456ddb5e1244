"""Noticing that one step is really several, in English or Chinese."""

import re
from functools import lru_cache

_VERBS = (
    "(?:(?:double|right|left|triple)[- ])?click|tap|type|press|hit|select|choose|pick|enter|drag|scroll|open|close|"
    "tick|untick|check|uncheck|toggle|hover|paste|save|confirm|set|go to|switch to|turn (?:on|off)"
)
_CHINESE_VERBS = (
    "点击|单击|双击|右击|右键|点选|输入|键入|按下|按|选择|选中|勾选|拖动|拖拽|滚动|打开|关闭|粘贴|保存|回车"
)
_JOINT = re.compile(
    r"(?:[,;.] ?| )(?:and )?(?:[Tt]hen|[Aa]fter that|[Aa]fterwards),? "
    rf"|(?:,? and |, )(?=(?:{_VERBS})(?: |\.?$)(?!box))"
    rf"|[;.] (?=(?i:{_VERBS}) )"
    r"|[，,；;。]? ?(?:然后再?|接着|随后|之后再)[，,]?"
    rf"|(?:[，,；;。] ?(?:再|并且?|最后)?|(?<!合)并且?|之?(?<![最向往前然])后[，,]?再?|再)"
    rf"(?=(?:{_CHINESE_VERBS})(?!框|钮|栏))"
)
_QUOTED = re.compile(r"""("[^"]*"|“[^“”]*”|‘[^‘’]*’|「[^「」]*」|《[^《》]*》|`[^`]*`|(?<!\w)'[^']*'(?!\w))""")
_ONE_GESTURE = re.compile(r"(?i)\bhold(ing)?\b|^(click|press|select)$|按住")
_PLACE = re.compile(r"(?i)(in|on|at|under|from|with|when|if|to|once)\b[^,]*|[在从][^，,]*[中里上下内]")
_ANY_VERB = re.compile(rf"(?i)\b(?:{_VERBS})\b|{_CHINESE_VERBS}")


@lru_cache(maxsize=20_000)
def split_step(text: str) -> tuple[str, ...]:
    """The steps that the text seems to hold; just one if it is atomic."""
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    parts, start = [], 0
    for joint in _JOINT.finditer(masked):
        before = masked[start : joint.start()].strip()
        in_sequence = re.search("(?i)then|after|and|然后|接着|随后|再|并", joint[0])
        # "In the dialog, click OK" has a comma, but only one action.
        acts = before and (in_sequence or (_ANY_VERB.search(before) and not _PLACE.fullmatch(before)))
        if acts and not _ONE_GESTURE.search(before) and masked[joint.end() :].strip(" .。"):
            parts.append(text[start : joint.start()].strip())
            start = joint.end()
    parts.append(text[start:].strip())
    if text[:1].isupper():
        parts = [part[:1].upper() + part[1:] for part in parts]
    return tuple(parts)
