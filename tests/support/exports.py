"""Small exports in the CriticGUI toolkit's format, whose ids and folders give the answer away."""

import json

from recorder.media.images import encode_png
from tests.support.attempts import screen


def toolkit_row(task="AA09", step=0, label="success", kind=None, **changes):
    """``changes`` are merged into the row's parts: ``review={"task_complete": True}``."""
    variant, position = f"negative-{kind}" if kind else "positive", f"h0l0a{step}"
    uid = f"{task}_{variant}_{position}"
    row = {
        "uid": uid,
        "source": "human_demonstration",
        "meta": {"task_id": task, "software": "Acrobat", "variant": variant, "inst_id": position, "step_id": step},
        "instructions": {"high-level": "Sign it", "low-level": "Type a name", "atomic-level": f"Do {task} no. {step}"},
        "actions": [{"action_type": "left click", "position": [10 + step, 20], "value": None}],
        "action_code": f"pyautogui.click({10 + step}, 20)",
        "media": {"before": f"media/{uid}/before.png", "after": f"media/{uid}/after.png"},
        "review": {
            "label": label,
            "reason": f"SECRET-REASON of {uid}",
            "perturbation": kind and "SECRET-DEVIATION",
            "parent_uid": kind and f"{task}_positive_{position}",
            "reviewer": "SECRET-REVIEWER",
        },
    }
    return row | {key: row[key] | value if isinstance(value, dict) else value for key, value in changes.items()}


def pairs(tasks=2, steps=2):
    """For each step a reference that succeeded and a variant that failed."""
    sides = ("success", None), ("failure", "wrong-target")
    return [toolkit_row(f"T{task}", step, *side) for task in range(tasks) for step in range(steps) for side in sides]


def write_export(folder, rows, after=lambda row: screen("Draft")):
    for row in rows:
        (folder / row["media"]["before"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / row["media"]["before"]).write_bytes(encode_png(screen()))
        (folder / row["media"]["after"]).write_bytes(encode_png(after(row)))
    write_lines(folder / "samples.jsonl", rows)
    return folder


def write_lines(file, rows):
    file.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return file


def read_lines(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def answer(label, reason="It shows.", **more):
    return json.dumps({"reason": reason, "label": label, **more})
