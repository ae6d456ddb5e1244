"""WorldGUI's actor-critic logs: actorcritic/<task id>/request/data-<step>.json, with both screenshots beside it."""

import base64
import contextlib
import re
from collections.abc import Iterator
from functools import partial

from recorder.base.errors import RecorderError
from recorder.base.messages import Message
from recorder.base.records import Model
from recorder.base.text import whole_characters
from recorder.importers.evidence import ImportedEvidence
from recorder.importers.files import LooseText, SourceFiles
from recorder.importers.incoming import Incoming, hint, stable_id, unplanned_step
from recorder.media.still_record import StillKind
from recorder.store.archives import Name
from recorder.store.attempt import Origin, Task
from recorder.store.reviews import Review

_REQUEST = re.compile(r"data-(\d{1,6})\.json")
_NUMBERING = re.compile(r"^\s*(sub-subtask|subtask|task|子任务|任务)\s*[\d.]+\s*[:：]\s*", re.IGNORECASE)
_KINDS: tuple[StillKind, StillKind] = ("before", "after")


class _Request(Model):
    current_action: LooseText
    current_task: LooseText = ""
    software_name: LooseText = ""
    task_id: LooseText = ""
    screenshot: list[str] | None = None
    history: object = None


class _PlannersRequest(Model):
    query: LooseText = ""


class _Response(Model):
    state: LooseText = ""
    code: LooseText = ""


def is_request(files: SourceFiles, name: Name) -> bool:
    """The agent's other modules log requests under the same names, but with one screenshot."""
    found = _REQUEST.fullmatch(name.name)
    return bool(found) and (
        "actorcritic" in files.full_parts(name.parent)[-3:]
        or files.has(_screenshot(name, 1))
        or files.has(_response(name))
    )


def read(files: SourceFiles, name: Name) -> Iterator[Incoming]:
    request, number = _Request.model_validate(files.json(name)), _number(name)
    task_id = request.task_id or stable_id(files.full_parts(name.parent)[-2:])
    # A rerun has the same task id and step numbers, and only its pictures tell it apart.
    first = min((each for each in files.listing(name.parent).files if _REQUEST.fullmatch(each.name)), key=_number)
    run = stable_id("worldgui", task_id, *(files.digest(_screenshot(first, side)) for side in (0, 1)))
    pictures = request.screenshot or [files.digest(_screenshot(name, side)) for side in (0, 1)]
    attempt_id = stable_id("worldgui", task_id, number, request.current_action, pictures)
    goal = _goal(files, name.parent.parent)
    yield Incoming(
        id=attempt_id,
        where=files.where(name),
        source="agent_exploration",
        task=Task(task_id=task_id, software=request.software_name, query=goal),
        step=unplanned_step(run, number, goal, _NUMBERING.sub("", _instruction(request)).strip()),
        run=run,
        origin=Origin(format="worldgui", agent="WorldGUI", trajectory=task_id, source_id=str(number)),
        is_reading=True,
        gather=partial(_gather, name, request),
        review=_hint(attempt_id, files.record(_Response, _response(name))),
    )


def _goal(files: SourceFiles, task_folder: Name) -> str:
    """Only the planner was sent it. Its folder for the task lies beside the actor-critic's, if the source has both."""
    folder = task_folder.parent.parent / "planner_critic" / task_folder.name / "request"
    asked = [each for each in files.listing(folder).files if _REQUEST.fullmatch(each.name)]
    request = files.record(_PlannersRequest, min(asked, key=_number)) if asked else None
    return request.query if request else ""


def _number(request: Name) -> int:
    return int(request.stem.removeprefix("data-"))


def _screenshot(request: Name, side: int) -> Name:
    return request.with_name(f"screenshot-{_number(request)}-{side}.png")


def _response(request: Name) -> Name:
    return request.parent.parent / "response" / f"actioncritic-{_number(request)}.json"


def _instruction(request: _Request) -> str:
    """The subtask that the actor was given. A pickle is never opened, but the history may name it beside its code."""
    if not _is_pickle(request.current_task):
        return request.current_task
    match request.history:
        case [*_, {"task": str(task), "code": [*_, code]}] if code == request.current_action and not _is_pickle(task):
            return whole_characters(task)
    return ""


def _is_pickle(text: str) -> bool:
    with contextlib.suppress(ValueError):
        data = base64.b64decode(text.replace("\n", ""), validate=True)
        return data.startswith(b"\x80") or (len(data) > 12 and data.endswith(b"."))
    return False


def _hint(attempt_id: str, response: _Response | None) -> Review | None:
    if response is None or response.state not in ("<Next>", "<Critic>"):
        return None
    accepted = response.state == "<Next>"
    reason = f"The agent's critic {'accepted' if accepted else 'rejected'} it, and saved no reason."
    if response.code.strip() and not accepted:
        reason += f" It went on with:\n{response.code.strip()}"
    return hint(attempt_id, "worldgui", success=accepted, reason=reason)


def _gather(name: Name, request: _Request, evidence: ImportedEvidence) -> None:
    for side, kind in enumerate(_KINDS):
        file = _screenshot(name, side)
        if evidence.files.has(file) or not request.screenshot or len(request.screenshot) != len(_KINDS):
            evidence.add_named_still(kind, file.parent, file.name)
        else:
            with evidence.optional(Message("screenshot")):
                evidence.add_still(kind, _decoded(request.screenshot[side]), evidence.files.where(name))
    evidence.read_agents_code(request.current_action, ["windows"])


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text.rpartition(",")[2])
    except ValueError:
        raise RecorderError("A screenshot in it is not base64.") from None
