"""Make the file that a user downloads, in dist/, for the system that this runs on."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path, PureWindowsPath

from softmode.resources import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DIST = ROOT / "dist"
MAX_INSTALLED_MB = 280  # so that a new library, or a new version of one, cannot swell the build unnoticed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--built", type=Path, metavar="FOLDER", help="pack this frozen build, and make no new one"
    )
    built = (parser.parse_args().built or freeze()).resolve()
    installed_mb = checked_size(built)

    DIST.mkdir(exist_ok=True)
    if built.suffix == ".app":
        download = disk_image(built)
    elif (built / "softmode.exe").exists():
        download = installer(built)
    else:
        download = archive(built)
    print(f"{download}: {download.stat().st_size / 1e6:.0f} MB, and {installed_mb:.0f} MB once installed")


def checked_size(built: Path) -> float:
    size_mb = sum(path.lstat().st_size for path in built.rglob("*")) / 1e6
    if size_mb > MAX_INSTALLED_MB:
        sys.exit(
            f"The build takes {size_mb:.1f} MB, and the limit is {MAX_INSTALLED_MB} MB. "
            "List what is never loaded in resources/packaging/unused.py."
        )
    return size_mb


def freeze() -> Path:
    options = ["--noconfirm", "--log-level", "ERROR", "build.spec"]
    # The columns of each instruction only serve to underline source lines, which the build does not have.
    python = [sys.executable, "-X", "no_debug_ranges"]
    subprocess.run([*python, "-m", "PyInstaller", *options], cwd=ROOT, check=True)
    return DIST / ("Softmode.app" if sys.platform == "darwin" else "softmode")


def installer(built: Path) -> Path:
    download = DIST / f"softmode-{__version__}-windows-setup.exe"
    # NSIS's own installer does not put it on the PATH.
    makensis = shutil.which("makensis") or shutil.which(
        Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS/makensis.exe")
    )
    if not makensis:
        sys.exit("The installer is made by NSIS, which is missing. On Windows, run: winget install NSIS.NSIS")
    with tempfile.TemporaryDirectory() as scratch:
        removals = Path(scratch, "removals.nsh")
        removals.write_text(removal_commands(built), encoding="utf-8-sig")
        values = {"VERSION": __version__, "FILES": built / "*", "REMOVALS": removals, "DOWNLOAD": download}
        defines = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run([makensis, "-V2", *defines, HERE / "installer.nsi"], check=True)
    return download


def removal_commands(built: Path) -> str:
    """The uninstaller names every file, so it leaves any that the user has put beside them."""
    commands = []
    for path in sorted(built.rglob("*"), reverse=True):  # a folder comes after its content
        command = "RMDir" if path.is_dir() else "Delete"
        name = str(PureWindowsPath(path.relative_to(built))).replace("$", "$$")
        commands.append(f'{command} "$INSTDIR\\{name}"\n')
    return "".join(commands)


def disk_image(application: Path) -> Path:
    download = DIST / f"softmode-{__version__}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as scratch:
        # ditto keeps the bundle's links and its signature.
        subprocess.run(["ditto", application, Path(scratch, application.name)], check=True)
        Path(scratch, "Applications").symlink_to("/Applications")  # to drag it onto
        options = ["-volname", "Softmode", "-srcfolder", scratch, "-fs", "HFS+", "-format", "UDZO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, download], check=True)
    return download


def archive(built: Path) -> Path:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    download = DIST / f"softmode-{__version__}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(download, "w:gz", compresslevel=6) as packed:  # 9 is far slower, and hardly smaller
        for folder in (built, HERE / "linux"):
            for path in sorted(folder.iterdir()):
                packed.add(path, f"softmode/{path.name}", filter=without_owner)
    return download


if __name__ == "__main__":
    main()
