"""Tick labels that never overlap: all names, else groups, else slanted or thinned names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

import numpy as np

from softmode.analysis.messages import needs_power, number, power_of_ten
from softmode.widgets.plotting.spec import Axis, Names, Range
from softmode.widgets.plotting.theme import Theme

_LONG_NAME = 32  # characters


@dataclass(frozen=True)
class Ticks:
    labels: tuple[tuple[float, str], ...] = ()  # (place on the axis, text)
    edges: tuple[float, ...] = ()  # between groups
    style: str = "level"  # or "staggered" or "slanted"
    depth: float = 0.0  # the room that the labels take, across the axis


def find_ticks(axis: Axis, span: Range, length: float, room: float, theme: Theme, *, vertical: bool) -> Ticks:
    """`span` is the visible range (in log10 on a log axis), `length` its pixels, `room` the most depth."""
    most = max(2.0, length / (theme.text_size * (2.8 if vertical else 5.5)))
    if axis.names and axis.names.are_numbers and span[1] - span[0] > 2 * most:
        labels = _channels(axis.names, span, most)
    elif axis.names:
        return _named(axis.names, span, length, room, theme, vertical)
    elif axis.linear_within:
        labels = _signed_powers(axis.linear_within, span, most)
    else:
        labels = _powers(axis, span, most) if axis.log else _round(span, most, axis.whole)
    if not vertical:
        labels = _apart(labels, length / (span[1] - span[0]), theme)
    widest = max((theme.width_of(text) for _, text in labels), default=0)
    return Ticks(tuple(labels), depth=widest if vertical else theme.line_height)


def _round(span: Range, most: float, whole: bool = False) -> list[tuple[float, str]]:
    rough = (span[1] - span[0]) / most
    power = 10.0 ** math.floor(math.log10(rough))
    steps = [power * factor for factor in (10, 5, 2, 1)]
    enough = [step for step in steps if math.floor(span[1] / step) - math.ceil(span[0] / step) >= 1] or steps[
        -1:
    ]
    step = min((step for step in enough if step >= rough), default=enough[0])
    step = max(step, 1) if whole else step
    places = np.arange(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1) * step
    digits = max(1, math.ceil(math.log10(max(map(abs, span)) / step)) + 1)
    powers = needs_power(np.abs(places).max(initial=0))  # one style for the whole axis
    return [(float(place), number(place, digits, powers=powers)) for place in places]


def _channels(names: Names, span: Range, most: float) -> list[tuple[float, str]]:
    """Round numbers, each at its place among the numbered channels."""
    values = np.array(names.labels, float)
    low, high = sorted(np.interp(span, np.arange(len(values)), values))
    order = np.argsort(values)
    rounded = _round((low, high), most) if high > low else []
    return sorted((float(np.interp(value, values[order], order)), text) for value, text in rounded)


def _powers(axis: Axis, span: Range, most: float) -> list[tuple[float, str]]:
    low, high = span
    if high - low < 0.7:
        return [(math.log10(place), text) for place, text in _round((10**low, 10**high), most) if place > 0]
    if high - low < 2.1 and most >= 2 * (high - low):
        factors = (1, 2, 5) if most >= 3 * (high - low) else (1, 3)
        values = [
            factor * 10.0**power for power in range(math.floor(low), math.ceil(high)) for factor in factors
        ]
        return [(math.log10(value), number(value)) for value in values if low <= math.log10(value) <= high]
    step = math.ceil((high - low) / (1.3 * most))
    powers = [power for power in range(math.ceil(low), math.floor(high) + 1) if power % step == 0]
    labels = [(float(power), {0: "1", 1: "10"}.get(power) or power_of_ten(power)) for power in powers]
    if axis.zero_at and low <= (zero := math.log10(axis.zero_at)):
        labels = [(zero, "OLS"), *(label for label in labels if label[0] > zero + 0.2)]
    return labels


def _signed_powers(scale: float, span: Range, most: float) -> list[tuple[float, str]]:
    """On an axis of asinh(value/scale): 0 and powers of ten, or round values if it is zoomed in."""
    low, high = scale * np.sinh(span)
    if span[1] - span[0] < 5:
        labels = _round((low, high), most / 2)
    else:
        step = math.ceil((span[1] - span[0]) / math.log(10) / (1.3 * most))
        first = math.ceil(math.log10(scale)) + step - 1
        powers = range(first, math.ceil(math.log10(max(-low, high))), step)
        labels = [(0.0, "0")]
        for power in powers:
            text = power_of_ten(power) if abs(power) > 1 else number(10.0**power)
            labels = [(-(10.0**power), f"−{text}"), *labels, (10.0**power, text)]
    return [(math.asinh(value / scale), text) for value, text in labels if low <= value <= high]


def _apart(labels: list[tuple[float, str]], pixels: float, theme: Theme) -> list[tuple[float, str]]:
    """Drop each label that would touch the one before."""
    kept: list[tuple[float, str]] = []
    for label in labels:
        if not kept or _fit([kept[-1], label], pixels, theme):
            kept.append(label)
    return kept


def _fit(labels: list[tuple[float, str]], pixels: float, theme: Theme) -> bool:
    return all(
        (b[0] - a[0]) * pixels >= (theme.width_of(a[1]) + theme.width_of(b[1])) / 2 + 5
        for a, b in pairwise(labels)
    )


@lru_cache(maxsize=16)
def _distinct_parts(labels: tuple[str, ...]) -> tuple[str, ...]:
    """Long names lose the words that they all start or end with, so that what tells them apart is kept."""
    if len(labels) < 2 or max(map(len, labels)) <= _LONG_NAME:
        return labels
    start, cut = _shared_words(labels), _shared_words([label[::-1] for label in labels])
    return tuple("…" * bool(start) + label[start : len(label) - cut] + "…" * bool(cut) for label in labels)


def _shared_words(labels: Sequence[str]) -> int:
    """The length of the whole words that they all start with, or 0 if that is too little to drop."""
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*labels, strict=False))
    length = max((i for i, column in enumerate(columns, 1) if column[0] in " _"), default=0)
    return length * (length > 3)


def _named(names: Names, span: Range, length: float, room: float, theme: Theme, vertical: bool) -> Ticks:
    first, last = max(0, math.ceil(span[0])), min(len(names.labels) - 1, math.floor(span[1]))
    pixels = length / (span[1] - span[0])
    pitch = theme.line_height * (0.9 if vertical else 1.25)
    runs = [(text, max(a, first), min(b - 1, last)) for text, a, b in names.runs if a <= last and b > first]
    in_runs = sum(b - a + 1 for _, a, b in runs)
    # Mere pairs say less than every other name does.
    grouped = len(runs) > 1 and in_runs >= max(0.6 * (last - first + 1), 2.5 * len(runs))
    edges: tuple[float, ...] = ()
    if pixels < pitch and grouped:
        labels = [((a + b) / 2, text) for text, a, b in runs]
        edges = tuple(
            sorted({edge for _, a, b in runs for edge in (a - 0.5, b + 0.5) if first < edge < last})
        )
    else:
        step, texts = math.ceil(pitch / pixels), _distinct_parts(names.labels)
        labels = [(float(i), texts[i]) for i in range(first + -first % step, last + 1, step)]

    if not vertical and all(theme.width_of(text) <= length / 2 for _, text in labels):
        if _fit(labels, pixels, theme):
            return Ticks(tuple(labels), edges, "level", theme.line_height)
        if _fit(labels[::2], pixels, theme) and _fit(labels[1::2], pixels, theme):
            return Ticks(tuple(labels), edges, "staggered", 2 * theme.line_height)
        slot = min((b[0] - a[0] for a, b in zip(labels, labels[2:], strict=False)), default=0) * pixels - 5
        if edges and slot > (room - 6) * math.sqrt(2):  # two rows keep more of each name than a slant would
            short = tuple((place, theme.shorten(text, slot)) for place, text in labels)
            return Ticks(short, edges, "staggered", 2 * theme.line_height)
    kept: list[tuple[float, str]] = []
    for place, text in labels:
        if not kept or (place - kept[-1][0]) * pixels >= pitch - 1e-6:
            kept.append((place, theme.shorten(text, room if vertical else (room - 6) * math.sqrt(2))))
    widest = max((theme.width_of(text) for _, text in kept), default=0)
    if vertical:
        return Ticks(tuple(kept), edges, "level", widest)
    return Ticks(tuple(kept), edges, "slanted", widest / math.sqrt(2) + 0.6 * theme.line_height)
