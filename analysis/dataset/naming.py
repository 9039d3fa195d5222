"""What column names reveal: numbered series, and groups that share a prefix or a suffix."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from softmode.analysis.limits import MAX_FEATURES

LONG_SERIES = 20  # numbered columns; so many are the channels of one measurement, not separate quantities
SHARED_NUMBER_WORTH = 0.5  # beside a shared word's 1, as evidence that names belong together

_NUMBERED = re.compile(
    r"(?P<prefix>.*?)(?P<number>\d+(?:[.,]\d+)?)"
    r"(?P<suffix>\D*|\s*[(\[]?(?:cm-1|1/cm|cm\^-1)[)\]]?)"  # a wavenumber's unit holds a digit
    r"(?: \(\d+\))?"  # the reader's mark on a repeated name
)
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|.")  # a number, a run of letters, or any other character
_DANGLING = re.compile(r"(?: (?:and|at|by|for|from|in|of|on|per|the|to|with)| ?[(\[])+$")  # no name ends so


@dataclass(frozen=True)
class _Numbered:
    prefix: str
    number: float
    suffix: str


class SeriesAxis(NamedTuple):
    numbers: list[float]
    title: str


class Run(NamedTuple):
    """Neighbouring names that belong together."""

    label: str
    start: int
    stop: int


@lru_cache(maxsize=2 * MAX_FEATURES)  # the figures ask again, on the window's thread
def _numbered(name: str) -> _Numbered | None:
    match = _NUMBERED.fullmatch(name)
    if match is None:
        return None
    return _Numbered(match["prefix"], float(match["number"].replace(",", ".")), match["suffix"])


def number_in(name: str) -> float | None:
    parts = _numbered(name)
    return parts.number if parts else None


def numbered_series(names: Iterable[str], min_length: int) -> list[list[str]]:
    """The series such as x_001 … or 900 nm … that are at least this long, the longest first."""
    found = defaultdict(list)
    for name in names:
        if parts := _numbered(name):
            found[parts.prefix, parts.suffix].append(name)
    return sorted((series for series in found.values() if len(series) >= min_length), key=len, reverse=True)


def series_axis(names: Sequence[str]) -> SeriesAxis | None:
    """The numbers and a title, if these names are one numbered series in rising or falling order."""
    parts = [part for name in names if (part := _numbered(name))]
    if len(parts) < max(len(names), 2) or len({(part.prefix, part.suffix) for part in parts}) > 1:
        return None
    numbers = [part.number for part in parts]
    rises = all(a < b for a, b in pairwise(numbers))
    falls = all(a > b for a, b in pairwise(numbers))
    if not rises and not falls:
        return None
    quantity, unit = words_around_number(names[0])
    return SeriesAxis(numbers, f"{quantity} ({unit})" if quantity and unit else quantity or unit)


def words_around_number(name: str) -> tuple[str, str]:
    """("NIR", "nm") of NIR.900 nm."""
    parts = _numbered(name)
    if parts is None:
        return name, ""
    return parts.prefix.strip(" _.-()[]"), parts.suffix.strip(" _.-()[]")


def name_runs(names: Sequence[str]) -> list[Run]:
    """The runs of two or more neighbours that share a prefix, or a suffix if that explains more of the names."""
    by_prefix, prefix_score = _runs(names, from_end=False)
    by_suffix, suffix_score = _runs(names, from_end=True)
    return by_suffix if suffix_score > prefix_score else by_prefix


def _runs(names: Sequence[str], from_end: bool) -> tuple[list[Run], float]:
    """The runs that share their first or last word, and a score for how many names they join."""
    direction = -1 if from_end else 1
    words = [(_WORD.findall(name) or [name])[::direction] for name in names]
    runs = []
    score = 0.0
    stop = 0
    for _, group in groupby(words, key=lambda of_name: of_name[0]):
        members = list(group)
        start = stop
        stop += len(members)
        if len(members) < 2:
            continue
        label = "".join(_shared_start(members)[::direction]).strip(" _.=/:-").replace("_", " ")
        if not from_end:
            label = _DANGLING.sub("", label)
        is_word = any(map(str.isalpha, label))
        score += (len(members) - 1) * (1 if is_word else SHARED_NUMBER_WORTH)
        if not is_word or len(members) == len(names):
            label = f"{names[start]} … {names[stop - 1]}"
        runs.append(Run(label, start, stop))
    return runs, score


def _shared_start(word_lists: Sequence[list[str]]) -> list[str]:
    shared = []
    for words in zip(*word_lists, strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return shared


def name_groups(names: Sequence[str]) -> dict[str, list[int]]:
    """The runs by label; runs with the same label are one group."""
    groups: dict[str, list[int]] = defaultdict(list)
    for run in name_runs(names):
        groups[run.label] += range(run.start, run.stop)
    return dict(groups)
