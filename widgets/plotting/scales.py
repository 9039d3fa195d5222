"""From values to places on an axis, and the range that shows them all.

A place is the value itself, its log10 on a log axis, or its asinh on a signed log axis.
A share is a place as a fraction of a range: 0 at its low end, and 1 at its high end.
"""

import math
import sys

import numpy as np

from softmode.analysis.arrays import Array
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Bars,
    Line,
    Mark,
    Plot,
    PointLabels,
    Points,
    Range,
    Rule,
    Whiskers,
)

# Margins around the data, as shares of its range. The top needs more, for markers and their captions.
_X_MARGIN = 0.03
_Y_MARGIN = 0.08
_NARROW_MARGIN = 0.06  # of the x axis beside names, which leave it short
_NAMING_MARGIN = 0.18  # of the y axis, for the names of its peaks

# A narrower range would leave zooming no digits to tell its ticks apart.
LEAST_RELATIVE_WIDTH = 1e-9
_LEAST_WIDTH = 1e-310

# The places whose values are floats with all their digits.
_LINEAR_BOUNDS = (-sys.float_info.max, sys.float_info.max)
_LOG_BOUNDS = (-307.0, 308.25)
_ASINH_BOUNDS = (-710.0, 710.0)


@np.errstate(over="ignore")
def placed(axis: Axis, values: Array | float) -> Array:
    """Values as places on the axis; NaN where they have none."""
    places = np.asarray(values, float)
    if axis.log:
        places = np.where(places == 0, axis.zero_at or np.nan, places)
        places = np.log10(np.where(places > 0, places, np.nan))
        places = np.maximum(places, _LOG_BOUNDS[0])
    elif axis.linear_within:
        places = np.arcsinh(places / axis.linear_within)
    return np.where(np.isfinite(places), places, np.nan)


def value_of(axis: Axis, place: float) -> float:
    """The inverse of `placed`."""
    place = _bounded(axis, place)
    if axis.log:
        return 10**place
    if axis.linear_within:
        return float(axis.linear_within) * math.sinh(place)
    return place


def _bounded(axis: Axis, place: float) -> float:
    low, high = _LINEAR_BOUNDS
    if axis.log:
        low, high = _LOG_BOUNDS
    elif axis.linear_within:
        low, high = _ASINH_BOUNDS
    return min(max(place, low), high)


def half_width(span: Range) -> float:
    """The whole width of a range can be too large for a float."""
    return span[1] / 2 - span[0] / 2


@np.errstate(over="ignore")  # a place far outside a tiny range is infinitely far, which is right
def share_of(span: Range, places: Array | float) -> Array:
    return (np.asarray(places) / 2 - span[0] / 2) / half_width(span)


def place_at(span: Range, share: float) -> float:
    """The inverse of `share_of`."""
    half_way = share * half_width(span)
    return span[0] + half_way + half_way


def full_range(plot: Plot, *, vertical: bool) -> Range:
    """The range of places on one axis, before any zoom."""
    axis = plot.y if vertical else plot.x
    if axis.limits:
        low, high = placed(axis, np.array(axis.limits)).tolist()
        if half_width((low, high)) > _LEAST_WIDTH:
            return low, high
    if axis.names:
        return -0.5, len(axis.names.labels) - 0.5

    values = [part for mark in plot.marks if not mark.guide for part in _extent(mark, vertical)]
    if axis.with_zero:
        values.append(0.0)
    places = np.concatenate([np.empty(0), *(placed(axis, part).ravel() for part in values)])
    places = places[~np.isnan(places)]
    extent = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
    low, high = _with_margins(axis, extent, _margin_share(plot, vertical))
    # Bars and curves stand on an axis at 0. Points do not, since that would cut them in half.
    has_points = any(isinstance(mark, Points) for mark in plot.marks)
    if extent[0] == 0 < extent[1] and not axis.log and not has_points:
        low = 0.0
    return _bounded(axis, low), _bounded(axis, high)


def _margin_share(plot: Plot, vertical: bool) -> float:
    if not vertical:
        return _NARROW_MARGIN if plot.y.names else _X_MARGIN
    is_cloud = plot.targets is not None and plot.targets.are_rows
    has_names = any(isinstance(mark, PointLabels) for mark in plot.marks)
    return _NAMING_MARGIN if has_names and not is_cloud else _Y_MARGIN


def _with_margins(axis: Axis, extent: Range, margin_share: float) -> Range:
    low, high = extent
    size = max(abs(low), abs(high))
    if axis.log:
        size = max(size, 1.0)  # a logarithm near 0 is no more precise than one near 1
    if high - low <= max(LEAST_RELATIVE_WIDTH * size, _LEAST_WIDTH):  # one value, up to rounding
        margin = abs(low) / 2 if abs(low) > _LEAST_WIDTH else 0.5
        return low - margin, high + margin
    margin = 2 * margin_share * half_width(extent)
    return low - margin, high + margin


def _extent(mark: Mark, vertical: bool) -> list[Array | float]:
    """The values of a mark that one axis must hold."""
    match mark:
        case Line() | Points():
            return [mark.y if vertical else mark.x]
        case Band():
            return [mark.low, mark.high] if vertical else [mark.x]
        case Whiskers() | Bars() | Rule():
            return _extent_across(mark) if mark.horizontal == vertical else _extent_along(mark)
    return []


def _extent_across(mark: Whiskers | Bars | Rule) -> list[Array | float]:
    """Where a mark that has a direction stands."""
    match mark:
        case Whiskers():
            return [mark.at]
        case Bars():
            return [mark.at - mark.width / 2, mark.at + mark.width / 2]
        case Rule():
            return [mark.value]


def _extent_along(mark: Whiskers | Bars | Rule) -> list[Array | float]:
    """How far it reaches in its direction."""
    match mark:
        case Whiskers():
            return [mark.low, mark.high]
        case Bars():
            return [mark.values, 0.0]
        case Rule():
            return []
