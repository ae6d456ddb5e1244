"""Making the environment that run.py and test.py use. It needs nothing but Python itself."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

# Debian's and Ubuntu's names. The wheels bring all that Windows and macOS need.
APP_PACKAGES = (
    *("libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libx11-data", "libx11-xcb1"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0", "libxcb-render-util0"),
    *("libxcb-shape0", "libxcb-shm0", "libxcb-sync1", "libxcb-xfixes0", "libxcb-xkb1", "libxkbcommon-x11-0"),
    *("fonts-dejavu-core", "fonts-noto-cjk"),
)
# Private and nested displays, their accessibility, and the same paths for applications that run side by side.
VIRTUAL_DISPLAY_PACKAGES = ("xvfb", "xserver-xephyr", "openbox", "dbus", "at-spi2-core", "bubblewrap")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def prepare(packages: Sequence[str], extra: str = "") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  (this script is what an older Python meets first)
        sys.exit("CriticGUI needs Python 3.11 or later. Install it, then run this again with it.")
    is_ready = _has_python_packages(extra)
    if not is_ready:
        _make_environment()
    with ThreadPoolExecutor() as beside:  # Each of the two takes a minute, and one core.
        system = beside.submit(_install_system_packages, packages) if sys.platform == "linux" else None
        if not is_ready:
            _install_python_packages(extra)
        if system:
            system.result()


def hand_over(*arguments: str) -> None:
    """Become the environment's Python where the system allows, so that signals and the exit code are its own."""
    command = [str(PYTHON), *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            try:
                process.wait()
            except KeyboardInterrupt:  # The console gave Ctrl+C to the child too, which ends in its own time.
                continue
    sys.exit(process.returncode)


def _install_system_packages(packages: Sequence[str]) -> None:
    if not shutil.which("apt-get"):
        if not _has_python_packages(""):
            say(f"If something is missing, install your distribution's equivalents of: {' '.join(packages)}")
        return
    missing = _missing(packages)
    if not missing:
        return
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    rights = _root_rights()
    if rights is not None:
        say(f"Installing system packages: {' '.join(missing)}")
        quietly = [*rights, "env", "DEBIAN_FRONTEND=noninteractive"]
        subprocess.run([*quietly, "apt-get", "update", "-qq"], stdout=sys.stderr, check=False)
        if subprocess.run([*quietly, *install], stdout=subprocess.DEVNULL, check=False).returncode == 0:
            return
    say(f"Some system packages are missing. Install them with:\n  sudo apt-get update && sudo {shlex.join(install)}")


def _missing(packages: Sequence[str]) -> list[str]:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    present = {name for line in lines if line.startswith("installed ") for name in line.replace(",", " ").split()}
    return [name for name in packages if name not in present]


def _root_rights() -> "list[str] | None":
    """What to put before a command to run it as root without asking; None if that is not allowed."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    allowed = shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True, check=False)
    return ["sudo", "-n"] if allowed and allowed.returncode == 0 else None


def _stamp(extra: str) -> Path:
    return FOLDER / f"installed-{extra or 'app'}.txt"


def _wanted() -> str:
    sources = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    return hashlib.sha256(sources + bytes(ROOT)).hexdigest()


def _has_python_packages(extra: str) -> bool:
    stamps = _stamp(extra), _stamp("dev")
    return PYTHON.exists() and any(each.read_text() == _wanted() for each in stamps if each.exists())


def _make_environment() -> None:
    say("Making the Python environment in .venv. This takes a minute or two, once.")
    if not _works(PYTHON, "-m", "pip", "--version"):
        if sys.platform == "linux" and not _works(sys.executable, "-m", "ensurepip", "--version"):
            _install_system_packages([f"python3.{sys.version_info.minor}-venv"])
        _run(sys.executable, "-m", "venv", "--clear", FOLDER)


def _install_python_packages(extra: str) -> None:
    target = f".[{extra}]" if extra else "."
    _run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-c", "requirements.lock", "-e", target)
    point_at_source(FOLDER, ROOT)
    if sys.platform == "linux":  # Its evdev needs a compiler, and is of no use on X11.
        lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
        pinned = next(line for line in lines if line.startswith("pynput=="))
        _run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-deps", pinned.split()[0])
    _stamp(extra).write_text(_wanted())


def point_at_source(environment: Path, source: Path) -> None:
    """An editable install names its source in UTF-8, but Python 3.11 and early 3.12 read that in the locale's
    encoding: under a folder with a Chinese name they miss it, or do not start. A relative path is plain ASCII."""
    for file in [*environment.glob("Lib/site-packages/*.pth"), *environment.glob("lib/*/site-packages/*.pth")]:
        if file.read_bytes().strip() == str(source).encode():
            file.write_text(os.path.relpath(source, file.parent), "ascii")


def _works(*command: "str | Path") -> bool:
    return Path(command[0]).exists() and subprocess.run(command, capture_output=True, check=False).returncode == 0


def _run(*command: "str | Path") -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit(
            f"Setting up failed at: {' '.join(map(str, command))}\nThe reason is above. Mend it, and run this again."
        )
