"""The benchmark's figures, from its logs and from the attempts themselves."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from benchmarks.figures import Figure, report
from benchmarks.vary.tasks import BenchmarkFolder, BenchmarkTask
from recorder.base.geometry import Point
from recorder.media.changes import changed_regions
from recorder.media.states.comparison import compare_screens
from recorder.media.still_record import Still
from recorder.store.attempt import HARMLESS, TWIN, is_mistake
from recorder.store.stored import StoredAttempt

_MEANT_TO_DIFFER = "precondition-unmet", "already-done"
_SHUFFLES = 2000
Comparisons = dict[str, dict[str, Any]]


class Performed(NamedTuple):
    task: BenchmarkTask
    kind: str
    attempt: StoredAttempt
    reference: StoredAttempt


def performed_in(folder: BenchmarkFolder, tasks: Sequence[BenchmarkTask]) -> list[Performed]:
    found = []
    for task in tasks:
        attempts = {each.id: each for each in folder.attempts(task)}
        made = (each for each in sorted(attempts.values(), key=lambda each: each.id))
        found += [
            Performed(task, one.variant.kind, one, attempts[one.record.parent or ""]) for one in made if one.variant
        ]
    return found


def print_figures(folder: BenchmarkFolder, tasks: Sequence[BenchmarkTask]) -> None:
    names, performed = [task.name for task in tasks], performed_in(folder, tasks)
    lines = [line for line in folder.lines("runs") if line["task"] in names]
    print("task                attempts  s each  load  replays  first try  reached  repeats  failed")
    for name in names:
        if own := [line for line in lines if line["task"] == name]:
            states, replays = Counter(line["state"] for line in own), [line for line in own if "tries" in line]
            seconds = sum(line["seconds"] for line in own) / max(states["saved"], 1)
            row = f"{name:<20}{states['saved']:>8}{seconds:>8.1f}{mean(line['load'] for line in own):>6.1f}"
            row += f"{len(replays):>9}{sum(map(_at_first_try, replays)):>11}{len(replays) - states['not-reached']:>9}"
            print(f"{row}{states['repeats']:>9}{states['failed']:>8}")
    print("kinds:", ", ".join(f"{kind} {n}" for kind, n in Counter(each.kind for each in performed).most_common()))
    planted = [line for line in folder.lines("planted") if line["task"] in names]
    compared = _compared(folder, performed)
    report(_run_figures(lines, performed, compared))
    report(_planted_figures(planted))
    report(_giveaways(performed, compared))


def _run_figures(lines: list[dict[str, Any]], performed: list[Performed], compared: Comparisons) -> Iterator[Figure]:
    replays = [line for line in lines if "tries" in line]
    starts = [each.attempt.record.start_state for each in performed if each.kind not in _MEANT_TO_DIFFER]
    yield Figure("Attempts recorded", len(performed), at_least=540)
    yield Figure("Wall time for each", sum(line["seconds"] for line in lines) / max(len(performed), 1), "s", 12)
    yield _share("Stored starts that match", [bool(start and start.result == "matches") for start in starts], 98)
    yield _share("Stored starts with traces", [bool(start and start.traces) for start in starts])
    yield _share("Replays that reached their step at the first try", [*map(_at_first_try, replays)])
    yield _share("Replays that reached their step", [line["state"] != "not-reached" for line in replays], 98)
    groups = {TWIN: "Twins", HARMLESS: "Harmless variations"}
    for name in (*groups.values(), "Mistakes"):
        members = (one for one in performed if groups.get(one.kind, "Mistakes") == name)
        yield _share(f"{name} that end as their reference", [compared[one.attempt.id]["ends_alike"] for one in members])


def _planted_figures(lines: list[dict[str, Any]]) -> Iterator[Figure]:
    results = [start["result"] for line in lines for start in line["stored"]]
    yield _share("Planted differences that stopped the replay", [line["stopped"] for line in lines], 100)
    yield Figure(f"Stored as matching, of {len(results)} stored with --anyway", results.count("matches"), at_most=0)


def _giveaways(performed: list[Performed], compared: Comparisons) -> Iterator[Figure]:
    """Whether a property tells likely successes from mistakes. Each is taken against its own step's average."""
    fair = [each for each in performed if each.kind not in _MEANT_TO_DIFFER and each.attempt.actions]
    errs = np.array([is_mistake(each.kind) for each in fair])
    if errs.all() or not errs.any():
        return
    parents = np.array([each.reference.id for each in fair])
    steps, random = [np.flatnonzero(parents == parent) for parent in np.unique(parents)], np.random.default_rng(0)
    shuffled = np.tile(errs, (_SHUFFLES, 1))
    for step in steps:
        shuffled[:, step] = random.permuted(shuffled[:, step], axis=1)
    properties = {
        "Pointer start": [math.dist(*(_pointer(one.record.before) or (0, 0) for one in each[2:])) for each in fair],
        "Clip length": [each.attempt.record.duration for each in fair],
        "Time to the first action": [each.attempt.actions[0].start for each in fair],
        "Before-still's changed area": [compared[each.attempt.id]["changed_area"] for each in fair],
    }
    for name, measured in properties.items():
        values = np.array(measured, float)
        for step in steps:
            values[step] -= values[step].mean()
        seen, by_chance = _best_cut(values, errs[None])[0], _best_cut(values, shuffled)
        yield Figure(f"{name}: balanced accuracy (by chance {by_chance.mean():.3f})", seen)
        yield Figure(f"{name}: p, shuffling within steps", float(np.mean(by_chance >= seen - 1e-9)))


def _best_cut(values: Any, labellings: Any) -> Any:
    """For each labelling, the balanced accuracy of the best threshold, either way round."""
    order = np.argsort(values)
    errs, cuts = labellings[:, order], np.diff(values[order], append=np.inf) > 1e-9
    lead = errs.cumsum(axis=1) / errs[0].sum() - (~errs).cumsum(axis=1) / (~errs[0]).sum()
    return 0.5 + abs(lead[:, cuts]).max(axis=1) / 2


def _compared(folder: BenchmarkFolder, performed: list[Performed]) -> Comparisons:
    """By attempt. It is logged, since reading every still again would take minutes."""
    known = {line["attempt"] for line in folder.lines("compared")}
    for each in (each for each in performed if each.attempt.id not in known):
        starts = (attempt.pixels(attempt.record.stills[0], pointer=False) for attempt in (each.reference, each.attempt))
        boxes = changed_regions(*starts, ignore=each.task.uncompared)  # Every pixel, a caret and traces too.
        area = sum(box.width * box.height for box in boxes)
        folder.log("compared", {"attempt": each.attempt.id, "ends_alike": ends_alike(each), "changed_area": area})
    return {line["attempt"]: line for line in folder.lines("compared")}


def ends_alike(each: Performed) -> bool:
    """By the recorder's own comparison, but for the task's clock and ignored areas."""
    one, other = each.reference.record.after, each.attempt.record.after
    assert one and other
    pictures = each.reference.pixels(one, pointer=False), each.attempt.pixels(other, pointer=False)
    pointers = _pointer(one), _pointer(other)
    return not compare_screens(*pictures, ignore=each.task.uncompared, pointers=pointers).differences


def _pointer(still: Still | None) -> Point | None:
    return still.pointer.position if still and still.pointer else None


def _at_first_try(line: dict[str, Any]) -> bool:
    return bool(line["tries"] == 1 and line["state"] != "not-reached")


def _share(name: str, answers: list[bool], at_least: float | None = None) -> Figure:
    return Figure(f"{name} ({sum(answers)} of {len(answers)})", 100 * mean(answers or [0]), "%", at_least=at_least)
