"""Reading text files as people save them."""

import codecs
from pathlib import Path

from recorder.base.errors import RecorderError, explain

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, limit: int) -> str:
    """A file of at most ``limit`` bytes, with plain newlines."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise explain(error) from None
    if len(data) > limit:
        raise RecorderError(f"The file is larger than the limit of {limit:,} bytes.", where=path, fix="Shorten it.")
    return decode(data, path)


def decode(data: bytes, where: object) -> str:
    # Guessing libraries take short GBK text for Korean, so the order is fixed.
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1] or ["utf-8-sig", "gb18030"]
    for encoding in encodings:
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise RecorderError("The text is not UTF-8, UTF-16 or GBK.", where=where, fix="Save the file as UTF-8.")
