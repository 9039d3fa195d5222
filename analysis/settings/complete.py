"""All the settings of an analysis, in one frozen record."""

from collections.abc import Iterable
from typing import Any

from softmode.analysis.fields import Changes, Field, record, with_changes
from softmode.analysis.names import has_wildcard, names_for
from softmode.analysis.settings.fitting import Fitting
from softmode.analysis.settings.importance import Sharing
from softmode.analysis.settings.preparation import Preparation, product_name
from softmode.analysis.settings.selection import Selecting


@record
class Settings(Selecting, Sharing, Fitting, Preparation):
    def edited(self, changes: Changes) -> Settings:
        """With these changes. What has stopped being a feature leaves the settings that name features."""
        new = with_changes(self, changes)
        new = with_changes(new, new._remaining_terms(former_categories=self.categories))
        derived = [product_name(*pair) for pair in new.derived_pairs()]
        lost_terms = {product_name(*pair) for pair in self.derived_pairs()}.difference(derived)
        gone = set(lost_terms)

        if self.features is not None and new.features is not None:
            # A feature such as "smoker?" that is unticked must not live on as a glob.
            gone.update(filter(has_wildcard, set(self.features).difference(new.features)))

        def remaining(patterns: Iterable[str]) -> tuple[str, ...]:
            kept = [pattern for pattern in patterns if pattern not in gone]
            return tuple(pattern for pattern in kept if pattern in derived or new._may_be_feature(pattern))

        pruned: dict[Field[Any], object] = {}
        pruned[Settings.renames] = [(name, label) for name, label in new.renames if name not in lost_terms]
        if new.features is not None:
            pruned[Settings.features] = [name for name in new.features if name not in gone]
        for setting in (Settings.controls, Settings.force_in, Settings.force_out):
            pruned[setting] = remaining(setting.of(new))
        if isinstance(new.groups, tuple):
            groups = [(label, remaining(members)) for label, members in new.groups]
            pruned[Settings.groups] = [group for group in groups if group[1]] or None
        return with_changes(new, pruned)

    def _remaining_terms(self, former_categories: Iterable[str]) -> Changes:
        """The squares, products and reference levels that still make sense."""
        numeric_again = set(former_categories).difference(self.categories)
        numeric = [name for name in self.squares if name not in self.categories]
        return {
            Settings.squares: [name for name in numeric if self._may_be_feature(name)],
            Settings.products: [pair for pair in self.products if all(map(self._may_be_feature, pair))],
            Settings.references: [pair for pair in self.references if pair[0] not in numeric_again],
        }

    def _may_be_feature(self, pattern: str) -> bool:
        """Whether a name or a glob can still mean a feature."""
        if pattern in (self.target, self.cluster, self.row_weight, *self.labels, *self.exclude):
            return False
        if self.features is None or names_for(pattern, self.features):
            return True
        return any(names_for(glob, [pattern]) for glob in self.features if has_wildcard(glob))
