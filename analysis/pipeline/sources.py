"""Where an analysis starts: a data file, a project file or an example."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from softmode.analysis.dataset.choices import with_exact_names
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.tables import choose_sheet
from softmode.analysis.messages import InputError, unknown
from softmode.analysis.pipeline.project import Project, is_project_name, load_project
from softmode.analysis.reading.formats import read_table
from softmode.analysis.reading.table import Table
from softmode.analysis.selection.split import MIN_SIDE
from softmode.analysis.settings import Settings
from softmode.resources import EXAMPLES, example_path


def read_example(name: str) -> Table:
    """One of the tables that ship with Softmode. Its target is its last column."""
    if str(name) not in EXAMPLES:
        raise unknown(str(name), list(EXAMPLES), "example")
    return replace(
        read_table(example_path(name)),
        name=f"{name} (simulated)" if EXAMPLES[name].is_simulated else name,
    )


def open_example(name: str) -> Project:
    table = read_example(name)
    settings = Settings(target=list(table.columns)[-1])
    if table.n_rows < 2 * MIN_SIDE:  # or it would have no small model to show
        settings = replace(settings, holdout=0.0)
    return Project(table, settings)


def open_file(path: Path, **reading: Any) -> Project:
    if not is_project_name(path):
        return Project(read_table(path, **reading))
    if reading:
        raise InputError("A project holds its table as it was read, so it takes no options for reading.")
    return load_project(path)


def settled(project: Project, data: Dataset) -> Project:
    """With the sheet and the target fixed at what was guessed, so that later edits cannot move them.

    Each column is then named exactly as in the table.
    """
    table = choose_sheet(project.table, project.settings)
    table = replace(table, other_sheets={}) if table.other_sheets else table
    settings = with_exact_names(project.settings, table.columns)
    return replace(project, table=table, settings=replace(settings, target=data.target))
