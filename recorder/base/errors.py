"""Errors that the user can act on. Anything else that is raised is a bug."""

import errno


class RecorderError(Exception):
    """What went wrong, where, and what to do; shown to the user as it is."""

    def __init__(self, what: str, *, where: object = None, fix: str = "") -> None:
        super().__init__(what)
        self.what = what
        self.where = "" if where is None else str(where)
        self.fix = fix

    def __str__(self) -> str:
        message = f"{self.where}: {self.what}" if self.where else self.what
        return f"{message} {self.fix}".strip()


class CancelledError(RecorderError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")


_OS_FIXES = {
    errno.ENOSPC: ("The disk is full.", "Free some space, then try again."),
    errno.EDQUOT: ("Your share of the disk is full.", "Free some space, then try again."),
    errno.EFBIG: ("The disk takes no file this large.", "Use another disk, or raise the limit on file sizes."),
    errno.EIO: ("The disk failed to read or write.", "Check that it is connected, then try again."),
    errno.EROFS: ("This place is read-only.", "Choose a folder that you can write to."),
    errno.EACCES: ("Permission was denied.", "Check its permissions, and close any program that holds it."),
    errno.EPERM: ("Permission was denied.", "Check its permissions, and close any program that holds it."),
    errno.ENOENT: ("There is no such file or folder.", "Check the path."),
    errno.EISDIR: ("This is a folder.", "Name a file."),
    errno.ENOTDIR: ("A file stands where a folder is needed.", "Check the path."),
}


def stops_all_writing(error: BaseException) -> bool:
    """Work on many items ends at such an error, rather than reporting it for each."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)


def explain(error: BaseException, where: object = None) -> RecorderError:
    """Any exception as a message for the user. ``where`` serves if the system names no file, as when a write fails."""
    if isinstance(error, RecorderError):
        return error
    if isinstance(error, OSError):
        what, fix = _OS_FIXES.get(error.errno or 0, (f"{error.strerror or error}.", ""))
        return RecorderError(what, where=error.filename or where, fix=fix)
    return RecorderError(
        f"Unexpected {type(error).__name__}: {error}.",
        fix="This is a fault in the recorder. Please report it; CRITICGUI_DEBUG=1 prints the details.",
    )
