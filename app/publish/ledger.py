"""Which files of a folder Softmode wrote: a hidden list of their names and digests."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from softmode.analysis.files import open_to_read

LEDGER = ".softmode-export"


class Writer(StrEnum):
    """What wrote a file. A set of outputs is named for its JSON document."""

    ANALYSIS = "results.json"
    SELECTION = "selection.json"
    COMPARISON = "compare.json"
    SINGLE_FILE = "single file"


SETS = (Writer.ANALYSIS, Writer.SELECTION, Writer.COMPARISON)


@dataclass(frozen=True)
class Record:
    digest: str  # of the content as it was written, so that a later edit shows
    writer: Writer
    subjects: tuple[str, ...] = ()  # the data that it is about


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of(path: Path) -> str | None:
    """None for a link, a folder, and a file that is absent or cannot be read."""
    try:
        if path.is_symlink() or not path.is_file():
            return None
        with open_to_read(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def subjects_of(document: dict[str, Any]) -> tuple[str, ...]:
    """Each data set in a command's JSON, told by its target and its number of rows."""
    data_sets: Iterable[dict[str, Any]] = document.get("data_sets", [document])
    return tuple(f"{each.get('target')}, {each.get('n_rows')} rows" for each in data_sets)


def encode_ledger(records: dict[str, Record]) -> bytes:
    listed = {name: asdict(record) for name, record in sorted(records.items())}
    about = "Softmode replaces these files, unless they have been changed, and no others."
    return json.dumps({"about": about, "files": listed}, indent=1).encode()


def read_ledger(folder: Path) -> dict[str, Record] | None:
    """The listed files that are in the folder. None if it has no ledger that Softmode wrote."""
    path = folder / LEDGER
    try:
        if path.is_symlink() or not path.is_file():
            return None
        listed = json.loads(path.read_bytes())["files"]
        present = {entry.name for entry in folder.iterdir()}
        return {
            name: Record(stored["digest"], Writer(stored["writer"]), tuple(stored["subjects"]))
            for name, stored in listed.items()
            if name in present
        }
    except ValueError, LookupError, TypeError, AttributeError:
        return None
