"""Record, label and export data that teaches and tests GUI critics.

Only the names in ``__all__`` are public. Every submodule is internal and may change.

    for sample in recorder.open_dataset("my-export"):
        print(sample.instructions.step, sample.label, sample.after)
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["Dataset", "RecorderError", "Sample", "__version__", "open_dataset"]

if TYPE_CHECKING:
    from recorder.api import Dataset, RecorderError, Sample, open_dataset
else:

    def __getattr__(name: str) -> object:
        """On first use, so that the command and the capture process start without them."""
        if name in __all__:
            return getattr(import_module("recorder.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
