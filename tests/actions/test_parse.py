import pytest

from recorder.actions.describe import describe_action
from recorder.actions.model import Action, Target
from recorder.actions.parse import parse_code
from recorder.base.errors import RecorderError


def described(code, size=None):
    return "; ".join(describe_action(action) for action in parse_code(code, size))


@pytest.mark.parametrize(
    ("code", "meaning"),
    [
        ("", ""),
        ("import pyautogui; pyautogui.click(x=10, y=20, duration=0.3)", "Click at (10, 20)"),
        ("import pyautogui as pg, time\npg.click((10, 20), button='RIGHT')", "Right-click at (10, 20)"),
        ("from pyautogui import click, write as w\nclick(10.0, 20.7); w('a')", "Click at (10, 20); Type “a”"),
        ("\ufeff    pyautogui.FAILSAFE = False\r\n    doubleClick(10, 20)\r\n", "Double-click at (10, 20)"),
        ("tripleClick(10, 20)", "Triple-click at (10, 20)"),
        ("click(10, 20, clicks=4, button='middle')", "Middle-click ×4 at (10, 20)"),
        ("click(10, 20); click(10, 20)", "Double-click at (10, 20)"),
        ("click(10, 20); time.sleep(1); click()", "Click at (10, 20); Wait 1 s; Click at (10, 20)"),
        ("click()", "Click"),
        ("moveTo(10, 20, 1, pyautogui.easeInQuad); click()", "Click at (10, 20)"),
        ("moveTo(10, 20); move(5, -5); moveTo(None, 9)", "Move to (10, 20); Move to (15, 15); Move to (15, 9)"),
        ("moveTo(10, 20); dragTo(30, 40, button='left')", "Drag from (10, 20) to (30, 40)"),
        ("moveTo(10, 20); drag(5, 0, button='right')", "Right-drag from (10, 20) to (15, 20)"),
        ("moveTo(1, 2); mouseDown(); moveTo(9, 2); moveTo(9, 9); mouseUp()", "Drag from (1, 2) to (9, 9) along a path"),
        ("mouseDown(1, 2); mouseUp(30, 2)", "Drag from (1, 2) to (30, 2)"),
        ("mouseDown(1, 2); sleep(2); mouseUp()", "Click at (1, 2), held 2 s"),
        ("mouseDown(1, 2)", "Hold the left button at (1, 2)"),
        ("moveTo(10, 20); scroll(-3)", "Scroll down 3 at (10, 20)"),
        ("scroll(2, x=10, y=20); hscroll(-1)", "Scroll up 2 and left 1 at (10, 20)"),
        ("typewrite('a\\nb', interval=0.1)", "Type “a⏎b”"),
        ("typewrite(['Return', 'a'])", "Press Enter; Press A"),
        ("write('C:\\Data \\ud83d\\ude00')", "Type “C:\\Data 😀”"),
        ("press('pgdn', presses=3)", "Press Page Down ×3"),
        ("for _ in range(2):\n    press('tab')", "Press Tab; Press Tab"),
        ("hotkey(['ctrl', 'shift', 't']); hotkey('ctrl', '+')", "Press Ctrl+Shift+T; Press Ctrl++"),
        ("keyDown('ctrl'); press('c'); keyUp('ctrl')", "Press Ctrl+C"),
        ("keyDown('ctrl'); keyDown('c'); keyUp('c'); keyUp('ctrl')", "Press Ctrl+C"),
        ("with pyautogui.hold(['ctrl', 'shift']):\n    click(1, 2)", "Ctrl+Shift+click at (1, 2)"),
        ("keyDown('ctrl'); keyDown('alt'); click(1, 2); keyUp('ctrl'); keyUp('alt')", "Ctrl+Alt+click at (1, 2)"),
        ("with hold('alt'):\n    press('tab', 2)", "Hold Alt; Press Tab ×2; Release Alt"),
        ("pyperclip.copy('草稿'); click(1, 2); hotkey('ctrl', 'v')", "Click at (1, 2); Type “草稿”"),
        ("# click(1, 2)\n# a password, not recorded", "Type a password (not recorded)"),
    ],
)
def test_code_as_agents_and_other_tools_write_it(code, meaning):
    assert described(code) == meaning


def test_fractions_of_the_screen_become_pixels():
    code = "pyautogui.moveTo(x=0.25, y=0.5)\npyautogui.dragTo(x=1.0, y=0, button='left')\npyautogui.click(1, 1)"
    assert described(code, (800, 600)) == "Drag from (200, 300) to (799, 0); Click at (1, 1)"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("import os", "not an action"),
        ("os.write(1, 'a')", r"os.write\(\) is not an action"),
        ("computer.terminate(status='success')", "not an action"),
        ("pyautogui.screenshot('a.png')", "not an action"),
        ("while True: pass", "not an action"),
        ("click(x, y)", "not a literal"),
        ("click(1 + 2, 3)", "not a literal"),
        ("write(f'{1}')", "not a literal"),
        ("click('button.png')", "where the pointer is"),
        ("click(1, 2, x=3)", "cannot take x"),
        ("click(1, 2, button='thumb')", "no mouse button"),
        ("click(1e999, 2)", "needs a number"),
        ("click(0.5, 0.5)", "size is not known"),
        ("move(5, 5)", "where the pointer is"),
        ("press('a', presses=0)", "whole number"),
        ("hotkey()", "needs"),
        ("sleep(-1)", "negative"),
        ("pyperclip.copy('a')", "never pasted"),
        ("click(1, 2", "not valid Python"),
        ("for _ in range(10000000000): press('a')", "more than 10,000 calls"),
    ],
)
def test_anything_else_is_refused_with_its_line(line, complaint):
    with pytest.raises(RecorderError, match=f"line 2: .*{complaint}"):
        parse_code(f"press('a')\n{line}")


def test_code_is_never_run(tmp_path):
    made = tmp_path / "made"
    for code in (f"open({str(made)!r}, 'w')", f"pyautogui.write(open({str(made)!r}, 'w').name)"):
        with pytest.raises(RecorderError):
            parse_code(code)
    assert not made.exists()


@pytest.mark.parametrize(
    "code",
    [
        "press('a')\n" * 30_000,
        "press(" + "[" * 5000 + "]" * 5000 + ")",
        "scroll(" + "-" * 50_000 + "1)",
        "".join(" " * depth + "with hold('a'):\n" for depth in range(20)) + " " * 20 + "pass",
        f"for _ in range(9000): write({'a' * 9000!r})",
        "press('\0')",
        "write('\ud83d')",
    ],
    ids=["long", "brackets", "signs", "blocks", "looped text", "null", "half an emoji"],
)
def test_code_beyond_the_limits_is_refused(code):
    with pytest.raises(RecorderError):
        parse_code(code)


def test_a_description_is_short_and_names_what_it_can():
    click = Action(action_type="left click", position=(1, 2), target=Target(name="OK", role="button"), outside=True)
    assert describe_action(click) == "Click “OK” at (1, 2), outside the recorded area"
    assert describe_action(Action(action_type="write", value="a" * 500)) == f"Type “{'a' * 39}…”"
