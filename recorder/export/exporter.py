"""Exporting: choose the samples, pack each one's evidence, and hand it to the format's writer."""

import os
import shutil
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from recorder.base.errors import RecorderError
from recorder.base.progress import Progress
from recorder.base.settings import load_settings
from recorder.export.describing import public_id
from recorder.export.destination import building, checked_destination, write_manifest
from recorder.export.evidence import Packed, Packer, RefusedError
from recorder.export.formats.criticgui import CriticGuiWriter
from recorder.export.options import ExportOptions
from recorder.export.selection import Candidate, LeftOut, survey
from recorder.export.splits import assign_splits
from recorder.store.workspace import Workspace

_THREADS = min(os.cpu_count() or 1, 4)


@dataclass
class ExportResult:
    folder: Path
    samples: int = 0
    left_out: list[LeftOut] = field(default_factory=list)


def export_dataset(
    workspace: Workspace, out: Path, options: ExportOptions = ExportOptions(), progress: Progress | None = None
) -> ExportResult:
    progress, settings = progress or Progress(), load_settings()
    result = ExportResult(checked_destination(workspace, out))
    candidates = survey(workspace, settings.review.required_reviews)
    result.left_out = [each.blocked for each in candidates if each.blocked]
    with building(result.folder) as folder:
        packer = Packer(folder, options, workspace.root, settings.review.required_reviews, "", progress)
        with CriticGuiWriter(folder, options) as writer:
            for each in progress.track(sorted((c for c in candidates if not c.blocked), key=lambda c: c.id)):
                writer.add(packer.pack(each).sample)
                result.samples += 1
            writer.finish()
        write_manifest(folder, {}, progress)
    return result
