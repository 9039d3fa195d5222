"""Replace a project's table and keep its analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.carried_settings import SettingsCarrier
from softmode.analysis.dataset.choices import with_exact_names
from softmode.analysis.dataset.new_columns import same_columns
from softmode.analysis.dataset.roles import Roles, assign, is_usable
from softmode.analysis.dataset.row_names import counts_rows
from softmode.analysis.dataset.same_rows import NOT_FOUND, RowMatcher
from softmode.analysis.dataset.tables import as_table, choose_sheet, sheet_with
from softmode.analysis.fields import with_changes
from softmode.analysis.linear.arguments import require_type
from softmode.analysis.messages import InputError, Notice, count, listing
from softmode.analysis.names import matching
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline.likeness import ModelColumns, read_alike
from softmode.analysis.pipeline.project import Project
from softmode.analysis.reading.table import Table, is_mostly_empty
from softmode.analysis.settings import Settings
from softmode.analysis.settings.packed_rows import pack_rows, unpack_rows


@dataclass(frozen=True)
class _RowChanges:
    new_row: Array  # for each old row, its index in the new table, or NOT_FOUND
    changed: Mapping[str, Array]  # for each column that changed, the old rows in which it did

    def found(self, old_rows: Array) -> Array:
        new_rows = self.new_row[old_rows]
        return np.sort(new_rows[new_rows != NOT_FOUND])


def replace_data(project: Project, table: Table | pd.DataFrame) -> Project:
    """The project's analysis on another table. The new table's notices say what changed.

    Columns are matched by name. Rows that were left out by hand, or held back from a selection,
    are found again by their content or label.
    """
    require_type(project, Project, "load_project(path)")
    old = choose_sheet(project.table, project.settings)
    settings = with_exact_names(project.settings, old.columns)
    roles = assign(old, settings)
    settings = with_changes(settings, {Settings.target: roles.target})
    new = _new_sheet(as_table(table), old, roles)
    new_names = same_columns(list(old.columns), list(new.columns))
    if roles.target is not None and roles.target not in new_names:
        raise InputError(f"The new table lacks the target '{roles.target}'.")
    if roles.features and not new_names.keys() & set(roles.features):
        raise InputError(f"The new table has none of the features, such as '{roles.features[0]}'.")

    carrier = SettingsCarrier(old, new, new_names)
    carried = _with_same_features(carrier.carried(settings), new, roles, new_names)
    rows = _compare_rows(old, new, new_names, settings)
    dropped = np.array(settings.drop_rows, int) - 1
    held_back = None
    if settings.judged_rows is not None and (rows.new_row != NOT_FOUND).any():
        held_back = pack_rows(rows.found(unpack_rows(settings.judged_rows)))
    carried = with_changes(
        carried, {Settings.drop_rows: rows.found(dropped) + 1, Settings.judged_rows: held_back}
    )

    texts = [
        _rows_text(old, new, rows),
        _columns_text(old, new, new_names, roles),
        f"No longer applies: {listing(carrier.lapsed, 8)}." if carrier.lapsed else "",
        _dropped_rows_text(dropped, rows),
        _held_back_text(settings.judged_rows, rows),
    ]
    notices = tuple(Notice(NoticeKind.REPLACED_DATA, text) for text in texts if text)
    return replace(project, table=replace(new, notices=(*notices, *new.notices)), settings=carried)


def replace_from_file(project: Project, path: Path, **reading: Any) -> Project:
    """`replace_data` with a file. The keywords are those of `read_table`."""
    old = choose_sheet(project.table, project.settings)
    roles = assign(old, with_exact_names(project.settings, old.columns))
    columns = ModelColumns(roles.features, roles.target)
    return replace_data(project, read_alike(path, old.reading, columns, **reading))


def _new_sheet(table: Table, old: Table, roles: Roles) -> Table:
    """The sheet with the old one's title, or else the one with its columns."""
    sheets = {sheet.reading.sheet: sheet for sheet in (table, *table.other_sheets.values())}
    columns = roles.features if roles.target is None else [roles.target, *roles.features]
    sheet = sheets.get(old.reading.sheet) or sheet_with(table, columns)
    return replace(sheet, other_sheets={})


def _with_same_features(
    settings: Settings, new: Table, old_roles: Roles, new_names: Mapping[str, str]
) -> Settings:
    """List the features by name if the defaults or the globs would now give others."""
    features = [new_names[name] for name in old_roles.features if name in new_names]
    if assign(new, settings).features == features:
        return settings
    # A feature that is listed by name stays even if it is mostly empty, and would then cost most of the rows.
    named = {new_names.get(name) for name in old_roles.named}
    full = [name for name in features if name in named or not is_mostly_empty(new.columns[name])]
    return settings.edited({Settings.features: full})


def _compare_rows(old: Table, new: Table, new_names: Mapping[str, str], settings: Settings) -> _RowChanges:
    counters = [name for name in old.columns if old.is_numeric(name) and counts_rows(old.numbers(name))]
    declared = {*matching(settings.labels, old.columns), settings.cluster}
    labels = [name for name in old.columns if name in declared or not is_usable(old, name)]
    matcher = RowMatcher(old, new, new_names, [name for name in counters if name in labels])
    new_row = matcher.match(labels)
    changed = {
        name: matcher.changed_rows(name) for name in new_names if name not in counters or name not in labels
    }
    return _RowChanges(new_row, {name: rows for name, rows in changed.items() if len(rows)})


def _rows_text(old: Table, new: Table, rows: _RowChanges) -> str:
    n_found = int((rows.new_row != NOT_FOUND).sum())
    start = f"{new.name} has replaced {old.name}"
    if not n_found:
        return f"{start}: {count(new.n_rows, 'row')}, none of them recognised from before."
    parts = []
    if rows.changed:
        n_cells = sum(map(len, rows.changed.values()))
        where = rows.found(np.unique(np.concatenate(list(rows.changed.values()))))
        parts.append(f"{count(n_cells, 'cell')} changed ({listing(rows.changed, 3)}; row {_numbers(where)})")
    if new.n_rows > n_found:
        parts.append(f"{count(new.n_rows - n_found, 'row')} added")
    if old.n_rows > n_found:
        parts.append(f"{count(old.n_rows - n_found, 'row')} removed")
    return f"{start}: {listing(parts) or 'the rows are the same'}."


def _columns_text(old: Table, new: Table, new_names: Mapping[str, str], roles: Roles) -> str:
    sentences = []
    gone = [name for name in old.columns if name not in new_names]
    if lost := [name for name in gone if name in roles.features]:
        sentences.append(f"Gone from the table, and so from the model: {listing(lost)}.")
    if unused := [name for name in gone if name not in roles.features]:
        sentences.append(f"Gone from the table: {listing(unused)}.")
    known = set(new_names.values())
    if added := [name for name in new.columns if name not in known]:
        sentences.append(f"New, and not in the model: {listing(added)}.")
    for old_name, name in new_names.items():
        if old.is_numeric(old_name) != new.is_numeric(name):
            sentences.append(f"{name} now holds {'numbers' if new.is_numeric(name) else 'text'}.")
        old_unit = old.units.get(old_name)
        new_unit = new.units.get(name)
        if old_unit and new_unit and old_unit != new_unit:
            sentences.append(f"{name} is now in {new_unit}, not {old_unit}.")
    return " ".join(sentences)


def _dropped_rows_text(dropped: Array, rows: _RowChanges) -> str:
    sentences = []
    found = rows.found(dropped)
    if len(found):
        sentences.append(
            f"Of the rows left out by hand, {len(found):,} found again: now row {_numbers(found)}."
        )
    is_changed = np.zeros(len(dropped), bool)
    for changed in rows.changed.values():
        is_changed |= np.isin(dropped, changed)
    if is_changed.any():
        corrected = _numbers(rows.found(dropped[is_changed]))
        sentences.append(f"Row {corrected} came with other values, so it may be fit to put back.")
    lost = dropped[rows.new_row[dropped] == NOT_FOUND]
    if len(lost):
        sentences.append(
            f"The old row {_numbers(lost)}, left out by hand, was not found; no row is left out for it."
        )
    return " ".join(sentences)


def _held_back_text(judged_rows: str | None, rows: _RowChanges) -> str:
    if judged_rows is None:
        return ""
    if (rows.new_row == NOT_FOUND).all():
        return "The verdict uses all rows, which holds only if the selection saw none of them."
    held_back = unpack_rows(judged_rows)
    n_found = len(rows.found(held_back))
    return f"Of the {count(len(held_back), 'row')} held back from the selection, {n_found:,} found again to judge it."


def _numbers(rows: Sequence[int] | Array) -> str:
    return listing(f"{row + 1}" for row in rows)
