"""Plots in which each point is a row."""

from softmode.analysis.arrays import Array
from softmode.analysis.diagnostics.spectra import channels_of
from softmode.analysis.pipeline.results import Results
from softmode.widgets.plotting.spec import Points

# Beyond each of these numbers of points, they are drawn smaller and paler.
_MANY = 300
_CROWD = 1000

_SPREAD = 0.45  # of the distance between two levels
_GOLDEN = 0.618034  # its multiples fill an interval evenly, and show no pattern


def cloud(x: Array, y: Array) -> Points:
    if len(x) < _MANY:
        return Points(x, y, size=4.5, opacity=0.8)
    if len(x) < _CROWD:
        return Points(x, y, size=3.7, opacity=0.65)
    return Points(x, y, size=2.7, opacity=0.45)


def spread(levels: Array, rows: Array) -> Array:
    """Each row a little off its level's place, or they would hide each other."""
    return levels + _SPREAD * ((rows * _GOLDEN) % 1 - 0.5)


def with_unit(results: Results, name: str | None) -> str:
    """For an axis. A channel's bare name, such as "931 nm", would read as an axis of wavelengths."""
    title = results.data.title(name or "")
    is_channel = title[:1].isdigit() and name in channels_of(results.data)
    return f"signal at {title}" if is_channel else title
