"""Round numbers for the ticks of a linear, a logarithmic or a signed logarithmic axis.

In each function, `span` is the visible range of places, and `most` is how many labels there is room for.
"""

import math
from typing import NamedTuple

import numpy as np

from softmode.analysis.messages import needs_power, number, power_of_ten
from softmode.widgets.plotting.scales import half_width, value_of
from softmode.widgets.plotting.spec import Axis, Names, Range

_ON_THE_EDGE = 1e-9  # of a step: a tick that rounding has put just outside the range is kept
_POWERS_PER_LABEL = 1.3  # powers of ten are short, so this many fit in the room of one ordinary label

# Widths of a log axis, in decades.
_NEARLY_LINEAR = 0.7  # below it, 1, 2 and 5 would not give two ticks
_FEW_DECADES = 2.1  # below it, the powers of ten alone are too few
_CLEAR_OF_OLS = 0.2  # a power closer to the OLS tick would touch it
_FEW_SIGNED_DECADES = 5  # in asinh, about two decades


class Tick(NamedTuple):
    place: float
    text: str


def linear_ticks(span: Range, most: float, whole: bool = False, *, grouped: bool = True) -> list[Tick]:
    """Without `grouped`, the numbers have no thousands mark."""
    step = _round_step(span, most)
    if whole:
        step = max(step, 1)
    first = math.ceil(span[0] / step - _ON_THE_EDGE)
    last = math.floor(span[1] / step + _ON_THE_EDGE)
    places = [float(multiple * step) for multiple in range(first, last + 1)]
    largest = max(abs(span[0]), abs(span[1]))
    if needs_power(max(map(abs, places), default=0)):  # one style for the whole axis
        digits = max(1, math.ceil(math.log10(largest / step)) + 1)  # enough to tell neighbours apart
        return [Tick(place, number(place, digits, powers=True)) for place in places]
    decimals = max(0, -math.floor(math.log10(step) + _ON_THE_EDGE))
    style = f"{',' if grouped else ''}.{decimals}f"
    return [Tick(place, format(place, style).replace("-", "−") if place else "0") for place in places]


def _round_step(span: Range, most: float) -> float:
    """1, 2 or 5 times a power of ten: the smallest whose labels have room, but one that gives two ticks."""
    least_step = half_width(span) / max(most / 2, 0.5)
    power = 10.0 ** math.floor(math.log10(least_step))
    steps = [power * factor for factor in (10, 5, 2, 1)]
    with_two_ticks = [step for step in steps if math.floor(span[1] / step) > math.ceil(span[0] / step)]
    if not with_two_ticks:
        return power
    with_room = [step for step in with_two_ticks if step >= least_step]
    return min(with_room) if with_room else max(with_two_ticks)


def channel_ticks(names: Names, span: Range, most: float) -> list[Tick]:
    """Round numbers, each at its place among the numbered channels, which may rise or fall."""
    channels = np.array(names.labels, float)
    low, high = sorted(np.interp(span, np.arange(len(channels)), channels).tolist())
    if high <= low:
        return []
    rising = np.argsort(channels)
    return sorted(
        Tick(float(np.interp(tick.place, channels[rising], rising)), tick.text)
        for tick in linear_ticks((low, high), most, not (channels % 1).any(), grouped=False)
    )


def log_ticks(axis: Axis, span: Range, most: float) -> list[Tick]:
    low, high = span
    decades = high - low
    if decades < _NEARLY_LINEAR:
        linear = linear_ticks((value_of(axis, low), value_of(axis, high)), most)
        return [Tick(math.log10(tick.place), tick.text) for tick in linear if tick.place > 0]
    if decades < _FEW_DECADES and most >= 2 * decades:
        factors = (1, 2, 5) if most >= 3 * decades else (1, 3)
        spanned = range(math.floor(low), math.ceil(high))
        values = [factor * 10.0**power for power in spanned for factor in factors]
        return [
            Tick(math.log10(value), number(value)) for value in values if low <= math.log10(value) <= high
        ]

    step = math.ceil(decades / (_POWERS_PER_LABEL * most))
    powers = [power for power in range(math.ceil(low), math.floor(high) + 1) if power % step == 0]
    ticks = [
        Tick(float(power), number(10**power) if power in (0, 1) else power_of_ten(power)) for power in powers
    ]
    if axis.zero_at and low <= math.log10(axis.zero_at):
        ols = Tick(math.log10(axis.zero_at), "OLS")
        return [ols, *(tick for tick in ticks if tick.place > ols.place + _CLEAR_OF_OLS)]
    return ticks


def signed_log_ticks(scale: float, span: Range, most: float) -> list[Tick]:
    """On an axis of asinh(value/scale): 0 and powers of ten, or round values if it is zoomed in."""
    low = scale * math.sinh(span[0])
    high = scale * math.sinh(span[1])
    width = span[1] - span[0]
    if width < _FEW_SIGNED_DECADES:
        at_values = linear_ticks((low, high), most / 2)  # fewer, since they crowd together far from 0
    else:
        step = math.ceil(width / math.log(10) / (_POWERS_PER_LABEL * most))
        first = math.ceil(math.log10(scale)) + step - 1
        at_values = [Tick(0.0, "0")]
        for power in range(first, math.ceil(math.log10(max(-low, high))), step):
            text = power_of_ten(power) if abs(power) > 1 else number(10.0**power)
            at_values = [Tick(-(10.0**power), f"−{text}"), *at_values, Tick(10.0**power, text)]
    return [Tick(math.asinh(value / scale), text) for value, text in at_values if low <= value <= high]
