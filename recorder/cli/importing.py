"""The `import` command."""

from pathlib import Path
from typing import Annotated

import typer

from recorder.base.errors import RecorderError
from recorder.cli.shell import WorkspaceOption, open_workspace, progress_bar, say, warn


def import_path(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Another workspace, or a zip of one.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Merge a colleague's work into this workspace. Importing twice changes nothing."""
    from recorder.store.merge import merge_workspace

    with progress_bar("Importing") as progress:
        report = merge_workspace(open_workspace(workspace), path.expanduser(), progress)
    say(report.summary())
    for plan in report.other_plans:
        say(f"Their version of a plan differs from yours, and was saved beside it: {plan}")
    for problem in report.problems:
        warn(problem)
    if report.problems:
        raise RecorderError("What is named above was left out; everything else came in.", where=path)
