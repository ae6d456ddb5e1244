import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from recorder.actions.describe import describe_action
from recorder.actions.parse import parse_code
from recorder.base.errors import RecorderError
from recorder.gui import language
from recorder.gui.attempt_wording import hint_text
from recorder.gui.catalogue import Catalogue
from recorder.gui.language import CHINESE_CATALOGUE, language_for, tr_error, tr_message, tr_phrases
from recorder.importers.report import Tally
from scripts.translations import fields_of, texts_in_source, translations

_MEND = "Run `python -m scripts.translations`, and fill in recorder/gui/locale/zh_CN.po."


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue.read(CHINESE_CATALOGUE)


@pytest.fixture
def chinese(catalogue, monkeypatch):
    monkeypatch.setattr(language, "_catalogue", catalogue)


def test_every_text_has_a_translation_with_the_same_fields():
    known = translations()
    assert [key for key in texts_in_source() if not known.get(key)] == [], _MEND
    assert [key for key, text in known.items() if text and fields_of(key, text) != fields_of(key, key[1])] == []


@pytest.mark.parametrize(
    ("setting", "preferred", "expected"),
    [
        ("system", ["zh-Hans-CN", "en-US"], "zh-CN"),
        ("system", ["de-DE", "zh-SG"], "zh-CN"),
        ("system", ["en-GB", "zh-CN"], "en"),
        ("system", ["zh-TW"], "en"),
        ("system", ["C"], "en"),
        ("en", ["zh-CN"], "en"),
        ("zh-CN", ["en-US"], "zh-CN"),
    ],
)
def test_the_system_is_followed_unless_the_setting_says_otherwise(monkeypatch, setting, preferred, expected):
    monkeypatch.delenv("CRITICGUI_LANGUAGE")
    assert language_for(setting, preferred) == expected


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("3 of 40 frames were dropped; the times are still true.", "40 帧中丢失了 3 帧；时间仍然准确。"),
        ("This subtask has no steps.", "此子任务下没有步骤。"),
        (
            "The take did not start. C:\\a: This is a folder. Name a file.",
            "录制未能开始。C:\\a: 这是一个文件夹。请指定一个文件。",
        ),
        ("Open question: The disk is full. {0} \\1", "待定问题：The disk is full. {0} \\1"),
        ("The disk is full. Nobody has written this.", "磁盘已满。Nobody has written this."),
        ("Nobody has written this: or this.", "Nobody has written this: or this."),
        (
            Tally(attempts=2, reviews=1, known=3).summary(["OSWorld results"]),
            "已读取：OSWorld 结果。已添加 2 个尝试, 1 条评审。\n已存在：3。",
        ),
    ],
    ids=["numbers", "nouns", "nested", "user's text", "half known", "unknown", "import"],
)
def test_a_message_of_the_core_is_translated_as_it_is_shown(chinese, english, expected):
    assert tr_message(english) == expected


def test_a_file_s_name_and_a_user_s_hint_stay_as_they_are(chinese):
    error = RecorderError("This is not valid YAML (x).", where="Damaged, line 3", fix="Correct it.")
    assert tr_error(error) == "Damaged，第 3 行: 这不是有效的 YAML（x）。请更正。"
    assert hint_text("Ask again.") == "Ask again."
    assert hint_text("First complete this step, then act as usual.") == "先完成此步骤，再照常操作。"


@pytest.mark.parametrize(
    "call",
    [
        "click(1, 2)",
        "doubleClick(1, 2)",
        "rightClick(1, 2)",
        "moveTo(1, 2)",
        "moveTo(1, 2); pyautogui.dragTo(30, 40)",
        "mouseDown(1, 2)",
        "scroll(-3, 1, 2)",
        "hscroll(3)",
        "press('f5', presses=2)",
        "keyDown('f5')",
        "sleep(1.5)",
    ],
)
def test_no_english_is_left_in_an_action_s_description(chinese, call):
    for action in parse_code(f"pyautogui.{call}"):
        assert not re.search("[a-z]{2}", tr_phrases(describe_action(action)))


def test_typed_text_and_the_names_of_keys_are_not_translated(chinese):
    assert tr_phrases("Type “click” and “drag 1 of 2”") == "输入“click” and “drag 1 of 2”"
    assert tr_phrases("Press Scrolllock") == "按下 Scrolllock"


def test_the_app_starts_in_chinese(workspace, write_settings, monkeypatch):
    monkeypatch.delenv("CRITICGUI_LANGUAGE")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    write_settings(language="zh-CN")
    command = [sys.executable, "-m", "tests.app.window_texts"]
    said = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2], stdin=subprocess.DEVNULL))
    assert said["menus"] == ["文件(&F)", "评判模型", "帮助(&H)"]
    wanted = {"plan": "起草计划…", "record": "开始录制", "review": "有帮助", "dataset": "导出…", "critic": "运行基线"}
    assert {page: text for page, text in wanted.items() if text in said[page]} == wanted
    assert any(text.startswith("没有尝试 'Cancel'。") for text in said["error"])
    assert any("确定" in text for text in said["error"]), "Qt's own buttons"
    assert said["stored"] == "There is no attempt 'Cancel'."
