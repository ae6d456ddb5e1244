"""Commands without the wait for a new interpreter, and what must hold of a workspace after any fault."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import pytest

from recorder.base.files import sha256_of
from recorder.cli.main import main


class Said(NamedTuple):
    ok: bool
    stdout: str
    stderr: str


def run(*arguments, ok=True):
    """``ok=None`` takes either result."""
    stdout, stderr = io.StringIO(), io.StringIO()
    command = mock.patch("sys.argv", ["criticgui", *map(str, arguments)])
    with command, redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as ending:
        main()
    said = Said(not ending.value.code, stdout.getvalue(), stderr.getvalue())
    assert "Unexpected" not in said.stderr, said.stderr
    assert ok in (None, said.ok), said
    return said


def label(attempt_id, reviewer="r9", reason="So it looks."):
    return "label", attempt_id, "--label", "success", "--reason", reason, "--reviewer", reviewer


def listed(*options):
    return {row["id"]: row for row in json.loads(run("list", "--json", *options).stdout)}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_nothing_lost(before, folder):
    """Logs may have grown; all else is as it was."""
    now = files_in(folder)
    for name, content in before.items():
        assert name in now, f"{name} is gone"
        assert now[name].startswith(content) if name.endswith(".jsonl") else now[name] == content, f"{name} changed"


def assert_only_whole_attempts(workspace):
    catalogue = workspace.catalogue()
    assert not catalogue.problems, str(catalogue.problems[0])
    for attempt in catalogue:
        assert not attempt.problems, str(attempt.problems[0])
        checksums = attempt.record.checksums
        assert {file: sha256_of(attempt.path(file)) for file in checksums} == checksums, attempt.id
        spare = {name for name in files_in(attempt.folder) if not name.startswith(("notes/", "reviews/"))}
        assert spare <= {"attempt.json", *checksums}, spare - set(checksums)


def assert_recovers(workspace):
    """The next command tidies up by itself."""
    run("list", "--workspace", workspace.root)
    run("check", "--workspace", workspace.root)
    assert_only_whole_attempts(workspace)
    left = [*workspace.recordings.glob(".staging/*"), *workspace.recordings.glob(".live/*/k*")]
    assert not left, left


def assert_whole_export(out):
    listed_files = json.loads((out / "manifest.json").read_bytes())["files"]
    assert {name: sha256_of(out / name) for name in files_in(out) if name != "manifest.json"} == listed_files
