import errno
from dataclasses import replace

import pytest

from recorder.base.errors import RecorderError
from recorder.plan import document as document_module
from recorder.plan.document import PlanDocument
from recorder.plan.editing import block, indent, outdent
from recorder.plan.files import load_plan

PLAN = "h0: Sign\nl0: Open\na0: Click Tools\na1: Click Sign\na2: Click Add\n"


@pytest.fixture
def document(tmp_path):
    (tmp_path / "sign.txt").write_text(PLAN)
    return PlanDocument(tmp_path / "sign.txt")


def retype(document, old, new):
    assert old in document.text
    document.type_text(document.text.replace(old, new, 1))
    document.sync()


def test_a_step_that_is_cut_saved_and_pasted_elsewhere_is_the_same_step(document):
    first, *others = document.plan.step_ids()
    retype(document, "a0: Click Tools\n", "")
    retype(document, "a2: Click Add\n", "a2: Click Add\na3: Click Tools\n")
    assert load_plan(document.path).step_ids() == [*others, first]


def test_a_copy_that_is_pasted_above_and_reworded_is_the_new_step(document):
    ids = document.plan.step_ids()
    retype(document, "a1: Click Sign\n", "a7: Click Sign\na1: Click Sign\n")
    retype(document, "a7: Click Sign", "a7: Click Signs")
    saved = load_plan(document.path).step_ids()
    assert [saved[0], *saved[2:]] == ids


def test_outdenting_a_step_and_indenting_it_again_gives_it_back_its_id(document):
    document.freeze("r1")
    for edit in (outdent, indent):
        items = document.outline.items
        document.apply(replace(document.outline, items=edit(items, block(items, 3)).items))
    assert document.plan.step_ids() == load_plan(document.path).step_ids()


def test_undoing_past_a_freeze_never_reuses_its_revision(document):
    retype(document, "Tools", "All tools")
    document.freeze("r1")
    document.undo()
    assert "Click Tools" in document.text
    assert not document.plan.is_frozen
    document.freeze("r1")
    assert document.plan.frozen.revision == 2


@pytest.mark.parametrize("saved", [True, False])
def test_both_versions_survive_when_another_program_writes_the_file(document, saved):
    document.type_text(PLAN + "a3: Mine\n")
    if saved:
        document.sync()
    document.path.write_text(PLAN + "a3: Someone else's\n")
    change = document.sync()
    assert change.conflict is not saved
    assert "Mine" in change.copy.read_text()
    assert "Someone else's" in document.text
    document.undo()
    document.sync()
    assert "Mine" in document.path.read_text()


def test_a_deleted_file_is_reported_and_written_again_by_an_edit(document):
    document.path.unlink()
    with pytest.raises(RecorderError, match="deleted"):
        document.sync()
    retype(document, "Add", "Insert")
    assert len(load_plan(document.path).steps()) == 3


def test_edits_that_cannot_be_saved_are_there_after_a_crash(document, monkeypatch):
    def held_by_excel(path, text):
        raise PermissionError(errno.EACCES, "in use")

    with monkeypatch.context() as patch, pytest.raises(RecorderError, match="edits are kept"):
        patch.setattr(document_module, "write_plan_text", held_by_excel)
        retype(document, "Add", "Insert")
    reopened = PlanDocument(document.path)
    assert reopened.recovered
    reopened.sync()
    assert "Click Insert" in document.path.read_text()
    assert not PlanDocument(document.path).recovered
