"""What holds for every format."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from recorder.base.errors import CancelledError, RecorderError
from recorder.base.geometry import Box
from recorder.base.progress import Progress
from recorder.importers.detect import import_path
from recorder.store.merge import merge_workspace
from recorder.store.privacy import add_mask, delete_attempt, privacy_of
from recorder.store.workspace import Workspace
from tests.importers import sources
from tests.importers.sources import FORMATS, flags, imported, picture, screens, snapshot, write
from tests.support.command import criticgui, criticgui_json


@pytest.fixture(params=FORMATS)
def source(request, tmp_path):
    return FORMATS[request.param](tmp_path / "Users" / "zhang" / "数据 1")


def zipped(folder):
    return Path(shutil.make_archive(str(folder.parent.with_name("copy")), "zip", folder.parent, folder.name))


def test_importing_again_from_a_zip_changes_nothing_and_brings_back_nothing_deleted(workspace, source):
    first, *others = imported(workspace, source)
    assert all(re.fullmatch("k[0-9a-f]{12}", attempt.id) for attempt in (first, *others))
    delete_attempt(workspace, first, "r1")
    before = snapshot(workspace.root)
    for again in (source, zipped(source)):
        assert "Nothing was new" in import_path(workspace, again).summary
        assert snapshot(workspace.root) == before


def test_a_colleague_who_imports_the_zip_gets_the_same_attempts(workspace, source, tmp_path):
    ours, colleague = imported(workspace, source), Workspace.open(tmp_path / "colleague")
    imported(colleague, zipped(source))
    merged = merge_workspace(workspace, colleague.root)
    assert (merged.attempts, merged.known_attempts, merged.reviews, merged.problems) == (0, len(ours), 0, [])


def test_no_path_user_or_machine_is_stored_and_the_source_is_untouched(workspace, source):
    before = snapshot(source)
    imported(workspace, source)
    assert snapshot(source) == before
    stored = b"".join(snapshot(workspace.root).values()).lower()
    assert b"zhang" not in stored
    assert "数据".encode() not in stored


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gbk", "\n\n")])
def test_files_as_windows_saves_them_read_the_same(workspace, source, tmp_path, encoding, ending):
    clean = imported(Workspace.open(tmp_path / "clean"), source)
    for path in source.rglob("*"):
        if path.suffix in (".json", ".jsonl", ".log", ".txt"):
            path.write_bytes(path.read_text(encoding="utf-8").replace("\n", ending).encode(encoding))
    records = [
        [a.record.model_dump(exclude={"created_at"}) for a in each] for each in (clean, imported(workspace, source))
    ]
    assert records[0] == records[1]


def test_cancelling_leaves_whole_attempts_and_the_next_import_goes_on(workspace, tmp_path):
    source, reports = sources.osworld(tmp_path / "in"), []
    progress = Progress(lambda done, total: done == 1 and progress.cancel())
    with pytest.raises(CancelledError):
        import_path(workspace, source, progress)
    assert len(workspace.catalogue()) == 2
    assert not list(workspace.recordings.glob(".*/*"))
    assert import_path(workspace, source, Progress(lambda *report: reports.append(report))).attempts == 1
    assert [report for report in reports if report[1]] == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_two_imports_at_once(workspace, tmp_path):
    source = sources.osworld(tmp_path / "in", ["pyautogui.click(1, 2)"] * 10)
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(import_path, [workspace] * 2, [source] * 2))
    assert (sum(report.attempts for report in reports), len(workspace.catalogue())) == (10, 10)
    assert [report.problems for report in reports] == [[], []]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "is missing"),
        (b"\x89PNG\r\n", "not a whole PNG"),
        (b"version https://git-lfs.example/v1", "git lfs pull"),
    ],
)
def test_a_damaged_image_marks_the_attempt_until_it_is_restored(workspace, tmp_path, content, said):
    source = sources.agentnet(tmp_path / "in")
    image = source / "images" / "t1-2.png"
    image.write_bytes(content) if content else image.unlink()
    [problem] = import_path(workspace, source).problems
    assert (said in str(problem), problem.where.endswith("t1-2.png")) == (True, True)
    _, marked = imported(workspace, source, problems=1)
    assert (screens(marked), "damaged-source" in flags(marked)) == ((1, None), True)

    add_mask(workspace, marked, Box(0, 0, 9, 9), "r1")
    picture(image, 2)
    imported(workspace, source)
    _, marked, whole = imported(workspace, source)
    assert (marked.set_aside, whole.set_aside, screens(whole)) == (True, False, (1, 2))
    assert len(privacy_of(workspace, whole).masks) == 1


@pytest.mark.parametrize("way", ["../../outside.png", "..\\..\\outside.png", "absolute", "link"])
def test_no_path_is_followed_out_of_the_source(workspace, tmp_path, way):
    picture(outside := tmp_path / "outside.png", 9)
    row = sources.agentnet_row(tmp_path / "in")
    row["traj"][0]["image"] = str(outside) if way == "absolute" else way
    if way == "link":
        try:
            (tmp_path / "in" / "images" / "link").symlink_to(outside)
        except OSError:
            pytest.skip("this user cannot make links")
    assert import_path(workspace, write(tmp_path / "in" / "data.jsonl", row)).problems
    assert [screens(attempt) for attempt in workspace.catalogue()] == [(None, 1), (1, 2)]


def test_what_cannot_be_imported_is_refused_with_what_can(workspace, tmp_path):
    notes = write(tmp_path / "in" / "notes.jsonl", {"a": 1})
    for path in (notes, notes.parent):
        with pytest.raises(RecorderError, match=r"nothing here that can be imported.*OSWorld"):
            import_path(workspace, path)
    with pytest.raises(RecorderError, match="no such file"):
        import_path(workspace, tmp_path / "absent")
    with pytest.raises(RecorderError, match="whole zip"):
        import_path(workspace, write(tmp_path / "cut.zip", "PK"))


def test_the_command_takes_a_folder_of_several_formats_and_names_a_bad_row(workspace, tmp_path):
    root = tmp_path / "toolkit checkout"
    (root / "plans").mkdir(parents=True)
    sources.toolkit(root / "recordings")
    write(root / "agentnet" / "data.jsonl", "{", sources.agentnet_row(root / "agentnet"))
    result = criticgui("import", root, ok=False)
    assert "data.jsonl, line 1: This is not JSON" in result.stderr
    assert "Added 4 attempts, 2 reviews, 1 plan." in result.stdout
    assert sorted(str(row["label"]) for row in criticgui_json("list")) == ["None", "None", "failure", "success"]
