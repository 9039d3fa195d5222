# The one-folder build: uv run pyinstaller --noconfirm build.spec. See docs/shipping.md.
# ruff: noqa: F821  (PyInstaller provides Analysis, EXE and the rest)
import os
import subprocess
import sys
from pathlib import Path

from softmode.resources import NOTICES, __version__
from softmode.resources.packaging.notices import collect_notices
from softmode.resources.packaging.unused import (
    CARRIED_ON_LINUX,
    PYTHONS_OWN_ON_LINUX,
    UNUSED_FILES,
    UNUSED_FOLDERS,
    UNUSED_MODULES,
)

root = Path(SPECPATH)
resources = root / "resources"
icon = None if sys.platform == "linux" else str(resources / "icons/softmode.png")


def is_used(name):
    path = Path(name)
    return not any(map(path.match, UNUSED_FILES)) and not any(map(path.is_relative_to, UNUSED_FOLDERS))


def prefer_pythons_own(name, source, kind):
    """PyInstaller takes the first library of a name that it meets, and Qt leads it to the system's."""
    own = Path(sys.base_prefix, "lib", name)
    if any(map(own.match, PYTHONS_OWN_ON_LINUX)) and own.exists():
        source = str(own)
    return name, source, kind


def strip_symbols(folder):
    for library in folder.rglob("*.so*"):
        # A wheel's own copies of libraries, such as OpenBLAS, no longer load once they are stripped.
        if not library.is_symlink() and library.parent.suffix != ".libs":
            subprocess.run(["strip", "--strip-unneeded", library], check=True)


def link_twins(folder):
    """NumPy and SciPy bring the same Fortran libraries. Such a library's name holds its checksum."""
    first = {}
    for library in sorted(folder.rglob("*.libs/*")):
        original = first.setdefault(library.name, library)
        if original != library:
            library.unlink()
            library.symlink_to(os.path.relpath(original, library.parent))


analysis = Analysis(
    [str(root / "app/main.py")],
    pathex=[str(root / ".dev")],
    datas=[
        (str(folder), f"softmode/resources/{folder.name}")
        for folder in resources.iterdir()
        if folder.is_dir() and folder.name not in ("packaging", "__pycache__")
    ],
    hookspath=[str(resources / "packaging/hooks")],
    excludes=UNUSED_MODULES,
    optimize=2,  # no docstrings
)
if sys.platform == "linux":
    analysis.binaries = [prefer_pythons_own(*entry) for entry in analysis.binaries]
    analysis.exclude_system_libraries(CARRIED_ON_LINUX)
contents = [entry for entry in analysis.binaries + analysis.datas if is_used(entry[0])]

notices = Path(workpath) / NOTICES.name
sources = [source for _, source, kind in analysis.pure + contents if kind != "SYMLINK"]
notices.write_text(collect_notices(sources), encoding="utf-8")
contents.append((f"softmode/resources/{NOTICES.name}", str(notices), "DATA"))

modules = PYZ(analysis.pure)
options = [("O", None, "OPTION")] * 2  # libraries that edit their docstrings must know that there are none

# A Windows program without a console cannot print, so the command line gets a program of its own there.
consoles = {"softmode": False}
if sys.platform == "win32":
    consoles["softmode-cli"] = True
programs = [
    EXE(modules, analysis.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, contents, name="softmode")

if sys.platform == "linux":
    strip_symbols(Path(folder.name))
    link_twins(Path(folder.name))
if sys.platform == "darwin":
    project = {
        "CFBundleTypeName": "Softmode project",
        "CFBundleTypeExtensions": ["softmode"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="Softmode.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.softmode",
        info_plist={"NSHighResolutionCapable": True, "CFBundleDocumentTypes": [project]},
    )
