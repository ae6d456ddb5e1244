"""`criticgui plan …`: check, convert, freeze and draft."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recorder.cli.shell import JsonOption, WorkspaceOption, print_json, say, warn

if TYPE_CHECKING:
    from recorder.plan.model import Plan
    from recorder.plan.outline import Problem

app = typer.Typer(help="Check, convert, freeze and draft plans.", no_args_is_help=True, rich_markup_mode=None)
PlanFile = Annotated[Path, typer.Argument(metavar="FILE", help="A .yaml, .txt, .md, .json or .csv plan.")]


@app.command()
def check(file: PlanFile, as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """Check a plan. Errors fail the command; warnings do not."""
    from recorder.plan.files import read_plan_file, refuse_errors
    from recorder.plan.formats.json_plan import flat_list

    reading = read_plan_file(file)
    refuse_errors(reading.errors, file)
    plan = reading.outline.plan(file.stem)
    _warn_of(reading.problems, file)
    if as_json:
        print_json(flat_list(plan))
    else:
        say(_summary(plan))


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN")],
    target: Annotated[Path, typer.Argument(metavar="OUT")],
    workspace: WorkspaceOption = None,
) -> None:
    """Write a plan in the format of OUT's extension: .yaml, .txt, .json or .csv."""
    from recorder.plan.files import convert_file, load_plan

    _warn_of(convert_file(source, target).problems, source)
    say(f"Wrote {target}. {_summary(load_plan(target))}")


@app.command()
def freeze(
    file: PlanFile,
    reviewer: Annotated[str, typer.Option(metavar="ID", help="Who checked it. Default: the reviewer setting.")] = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Sign a checked plan as ground truth, in place."""
    from recorder.base.errors import RecorderError
    from recorder.base.settings import load_settings
    from recorder.plan.files import freeze_file, read_plan_file

    if not (reviewer := reviewer or load_settings().reviewer):
        raise RecorderError("Freezing records who checked the plan.", fix="Add --reviewer ID.")
    plan = freeze_file(file, reviewer)
    _warn_of(read_plan_file(file).problems, file)
    say(_summary(plan))


def _warn_of(problems: "Iterable[Problem]", file: Path) -> None:
    from recorder.plan.files import as_error

    for problem in problems:
        warn(f"{'Error' if problem.blocks else 'Warning'}: {as_error(problem, file)}")


def _summary(plan: "Plan") -> str:
    count = len(plan.steps())
    if plan.frozen is None:
        state = "a draft"
    elif plan.is_frozen:
        state = f"revision {plan.frozen.revision}, frozen by {plan.frozen.by} ({plan.frozen.sha256[:12]})"
    else:
        state = f"a draft, edited since revision {plan.frozen.revision} was frozen"
    return f"{plan.task_id}: {count} step{'s' * (count != 1)}, {state}."
