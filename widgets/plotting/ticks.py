"""Tick labels that never overlap, for any kind of axis."""

from softmode.widgets.plotting.date_ticks import date_ticks
from softmode.widgets.plotting.name_ticks import name_ticks
from softmode.widgets.plotting.number_ticks import channel_ticks, linear_ticks, log_ticks, signed_log_ticks
from softmode.widgets.plotting.spec import Axis, Range
from softmode.widgets.plotting.theme import Theme
from softmode.widgets.plotting.tick_room import Room, Ticks

# The room along an axis that a number wants, in text sizes.
_NUMBER_HEIGHT = 2.8
_NUMBER_WIDTH = 5.0


def find_ticks(
    axis: Axis,
    span: Range,
    length: float,
    depth: float,
    theme: Theme,
    *,
    vertical: bool,
    is_square: bool = False,
) -> Ticks:
    """`span` is the visible range of places, `length` its pixels, and `depth` the most that labels may take."""
    room = Room(span, length, depth, theme, vertical)
    has_equal_axes = is_square and axis.names is None  # which should have equal ticks
    is_close = vertical and not has_equal_axes
    most = max(2.0, length / (theme.text_size * (_NUMBER_HEIGHT if is_close else _NUMBER_WIDTH)))
    if axis.names:
        has_many_channels = axis.names.are_numbers and span[1] - span[0] > 2 * most
        if not has_many_channels:
            return name_ticks(axis.names, room)
        ticks = channel_ticks(axis.names, span, most)
    elif axis.in_years:
        ticks = date_ticks(span, most)
    elif axis.linear_within:
        ticks = signed_log_ticks(float(axis.linear_within), span, most)
    elif axis.log:
        ticks = log_ticks(axis, span, most)
    else:
        ticks = linear_ticks(span, most, axis.whole, grouped=not axis.is_channel)

    if vertical:
        return Ticks(tuple(ticks), depth=room.widest(ticks))
    apart = ticks[:1]
    for tick in ticks[1:]:
        if room.are_apart([apart[-1], tick]):
            apart.append(tick)
    return Ticks(tuple(apart), depth=theme.line_height)
