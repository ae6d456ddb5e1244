"""The `export` command."""

from pathlib import Path

from recorder.cli.shell import WorkspaceOption, open_workspace, say, warn


def export(out: Path, workspace: WorkspaceOption = None) -> None:
    """Export the reviewed samples."""
    from recorder.export.exporter import export_dataset

    result = export_dataset(open_workspace(workspace), out)
    for left_out in result.left_out:
        warn(f"Left out {left_out}")
    say(f"Exported {result.samples} samples to {result.folder}.")
