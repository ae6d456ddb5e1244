"""The language of the interface. All that lies below ``gui`` speaks English, and is translated as it is shown."""

import os
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from recorder.base.errors import explain
from recorder.gui.catalogue import Catalogue

CHINESE = "zh-CN"
CHINESE_CATALOGUE = Path(__file__).with_name("locale") / "zh_CN.po"
LANGUAGE_VARIABLE = "CRITICGUI_LANGUAGE"
# Left to itself, a system that is not Chinese may draw the characters in their Japanese forms.
_CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC")

_catalogue = Catalogue({})


def tr(text: str, context: str = "") -> str:
    """A text of the interface, which must be a literal. ``context`` tells two meanings of one text apart."""
    return _catalogue.text(text, context)


def tr_message(text: str) -> str:
    """Something that the core said; never the user's own text. What is unknown stays English."""
    return _catalogue.message(text)


def tr_phrases(text: str) -> str:
    """A line that the core built from parts: an action's description, or a cell of scores."""
    return _catalogue.phrases(text)


def tr_error(error: BaseException, *, with_place: bool = True) -> str:
    problem = explain(error)
    text = sentences(tr_message(problem.what), tr_message(problem.fix))
    return f"{tr_place(problem.where)}: {text}" if problem.where and with_place else text


def tr_place(where: str) -> str:
    """The file's name is the user's; only the line after it is ours."""
    file, _, line = where.rpartition(", line ")
    return tr("{file}, line {line}").format(file=file, line=line) if file and line.isdigit() else where


def sentences(*parts: str) -> str:
    """One after another. A Chinese full stop brings its own space."""
    return "".join(part + " " * (part[-1] not in "。？！") for part in parts if part).rstrip(" ")


def language_for(setting: str, preferred: Iterable[str]) -> str:
    """``preferred`` are the system's languages, best first."""
    if (chosen := os.environ.get(LANGUAGE_VARIABLE) or setting) != "system":
        return chosen
    for locale in map(QLocale, preferred):
        if locale.script() == QLocale.Script.SimplifiedHanScript:
            return CHINESE
        if locale.language() == QLocale.Language.English:
            break
    return "en"


def use_language(app: QApplication, setting: str) -> None:
    """Call it before making widgets."""
    global _catalogue  # noqa: PLW0603
    if language_for(setting, QLocale.system().uiLanguages()) != CHINESE:
        return
    _catalogue = Catalogue.read(CHINESE_CATALOGUE)
    standard = QTranslator(app)
    if standard.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(standard)
    font = app.font()
    font.setFamilies([*font.families(), *_CHINESE_FONTS])
    app.setFont(font)
