"""The licences of all that a frozen build carries, as one text."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from softmode.resources import FOLDER

_LICENCES = Path(__file__).parent / "licences"
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SYSTEM_LIBRARY = re.compile(r"(/usr)?/lib/([\w-]+/)?lib[^/]+\.so[.\d]*")
_QT_WHEELS = {"pyside6_essentials", "shiboken6"}  # they come with no licence text
_NOT_PLAIN_TEXT = {".docx", ".rtf"}
_RULE = "=" * 78


def collect_notices(sources: Iterable[str]) -> str:
    """`sources` are the files that the build is made of. A package that has no licence text stops the build."""
    paths = {Path(source) for source in sources}
    qt_licences = [_LICENCES / name for name in ("inside-qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")]
    notices = {
        f"Qt and PySide6 {metadata.version('PySide6_Essentials')}": _joined(qt_licences),
        f"Python {platform.python_version()}": _joined([_LICENCES / "inside-python.txt", _python_licence()]),
        "The font Inter": _joined([FOLDER / "fonts/LICENSE.txt"]),
        "The examples": _joined([FOLDER / "examples/README.md"]),
    }
    for package in _packages_of(paths):
        notices[f"{package.name} {package.version}"] = _package_licence(package) + _rust_crates(package)
    notices |= conda_notices(paths, Path(sys.base_prefix))
    for name in _debian_packages_of(paths):
        notices[name] = _joined([Path("/usr/share/doc", name, "copyright")])

    titles = "\n".join(f"  {title}" for title in notices)
    sections = [f"{_RULE}\n{title}\n{_RULE}\n\n{text}" for title, text in notices.items()]
    return "\n\n".join([f"Softmode includes:\n\n{titles}", *sections]) + "\n"


def _joined(files: Iterable[Path]) -> str:
    return "\n\n".join(file.read_text(encoding="utf-8", errors="replace").strip("\n") for file in files)


def _python_licence() -> Path:
    folders = [Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))]  # Windows has it in the first
    return next(file for folder in folders for file in folder.glob("LICENSE*.txt"))


def _packages_of(paths: set[Path]) -> list[metadata.Distribution]:
    packages = {"pyinstaller": metadata.distribution("pyinstaller")}  # it supplies the program's start
    for package in metadata.distributions():
        name = package.name.lower()
        if name not in _QT_WHEELS and any(file.locate() in paths for file in package.files or []):
            packages[name] = package
    return [packages[name] for name in sorted(packages)]


def _package_licence(package: metadata.Distribution) -> str:
    files = [
        Path(file.locate())
        for file in package.files or []
        if file.parts[0].endswith(".dist-info") and _LICENCE_NAME.search("/".join(file.parts[1:]))
    ]
    if not files:
        raise LookupError(f"{package.name} has no licence text; leave it out of the build, or supply one.")
    return _joined(sorted(files, key=lambda file: len(file.parts)))  # its own, then those of its parts


def _rust_crates(package: metadata.Distribution) -> str:
    """The libraries that are compiled into a package written in Rust, from its bill of materials."""
    lines = []
    for file in package.files or []:
        if not file.match("sboms/*.cyclonedx.json"):
            continue
        for crate in json.loads(file.read_text(encoding="utf-8"))["components"]:
            if crate.get("scope") == "excluded":  # it only helps to compile
                continue
            licences = ", ".join(each["expression"] for each in crate["licenses"])
            authors = crate.get("author", "its authors")
            lines.append(f"  {crate['name']} {crate['version']}, by {authors}: {licences}")
    return "\n".join(["\n\nIt holds these libraries:\n", *lines]) if lines else ""


def conda_notices(paths: set[Path], prefix: Path) -> dict[str, str]:
    """The Python in `prefix` may be conda's, where libffi, zlib and the rest are packages of their own."""
    notices = {}
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        if package["name"] == "python" or paths.isdisjoint(prefix / file for file in package["files"]):
            continue
        found = sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*"))
        texts = [file for file in found if file.is_file() and file.suffix.lower() not in _NOT_PLAIN_TEXT]
        notices[f"{package['name']} {package['version']}"] = _joined(texts) or package["license"]
    return notices


def _debian_packages_of(paths: set[Path]) -> list[str]:
    """Those that the system's own libraries come from."""
    libraries = [path.name for path in paths if _SYSTEM_LIBRARY.fullmatch(str(path))]
    if not libraries:
        return []
    if not shutil.which("dpkg-query"):
        raise LookupError("The licences of system libraries are read from dpkg; build on Debian or Ubuntu.")
    patterns = [f"*/{name}" for name in libraries]  # dpkg may know /lib as /usr/lib, or the reverse
    found = subprocess.run(
        ["dpkg-query", "--search", *patterns], check=True, stdout=subprocess.PIPE, text=True
    )
    return sorted({line.split(":")[0] for line in found.stdout.splitlines()})
