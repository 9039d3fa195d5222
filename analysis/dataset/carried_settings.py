"""An analysis's settings, carried over to a table whose columns may have changed."""

from collections.abc import Iterable, Mapping
from typing import Any

from softmode.analysis.dataset.filters import parse_filter
from softmode.analysis.dataset.levels import NO_LEVEL, as_levels, level_indices
from softmode.analysis.fields import Field, with_changes
from softmode.analysis.messages import InputError
from softmode.analysis.names import find_name, names_for
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.settings.preparation import COLUMN_LISTS, Code, Pairs, product_name


class SettingsCarrier:
    """Spells each column as the new table does, and notes in `lapsed` what no longer applies."""

    def __init__(self, old: Table, new: Table, new_names: Mapping[str, str]) -> None:
        self._old = old
        self._new = new
        self._new_names = dict(new_names)
        self.lapsed: list[str] = []

    def carried(self, settings: Settings) -> Settings:
        """`settings` name the old table's columns exactly, and the new table has their target."""
        pairs = self._derived_pairs(settings)
        changes: dict[Field[Any], object] = {
            Settings.squares: [first for first, second in pairs if first == second],
            Settings.products: [(first, second) for first, second in pairs if first != second],
            Settings.target: self._column(settings.target, "the target"),
            Settings.cluster: self._column(settings.cluster, "the cluster column"),
            Settings.row_weight: self._column(settings.row_weight, "the row weight"),
            Settings.references: self._references(settings.references),
            Settings.renames: self._by_name(settings.renames),
            Settings.units: self._by_name(settings.units),
            Settings.filters: [rule for rule in map(self._filter, settings.filters) if rule],
            Settings.controls: self._patterns(settings.controls, "the control"),
            Settings.force_in: self._patterns(settings.force_in, "the forced feature"),
            Settings.force_out: self._patterns(settings.force_out),
            Settings.squares_before: self._patterns(settings.squares_before),
            Settings.products_before: [
                pair for pair in map(self._patterns, settings.products_before) if len(pair) == 2
            ],
        }
        for setting in (*COLUMN_LISTS, Settings.features_before):
            patterns = setting.of(settings)
            if patterns is not None:
                changes[setting] = self._patterns(patterns)
        if settings.missing_codes:
            changes[Settings.missing_codes] = self._codes(settings.missing_codes) or None
        if isinstance(settings.order, tuple):
            changes[Settings.order] = self._patterns(settings.order)
        if isinstance(settings.groups, tuple):
            groups = [(label, self._patterns(members)) for label, members in settings.groups]
            self.lapsed += [f"the group {label}" for label, members in groups if not members]
            changes[Settings.groups] = [(label, members) for label, members in groups if members] or None
        return with_changes(settings, changes)

    def _derived_pairs(self, settings: Settings) -> list[tuple[str, str]]:
        """The squares and products that remain. Other settings can name them, so they get new names too."""
        pairs = []
        for first, second in settings.derived_pairs():
            name = product_name(first, second)
            if first in self._new_names and second in self._new_names:
                pairs.append((self._new_names[first], self._new_names[second]))
                self._new_names[name] = product_name(*pairs[-1])
            else:
                self.lapsed.append(f"the term {name}")
        return pairs

    def _column(self, name: str | None, role: str) -> str | None:
        if name is None:
            return None
        if name not in self._new_names:
            self.lapsed.append(f"{role} {name}")
        return self._new_names.get(name)

    def _patterns(self, patterns: Iterable[str], role: str = "") -> list[str]:
        """The names and globs that still give a column. Given a `role`, the others are noted."""
        kept = []
        for pattern in patterns:
            name = find_name(pattern, self._old.columns) or pattern
            if name in self._new_names:
                kept.append(self._new_names[name])
            elif name not in self._old.columns and names_for(pattern, self._new.columns):
                kept.append(pattern)
            elif role:
                self.lapsed.append(f"{role} {name}")
        return kept

    def _by_name(self, pairs: Pairs) -> list[tuple[str, str]]:
        return [(self._new_names[name], text) for name, text in pairs if name in self._new_names]

    def _references(self, references: Pairs) -> list[tuple[str, str]]:
        kept = []
        for name, level in self._by_name(references):
            _, levels = as_levels(self._new.columns[name])
            if level_indices([find_name(level, levels) or level], levels) == [NO_LEVEL]:
                self.lapsed.append(f"the reference level {level} of {name}")
            else:
                kept.append((name, level))
        return kept

    def _codes(self, codes: Iterable[Code]) -> list[Code]:
        kept: list[Code] = []
        for code in codes:
            if not isinstance(code, tuple):
                kept.append(code)
            elif code[0] in self._new_names:
                kept.append((self._new_names[code[0]], code[1]))
        return kept

    def _filter(self, rule: str) -> str | None:
        """The rule for the new table. Of a list of levels, those that are gone are dropped."""
        old_filter = parse_filter(rule, self._old.columns)
        name = self._new_names.get(old_filter.column)
        if name is None:
            self.lapsed.append(f"the filter {rule}")
            return None
        value = old_filter.value
        if not self._new.is_numeric(name) and value not in self._new.text(name).categories:
            levels = [level.strip() for level in value.split(",")]
            value = ",".join(level for level in levels if level in self._new.text(name).categories)
        if not value and old_filter.sign == "!=":
            self.lapsed.append(f"the filter {rule}")
            return None
        if not value:
            raise InputError(f"No row of the new table passes the filter {rule}.", Settings.filters)
        if (name, value) == (old_filter.column, old_filter.value):
            return rule
        return f"{name}{old_filter.sign}{value}"
