"""The settings of INEF, and the groups that it shares with the verdict."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from softmode.analysis import limits
from softmode.analysis.fields import record
from softmode.analysis.settings.kinds import (
    Checked,
    Choice,
    Names,
    Number,
    Switch,
    Whole,
    items_in,
    names_in,
)


class GroupBy(StrEnum):
    NAMES = "names"
    CLUSTERS = "clusters"
    BANDS = "bands"


class InefMethod(StrEnum):
    AUTO = "auto"
    EXACT = "exact"
    SAMPLED = "sampled"


type GroupsByHand = tuple[tuple[str, tuple[str, ...]], ...]  # each group's label, and its names or globs
type Grouping = GroupBy | GroupsByHand | None


class GroupingChoice(Choice[Grouping]):
    def converted(self, value: object) -> Grouping:
        if isinstance(value, str) or not isinstance(value, Iterable):
            return super().converted(value)
        pairs = [items_in(pair) for pair in (value.items() if isinstance(value, Mapping) else value)]
        if any(len(pair) != 2 for pair in pairs):
            raise self.refusal(value, "a label and some names for each group")
        return tuple((str(label), names_in(members)) for label, members in pairs)


@record
class Sharing(Checked):
    groups: GroupingChoice = GroupingChoice(
        None, "The groups", "--groups", "share R² among groups, and within each by Owen values"
    ).among(
        {
            None: "None",
            GroupBy.NAMES: "By name",
            GroupBy.CLUSTERS: "By clustering",
            GroupBy.BANDS: "By wavelength band",
        }
    )
    n_bands: Whole[int] = Whole(10, "The number of bands", "--bands", "for --groups bands").within(1)
    controls: Names[tuple[str, ...]] = Names((), "The controls", "--control", "always in the model")
    inef_method: Choice[InefMethod] = Choice(
        InefMethod.AUTO, "The method of INEF", "--inef", f"auto is exact up to {limits.EXACT_TERMS} terms"
    ).among(
        {
            InefMethod.AUTO: f"Exact up to {limits.EXACT_TERMS} terms",
            InefMethod.EXACT: f"Exact up to {limits.MAX_EXACT_TERMS} terms",
            InefMethod.SAMPLED: "Sampled",
        }
    )
    tolerance: Number[float] = Number(1e-3, "The tolerance", "--tolerance", "of sampled INEF", "T").within(0)
    ridge_game: Switch = Switch(False, "Ridge game", "--ridge-game", "share out the R² of ridge")
    intervals: Switch = Switch(
        False, "Intervals", "--intervals", "bootstrap intervals and ranks of the shares"
    )
    more_measures: Switch = Switch(
        False, "More measures", "--more-measures", "first, last, Pratt, Genizi, CAR, PMVD and dominance"
    )
