"""The workspace of format 1 under data/. The real commands made it, and it must never be made again or edited."""

import json
import shutil
from pathlib import Path

from recorder.store.workspace import Workspace

DATA = Path(__file__).parent / "data" / "format-1"
REFERENCE, VARIANT, RE_PAIRING, SETTLED = "k44bf40dcf661", "kc3129eb953b3", "k6b3f7e4fd608", "kb8fb4e638be2"
SET_ASIDE, INCOMPLETE, AGENTS, IMPORTED = "k1238fd9209db", "k1ce1d7a84fd3", "kebff6f7ed034", "k9427e7da3a47"
EXPORTED = {REFERENCE, VARIANT, RE_PAIRING, SETTLED, AGENTS, IMPORTED}
ALL = EXPORTED | {SET_ASIDE, INCOMPLETE}


def copy_to(root):
    shutil.copytree(DATA / "workspace", root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return Workspace(root)


def rows_in(export):
    return {row["uid"]: row for row in map(json.loads, (export / "samples.jsonl").read_bytes().splitlines())}
