"""Ask where to write, and before anything is replaced."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def safe_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name.partition(".")[0]).strip("_") or "analysis"


def ask_path(parent: QWidget, title: str, suggested: Path) -> Path | None:
    """A file with the suffix of `suggested`."""
    suffix = suggested.suffix.lower()
    name = QFileDialog.getSaveFileName(parent, title, str(suggested), f"{suffix[1:].upper()} (*{suffix})")[0]
    if not name:
        return None
    if name.lower().endswith(suffix):
        return Path(name)
    path = Path(name + suffix)  # the dialog has asked only about the name as it was typed
    return path if may_replace(parent, path) else None


def may_replace(parent: QWidget, path: Path) -> bool:
    question = "Something was saved there before. Replace it?"
    return (
        not path.exists()
        or QMessageBox.question(parent, "Replace", question) == QMessageBox.StandardButton.Yes
    )
