"""Finding the numbers that instruments and surveys write for "missing": by their look, and by their place."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from softmode.analysis.arrays import Array

MAX_CODES = 6  # at one end of a column; surveys tell apart up to this many reasons for no answer
FAR_SDS = 10  # robust SDs between a code and the nearest value
MAD_TO_SD = 1.4826  # for a normal distribution
N_EDGE_VALUES = 10  # the distinct values nearest to an end, whose spacing says how close a next one would lie
NEGATIVE_SPACINGS = 10  # between a negative code and a column that is otherwise never negative
SHARED_SPACINGS = 2  # between a code that another column proves and the nearest value; 99 after 98 is data
MIN_CONTINUOUS = 8  # distinct values; fewer may be the levels of a design, such as −80, 20 and 25 °C

_CERTAIN = re.compile(
    r"-9{3,}(\.9+|\.25)?|9{5,}(\.9+)?"  # −999.25 is the custom in well logs
    r"|-?9\.9{2,}e\+\d\d|9\.91?e\+37"  # the second is an overload in SCPI instruments
    r"|-?9\.9692\d*e\+36|-?3\.4028\d*e\+38|-?1\.79769\d*e\+308"  # netCDF's fill; the largest floats
    r"|-3276[78]|-?214748364[78]"  # the ends of 16-bit and 32-bit integers
)
_NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?")
_PATTERN = re.compile(r"-?(([678])\2+|9+[678]|98{2,})|-([1-5])\3{2,}|32767|65535")  # 88, 998, 988888, −111
_ROUND = re.compile(r"-[1-9](00+)?")
HUGE = 1e19  # simulations fill with 1e20 and up
HUGE_RATIO = 1e9  # to the largest other value; doping levels do reach 1e20, but in steps of ten


class Look(Enum):
    """How much a number looks like a code."""

    CERTAIN = auto()
    NINES = auto()
    PATTERN = auto()
    HUGE = auto()
    ROUND_NEGATIVE = auto()
    WHOLE_NEGATIVE = auto()


def look_of(value: float) -> Look | None:
    text = f"{value:.10g}"
    if _CERTAIN.fullmatch(text):
        return Look.CERTAIN
    if _NINES.fullmatch(text):
        return Look.NINES
    if _PATTERN.fullmatch(text):
        return Look.PATTERN
    if abs(value) > HUGE and float(f"{value:.0e}") == float(f"{value:.6e}"):
        return Look.HUGE
    if _ROUND.fullmatch(text):
        return Look.ROUND_NEGATIVE
    if -HUGE < value < 0 and value.is_integer():
        return Look.WHOLE_NEGATIVE
    return None


@dataclass(frozen=True)
class Tally:
    """A column's distinct finite values, rising, and how often each stands in it."""

    values: Array
    counts: Array

    @classmethod
    def of(cls, numbers: Array) -> Tally:
        return cls(*np.unique(numbers[np.isfinite(numbers)], return_counts=True))

    def __len__(self) -> int:
        return len(self.values)

    def part(self, kept: slice | Array) -> Tally:
        return Tally(self.values[kept], self.counts[kept])

    @property
    def span(self) -> float:
        return float(self.values[-1]) - float(self.values[0])

    def robust_sd(self) -> float:
        """From the median absolute deviation; the whole span where most values are the same."""
        deviations = np.abs(self.values - self._median(self.values))
        return MAD_TO_SD * self._median(deviations) or self.span

    def gap_to(self, value: float) -> float:
        """How far the value lies beyond all of these; negative if it lies among them."""
        return max(float(self.values[0]) - value, value - float(self.values[-1]))

    def spacing_towards(self, value: float) -> float:
        """The usual step between the values at the end that faces this one."""
        edge = self.values[:N_EDGE_VALUES] if value < self.values[0] else self.values[-N_EDGE_VALUES:]
        return float(np.median(np.diff(edge))) if len(edge) > 1 else np.inf

    def _median(self, values: Array) -> float:
        return float(np.quantile(values, 0.5, weights=self.counts, method="inverted_cdf"))


def proven_codes(numbers: Array) -> list[float]:
    """The codes that this column shows by itself: the most values at its two ends that pass for codes."""
    ends = [float(np.fmin.reduce(numbers, initial=np.nan)), float(np.fmax.reduce(numbers, initial=np.nan))]
    if not any(np.isinf(end) or look_of(end) for end in ends):
        return []
    tally = Tally.of(numbers)
    values: list[float] = tally.values.tolist() if len(tally) <= MAX_CODES else []
    if values and all(look_of(value) is Look.CERTAIN for value in values):
        return values
    most_low = _n_suspects(tally.values)
    most_high = _n_suspects(tally.values[::-1])
    for n_low, n_high in sorted(
        itertools.product(range(most_low + 1), range(most_high + 1)), key=sum, reverse=True
    ):
        low = tally.part(slice(n_low))
        high = tally.part(slice(len(tally) - n_high, None))
        rest = tally.part(slice(n_low, len(tally) - n_high))
        if len(rest) and all(_are_codes(end, rest) for end in (low, high) if len(end)):
            return [*low.values.tolist(), *high.values.tolist()]
    return []


def codes_beyond(numbers: Array, codes: Sequence[float]) -> list[float]:
    """Those of other columns' codes that lie beyond all this column's values, and do not continue them."""
    tally = Tally.of(numbers)
    rest = tally.part(~np.isin(tally.values, codes))
    if not len(rest):
        return []
    return [code for code in codes if rest.gap_to(code) > SHARED_SPACINGS * rest.spacing_towards(code)]


def _n_suspects(values: Array) -> int:
    """How many values from this end on look like codes."""
    return len(list(itertools.takewhile(look_of, values[:MAX_CODES].tolist())))


def _are_codes(suspects: Tally, rest: Tally) -> bool:
    in_company = len(suspects) > 1
    return all(
        _is_code(value, times, in_company, rest)
        for value, times in zip(suspects.values.tolist(), suspects.counts.tolist(), strict=True)
    )


def _is_code(value: float, times: int, in_company: bool, rest: Tally) -> bool:
    """`in_company` means that other suspects stand at the same end, as −77 does with −88 and −99."""
    look = look_of(value)
    gap = rest.gap_to(value)
    is_far = gap > FAR_SDS * rest.robust_sd()
    is_lone_negative = value < 0 <= rest.values[0] and gap >= NEGATIVE_SPACINGS * rest.spacing_towards(value)
    if look is Look.CERTAIN:
        if value > 0 and times == 1:  # one price of 99,999 may top a skewed column
            return is_far and gap > rest.span
        return is_far or is_lone_negative
    if look is Look.HUGE:
        return len(rest) > 1 and abs(value) > HUGE_RATIO * float(np.abs(rest.values[[0, -1]]).max())
    if len(rest) == 1:  # the column has two levels, such as −1 and +1
        return look is Look.NINES and times > 1 and abs(value) >= 999
    if look is Look.NINES:
        return (times > 1 or in_company) and (is_far or is_lone_negative)
    if look is Look.PATTERN:
        return (times > 1 or in_company) and ((is_far and gap > rest.span) or is_lone_negative)
    if look is Look.ROUND_NEGATIVE:
        return times > 1 and (is_far or (is_lone_negative and len(rest) >= MIN_CONTINUOUS))
    return times > 1 and is_far and gap > rest.span and len(rest) >= MIN_CONTINUOUS
