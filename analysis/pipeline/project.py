"""The project file: a zip of one JSON manifest and raw little-endian numbers. It holds no code."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from softmode.analysis import files, limits
from softmode.analysis.dataset.tables import choose_sheet
from softmode.analysis.linear.arguments import require_type
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.figure_styles import FigureStyle, restored_style
from softmode.analysis.pipeline.migrations import PROJECT_FORMAT, Manifest, migrated
from softmode.analysis.pipeline.pins import Pin, with_pins
from softmode.analysis.pipeline.stored_pins import restored_pin, stored_pin
from softmode.analysis.pipeline.stored_tables import described, restored_table, write_columns
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.settings.packed_rows import unpack_rows

SUFFIX = ".softmode"
_MANIFEST = "project.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Project:
    table: Table
    settings: Settings = field(default_factory=Settings)
    pins: tuple[Pin, ...] = ()
    new_rows: Table | None = None  # to predict
    styles: tuple[FigureStyle, ...] = ()  # of exported figures

    @property
    def tables(self) -> list[Table]:
        """Each table that it holds, once. The first is the one that is analysed."""
        held = [self.table, self.new_rows, *(pin.table for pin in self.pins)]
        return list(dict.fromkeys(table for table in held if table is not None))

    def with_tables(self, others: Mapping[Table, Table]) -> Project:
        """With another table in the place of each of its `tables`."""

        def other(table: Table | None) -> Table | None:
            return None if table is None else others[table]

        pins = tuple(replace(pin, table=other(pin.table)) for pin in self.pins)
        return replace(self, table=others[self.table], pins=pins, new_rows=other(self.new_rows))


class ChangedElsewhere(InputError):
    """Another window or a command has saved into the project file since it was read."""


def is_project_name(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def stamp_of(path: Path) -> str | None:
    """A short text that changes when the project's content does. None if no project is there."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _stamp(archive) if _MANIFEST in archive.namelist() else None
    except (OSError, *_DAMAGE):
        return None


def _stamp(archive: zipfile.ZipFile) -> str:
    """From the checksums in the archive's index, so that no table has to be read."""
    members = [(member.filename, member.CRC, member.file_size) for member in archive.infolist()]
    return hashlib.sha256(repr(members).encode()).hexdigest()


def check_replaceable(path: Path, expected_stamp: str | None = None) -> str | None:
    """Raise if a project may not be saved at `path`. Gives the stamp of the one that is there."""
    files.check_writable(path)
    if not path.exists() or not path.stat().st_size:
        return None
    stamp = stamp_of(path)
    if stamp is None:
        raise InputError(f"'{path}' is not a Softmode project, so it is not replaced; choose another name.")
    if expected_stamp not in (None, stamp):
        raise ChangedElsewhere(f"'{path.name}' has been saved from elsewhere since it was opened here.")
    return stamp


def save_project(project: Project, path: str | os.PathLike[str], *, expected_stamp: str | None = None) -> str:
    """Replaces only a project, and only once the new file is whole. Gives the new file's stamp.

    With `expected_stamp`, a project that has another one raises `ChangedElsewhere`.
    """
    require_type(project, Project, "Project(table, settings)")
    project = replace(
        project, table=choose_sheet(project.table, project.settings)
    )  # only one sheet is stored
    path = _as_path(path)
    check_replaceable(path, expected_stamp)
    draft = files.Draft(path)
    try:
        with (
            draft.open() as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(_MANIFEST, json.dumps(_manifest(project), default=lambda value: value.item()))
            for index, table in enumerate(project.tables):
                write_columns(table, archive, _folder_of_table(index))
            stamp = _stamp(archive)
        check_replaceable(path, expected_stamp)  # again, since the writing took time
        draft.commit()
    finally:
        draft.discard()
    return stamp


def _folder_of_table(index: int) -> str:
    return f"tables/{index}" if index else "columns"


def _manifest(project: Project) -> Manifest:
    tables = project.tables

    def index_of(table: Table | None) -> int | None:
        return None if table is None else tables.index(table)

    return {
        "format": PROJECT_FORMAT,
        **described(project.table),
        "more_tables": [described(table) for table in tables[1:]],
        "settings": asdict(project.settings),
        "pins": [stored_pin(pin) | {"table": index_of(pin.table)} for pin in project.pins],
        "new_rows": index_of(project.new_rows),
        "styles": [asdict(style) for style in project.styles],
    }


def _as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A project's path must be text or a Path, not a {type(path).__name__}.")
    return Path(path)


def load_project(path: str | os.PathLike[str]) -> Project:
    path = _as_path(path)
    with files.opened(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _project(migrated(_read_manifest(archive, path)), archive)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"'{path.name}' is damaged, or is not a Softmode project.") from error


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    limits.check_unpacked(archive.getinfo(_MANIFEST).file_size, limits.MAX_WORKBOOK_BYTES)
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] > PROJECT_FORMAT:
        raise InputError(
            f"'{path.name}' was saved by a newer Softmode, in format {manifest['format']}; update to open it."
        )
    return manifest


def _project(manifest: Manifest, archive: zipfile.ZipFile) -> Project:
    tables = [
        restored_table(description, archive, _folder_of_table(index))
        for index, description in enumerate([manifest, *manifest["more_tables"]])
    ]

    def table_at(index: int | None) -> Table | None:
        return None if index is None else tables[index]

    try:
        settings = Settings().changed(**manifest["settings"])
        pins = with_pins([], (restored_pin(each, table_at(each["table"])) for each in manifest["pins"]))
    except InputError as error:
        raise ValueError("impossible settings") from error
    unpack_rows(settings.judged_rows or "")  # raises if they are damaged
    styles = tuple(map(restored_style, manifest["styles"]))
    return Project(tables[0], settings, pins, table_at(manifest["new_rows"]), styles)
