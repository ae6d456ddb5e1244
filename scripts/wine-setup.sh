#!/bin/bash
# Builds Windows CPython with the project's pinned libraries, for Debian 12's Wine 8. It is a new Python, as most
# Windows users have, and gets newer libraries than the 3.11 of the Linux tests.
# Usage: wine-setup.sh DIR; then, on an X display, DIR/wpy -m pytest …
# Needs wine, binutils, micromamba and uv. Each part is made once, and again when what it is made from changes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
cd "$1"
folder=$PWD
python=3.14
packages=py/Lib/site-packages

# made STAMP FILE…: whether STAMP records these files as they are now.
made() { [ "$(cat "$1" 2>/dev/null)" = "$(cat "${@:2}" | sha256sum)" ]; }
record() { cat "${@:2}" | sha256sum >"$1"; }

# dll NAME [OBJECT…]: a library whose exports are read from standard input.
dll() {
    { echo "LIBRARY $1.dll"; echo EXPORTS; cat; } >"$1.def"
    ld -m i386pep --shared -e 0 -o "py/$1.dll" "$1.def" "${@:2}"
}

if ! made python.stamp "$root/scripts/wine-setup.sh"; then
    rm -rf py libraries.stamp
    micromamba create -qy -r "$folder/mamba" -p "$folder/py" --platform win-64 -c conda-forge python=$python icu=78
    rm py/DLLs/_wmi.pyd  # Wine 8 aborts in it; without it, `platform` asks in another way.
    record python.stamp "$root/scripts/wine-setup.sh"
fi

if ! made libraries.stamp "$root/requirements.lock"; then
    # Not pip, which judges markers by the system that it runs on.
    uv pip install -q --target "$packages" --python-platform x86_64-pc-windows-msvc --python-version $python \
        -r "$root/requirements.lock"

    # What Wine 8 lacks. Rust extensions import ProcessPrng.
    echo 'ProcessPrng = advapi32.SystemFunction036' | dll bcryptprimitives
    # Qt imports Windows' own ICU.
    cp py/Library/bin/icu{uc,dt}78.dll py/
    objdump -p "$packages/PySide6/Qt6Core.dll" | grep -oiE '\bucnv_\w+' | sed 's/.*/& = icuuc78.&_78/' | dll icuuc
    # Qt asks for the screen's colour profile: answer that there is none.
    echo '.globl zero; zero: xor %eax,%eax; ret' | as -o zero.o
    objcopy -O pe-x86-64 zero.o
    printf '%s = zero\n' OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile | dll mscms zero.o
    record libraries.stamp "$root/requirements.lock"
fi

echo "Z:$root" >"$packages/criticgui.pth"
# Qt aborts when it asks WinRT for the desktop's settings. This reaches child processes too, and loads Qt in no others.
cat >"$packages/sitecustomize.py" <<'PYTHON'
import _winapi
import sys

del _winapi.CopyFile2  # Wine 8 lacks it; shutil then copies by itself.


class WithoutDesktopSettings:
    def find_spec(self, name, path=None, target=None):
        if name == "PySide6.QtWidgets":
            sys.meta_path.remove(self)
            from PySide6.QtGui import QGuiApplication

            QGuiApplication.setDesktopSettingsAware(False)


sys.meta_path.insert(0, WithoutDesktopSettings())
PYTHON

cat >env <<SHELL
export WINEPREFIX="\${CRITICGUI_WINE_PREFIX:-$folder/prefix}" WINEDEBUG=-all LANG=C.UTF-8
# With no cached bytecode, each command would compile every library that it imports.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX="Z:$folder/bytecode"
# Each stat would ask the mount manager for its volume's serial number, which nearly doubles a command's time.
export WINEDLLOVERRIDES='ucrtbase,mscms=n,b;mscoree,mshtml,mountmgr.sys,winemenubuilder.exe,winedbg.exe='
SHELL
printf '#!/bin/sh\n. "%s/env"\nexec wine "%s/py/python.exe" "$@"\n' "$folder" "$folder" >wpy
chmod +x wpy

if [ ! -e prefix/ready ]; then
    . ./env
    wine wineboot -i
    wine winecfg -v win10
    wineserver -w
    touch prefix/ready
fi
