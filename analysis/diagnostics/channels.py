"""Channels of a spectrum that are dead, and cells that spike.

Both are found by one fact: a real spectrum is smooth, so a channel follows its neighbours. Every function
takes the raw spectra, (n_rows, n_channels), since a derivative would smear a fault over its window.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.code_search import MAD_TO_SD

# Each channel's best correlation with a near neighbour tells whether it follows them.
SMOOTH = 0.95  # in a stretch whose usual channel reaches this, the spectra are smooth enough to judge
DEAD = 0.5  # one that stays below this there holds mostly something else
_NEAR = 4  # channels to each side, so that a few dead ones in a row do not hide the good ones' neighbours
_STRETCH = 10  # channels to each side that make a channel's surroundings
_CLIPPED = 0.05  # the share of values at each end that is clipped, so that a spike makes no channel look dead

# A spike's height is measured from the mean of the two neighbours, in that channel's own robust SDs.
SPIKE_HEIGHT = 12  # far beyond normal noise in any number of cells
_NARROW = 8  # times the usual height nearby in the same row; a band of another substance is wider
_SPIKE_REACH = 2  # channels to each side that a spike disturbs
_ROUNDING = 1e-9  # of the spectra's spread: the least SD that is not arithmetic


class Spikes(NamedTuple):
    rows: Array
    channels: Array
    heights: Array  # in robust SDs

    def where(self, is_kept: Array) -> Spikes:
        return Spikes(self.rows[is_kept], self.channels[is_kept], self.heights[is_kept])


def normalised(spectra: Array) -> Array:
    """Scaled to at most 1, so that no square overflows or vanishes in an extreme unit."""
    return spectra / (np.abs(spectra).max() or 1)


def neighbour_correlations(spectra: Array) -> Array:
    """Each channel's best correlation with one of its near neighbours; 0 for a constant channel."""
    low, high = np.quantile(spectra, [_CLIPPED, 1 - _CLIPPED], axis=0)
    centred = np.clip(spectra, low, high)
    centred -= centred.mean(axis=0)
    centred[:, low == high] = 0
    lengths = np.linalg.norm(centred, axis=0)
    centred /= np.where(lengths > 0, lengths, 1)
    best = np.zeros(spectra.shape[1])
    for distance in range(1, _NEAR + 1):
        correlations = np.einsum("ij,ij->j", centred[:, :-distance], centred[:, distance:])
        best[:-distance] = np.maximum(best[:-distance], correlations)
        best[distance:] = np.maximum(best[distance:], correlations)
    return best


def _nearby_median(values: Array) -> Array:
    """For each channel, the median over its stretch."""
    windows = sliding_window_view(np.pad(values, _STRETCH, mode="reflect"), 2 * _STRETCH + 1)
    return np.median(windows, axis=1)


def in_smooth_stretch(correlations: Array) -> Array:
    return _nearby_median(correlations) >= SMOOTH


def dead_channels(correlations: Array) -> Array:
    """Those that do not follow their neighbours, with channels that do on both sides of them.

    Where a spectrum fades into noise, as many do at an end, the channels between are neither.
    """
    is_dead = (correlations < DEAD) & in_smooth_stretch(correlations)
    living = np.flatnonzero(correlations >= DEAD)
    dead = []
    for channel in np.flatnonzero(is_dead):
        place = np.searchsorted(living, channel)
        beside = living[max(place - 1, 0) : place + 1]
        if (correlations[beside] >= SMOOTH).all():
            dead.append(channel)
    return np.array(dead, int)


def excess_over_neighbours(spectra: Array) -> Array:
    """Each cell less the mean of its two neighbours. An end channel is compared with the line through the next two."""
    inner = spectra[:, 1:-1] - (spectra[:, :-2] + spectra[:, 2:]) / 2
    return np.column_stack([-2 * inner[:, 0], inner, -2 * inner[:, -1]])


def find_spikes(spectra: Array, is_judged: Array) -> Spikes:
    """Cells that stand far above or below both neighbours, in a row that is smooth around them."""
    excess = excess_over_neighbours(spectra)[:, 1:-1]
    excess -= np.median(excess, axis=0)
    sizes = np.abs(excess)
    heights = sizes / _usual_sizes(spectra, sizes)

    usual_spectrum = np.median(spectra, axis=0)
    found: dict[tuple[int, int], float] = {}  # the height, by row and channel
    is_high = (heights > SPIKE_HEIGHT) & is_judged[1:-1]
    for row, place in zip(*np.nonzero(is_high), strict=True):
        height = heights[row, place]
        is_peak = sizes[row, place] == sizes[row, _around(place, _SPIKE_REACH)].max()
        if is_peak and height > _NARROW * np.median(heights[row, _around(place, _STRETCH)]):
            found[row, _spiking_channel(spectra[row] - usual_spectrum, place + 1)] = height
    return Spikes(
        rows=np.array([row for row, _ in found], int),
        channels=np.array([channel for _, channel in found], int),
        heights=np.array(list(found.values())),
    )


def _around(place: int, reach: int) -> slice:
    return slice(max(place - reach, 0), place + reach + 1)


def _usual_sizes(spectra: Array, sizes: Array) -> Array:
    """Each inner channel's robust SD. It is never below its surroundings', or the last digit that was recorded."""
    own = MAD_TO_SD * np.median(sizes, axis=0)
    steps = np.diff(np.sort(spectra[:, ::_STRETCH], axis=0), axis=0)
    last_digit = steps[steps > 0].min(initial=1)
    least = max(last_digit / 2, _ROUNDING * np.ptp(spectra))
    return np.maximum(np.maximum(own, _nearby_median(own)), least)


def _spiking_channel(own_part: Array, peak: int) -> int:
    """A spike gives its neighbours an excess too, so the peak of the excess may be one channel off. Of those
    three channels, it is the farthest from a line that is fitted around them by medians."""
    window = np.arange(len(own_part))[_around(peak, 2 * _SPIKE_REACH + 1)]
    slope = np.median(np.diff(own_part[window]))
    level = np.median(own_part[window] - slope * window)
    candidates = np.arange(peak - 1, peak + 2)
    return int(candidates[np.abs(own_part[candidates] - level - slope * candidates).argmax()])
