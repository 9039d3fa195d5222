"""Where an analysis starts: a data file, a project file or an example."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from softmode.analysis.messages import InputError, unknown
from softmode.analysis.pipeline.project import SUFFIX, Project, load_project
from softmode.analysis.pipeline.settings import Settings
from softmode.analysis.reading.formats import read_table
from softmode.analysis.reading.table import Table
from softmode.resources import EXAMPLES, example_path


def read_example(name: str) -> Table:
    """One of the tables that ship with Softmode. Its target is its last column."""
    if name not in EXAMPLES:
        raise unknown(name, list(EXAMPLES), "example")
    return replace(
        read_table(example_path(name)),
        name=f"{name} (simulated)" if "Simulated" in EXAMPLES[name].credit else name,
    )


def open_example(name: str) -> Project:
    table = read_example(name)
    return Project(table, Settings(target=list(table.columns)[-1]))


def open_file(path: Path, **reading: Any) -> Project:
    if path.suffix.lower() != SUFFIX:
        return Project(read_table(path, **reading))
    if reading:
        raise InputError("A project holds its table as it was read, so it takes no options for reading.")
    return load_project(path)
