"""The terms of a model, and the features that each one gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from softmode.analysis.arrays import Array

# Columns ready for `Feature.values`: numbers, or for a category each row's index into its levels.
type Encoded = Mapping[str, Array]


class TermKind(StrEnum):
    NUMERIC = "numeric"
    CATEGORY = "category"
    PRODUCT = "product"  # a square is the product of a term with itself


@dataclass(frozen=True)
class Factor:
    """A column's numbers, or the indicator of one of its levels, less `centre`."""

    column: str
    level_index: int | None = None
    centre: float = 0.0

    def values(self, columns: Encoded, rows: Array | slice) -> Array:
        values = columns[self.column][rows]
        if self.level_index is not None:
            values = values == self.level_index
        return values - self.centre if self.centre else values


@dataclass(frozen=True)
class Feature:
    """One numeric input of the model: one factor, or the product of two."""

    name: str  # for JSON and options
    label: str  # for people
    factors: tuple[Factor, ...]
    level: str = ""  # the level that it marks, if its term has levels

    def values(self, columns: Encoded, rows: Array | slice) -> Array:
        """In the data's units, after any logarithm or treatment."""
        values = self.factors[0].values(columns, rows)
        for factor in self.factors[1:]:
            values = values * factor.values(columns, rows)
        return values


@dataclass(frozen=True)
class Term:
    """What enters or leaves the model as one: a numeric column, a category, or a product of two of those."""

    name: str
    features: tuple[int, ...]  # indices into the model's features
    kind: TermKind = TermKind.NUMERIC
    label: str = ""
    unit: str = ""  # of the column as it was measured, before any logarithm
    is_logged: bool = False
    levels: tuple[str, ...] = ()  # one for each feature; the reference is not among them
    reference: str = ""  # the level that the others read against
    parents: tuple[str, ...] = ()  # the names of a product's two terms; a square has one name twice

    @property
    def is_category(self) -> bool:
        """Whether it has a feature for each level, as a category and a product with a category do."""
        return bool(self.levels)

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that it is made of."""
        return tuple(dict.fromkeys(self.parents)) or (self.name,)

    @property
    def is_square(self) -> bool:
        return len(set(self.parents)) == 1

    @property
    def model_unit(self) -> str:
        """The unit of the values that the model sees."""
        return f"ln {self.unit}".strip() if self.is_logged else self.unit

    def title(self, unit: str) -> str:
        """The label with a unit, for an axis. A label such as "p [bar]" does not get its unit twice."""
        if not unit:
            return self.label
        if self.label.endswith((f"({unit})", f"[{unit}]", f"/{unit}", f"/ {unit}")):
            return self.label
        return f"{without_unit(self.label, self.unit)} ({unit})"


def without_unit(label: str, unit: str) -> str:
    return label.removesuffix(f"({unit})").removesuffix(f"[{unit}]").rstrip() or label


def renumbered(terms: Sequence[Term], features: Sequence[int]) -> tuple[Term, ...]:
    """These terms in a model of these features alone. A term that has none of them left is dropped."""
    new_index = {old: new for new, old in enumerate(features)}
    kept = []
    for term in terms:
        places = [place for place, old in enumerate(term.features) if old in new_index]
        if not places:
            continue
        indices = tuple(new_index[term.features[place]] for place in places)
        levels = tuple(term.levels[place] for place in places) if term.levels else ()
        kept.append(replace(term, features=indices, levels=levels))
    return tuple(kept)
