"""Channels of a spectrum that are dead or spiking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.checks import remedies
from softmode.analysis.checks.context import Context
from softmode.analysis.checks.evidence import named_rows, row_numbers, scatter
from softmode.analysis.checks.findings import CheckKind, Finding, Outcome, Refit, Remedy
from softmode.analysis.checks.wild_rows import refits_without
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.naming import LONG_SERIES, number_in
from softmode.analysis.dataset.subsets import keeping_terms
from softmode.analysis.diagnostics import channels as faults
from softmode.analysis.diagnostics.distances import spectra_in
from softmode.analysis.messages import count, listing, number, sentence_case
from softmode.analysis.settings import Settings

MIN_ROWS = 15  # with fewer, a correlation or a channel's usual scatter means little
HOT_CHANNEL_ROWS = 3  # a channel that spikes in this many rows is at fault itself; chance hits fall anywhere
# Of the rows. Beyond it, leaving out the channels costs less than leaving out the rows.
MAX_SPIKED_SHARE = 0.1
MAX_NAMED_CHANNELS = 4


@dataclass(frozen=True, eq=False)
class _Spectra:
    """One spectrum for each row that is checked, before any treatment."""

    data: Dataset
    names: list[str]  # in the order of their numbers
    values: Array  # (n_rows, n_channels)

    def named(self, channels: Sequence[int]) -> str:
        """Such as "channel 912" or "channels 912 and 914"."""
        noun = "channel" if len(channels) == 1 else "channels"
        return f"{noun} {listing((self.label(channel) for channel in channels), MAX_NAMED_CHANNELS)}"

    def label(self, channel: int) -> str:
        return self.data.label(self.names[channel])


def check(context: Context) -> Outcome | None:
    if context.data.n_rows < MIN_ROWS:
        return None
    findings = []
    is_any_smooth = False
    for names in _raw_channels(context.data):
        spectra = _read(context.data, names)
        values = faults.normalised(spectra.values)
        correlations = faults.neighbour_correlations(values)
        is_smooth = faults.in_smooth_stretch(correlations)
        if not is_smooth.any():  # numbered columns, but no spectrum
            continue
        is_any_smooth = True
        dead = faults.dead_channels(correlations)
        if len(dead):
            findings.append(_dead_finding(spectra, dead))
        # A dead channel would make its neighbours look as if they spiked.
        living = np.setdiff1d(np.arange(len(names)), dead)
        spikes = faults.find_spikes(values[:, living], is_smooth[living])
        findings += _spike_findings(spectra, spikes._replace(channels=living[spikes.channels]))
    if not is_any_smooth:
        return None

    findings.sort(key=lambda finding: not finding.rows)  # the verdict tells the refit's result with the first
    refits: tuple[Refit, ...] = ()
    if spiked_rows := sorted({row for finding in findings for row in finding.rows}):
        refits = refits_without(context, CheckKind.CHANNELS, tuple(spiked_rows))
    return Outcome(CheckKind.CHANNELS, "No channel is dead or spiking.", tuple(findings), refits)


def _raw_channels(data: Dataset) -> list[list[str]]:
    """A treatment also reads channels that are no features, and spreads their faults to those that are."""
    treatments = data.recipe.cleaning.treatments
    if treatments:
        features = set(data.features)
        read = [treatment.inputs(features) for treatment in treatments]
        return [names for names in read if len(names) >= LONG_SERIES]
    return [sorted(names, key=lambda name: number_in(name) or 0) for names in spectra_in(data)]


def _read(data: Dataset, names: list[str]) -> _Spectra:
    values = np.column_stack([data.table.numbers(name)[data.rows] for name in names])
    return _Spectra(data, names, values)


def _dead_finding(spectra: _Spectra, dead: Array) -> Finding:
    channels = dead.tolist()
    if len(channels) == 1:
        fault = "looks dead: it does not follow its neighbours"
    else:
        fault = "look dead: they do not follow their neighbours"
    text = f"{sentence_case(spectra.named(channels))} {fault}, as the other channels do."
    first = channels[0]
    living = np.setdiff1d(np.arange(len(spectra.names)), dead)
    neighbour = int(living[np.abs(living - first).argmin()])
    evidence = scatter(
        spectra.data,
        f"its neighbour, {spectra.named([neighbour])}",
        spectra.values[:, neighbour],
        spectra.named([first]),
        spectra.values[:, first],
    )
    columns = tuple(spectra.names[channel] for channel in channels)
    return Finding(CheckKind.CHANNELS, text, evidence, columns, answer=_leave_out_channels(spectra, channels))


def _spike_findings(spectra: _Spectra, spikes: faults.Spikes) -> list[Finding]:
    """One for the channels that spike often, and one for the rows that have a stray spike."""
    n_spikes = np.bincount(spikes.channels, minlength=len(spectra.names))
    is_in_hot_channel = n_spikes[spikes.channels] >= HOT_CHANNEL_ROWS
    if len(np.unique(spikes.rows)) > MAX_SPIKED_SHARE * spectra.data.n_rows:
        is_in_hot_channel[:] = True
    findings = []
    if is_in_hot_channel.any():
        findings.append(_hot_channels_finding(spectra, spikes.where(is_in_hot_channel)))
    if not is_in_hot_channel.all():
        findings.append(_stray_spikes_finding(spectra, spikes.where(~is_in_hot_channel)))
    return findings


def _hot_channels_finding(spectra: _Spectra, spikes: faults.Spikes) -> Finding:
    channels = np.unique(spikes.channels).tolist()
    verb = "spikes" if len(channels) == 1 else "spike"
    n_rows = count(len(np.unique(spikes.rows)), "row")
    text = (
        f"{sentence_case(spectra.named(channels))} {verb} in {n_rows}, far from the channels on either side."
    )
    worst = int(np.bincount(spikes.channels).argmax())
    evidence = scatter(
        spectra.data,
        "row",
        spectra.data.rows + 1.0,
        f"{spectra.named([worst])}, less its neighbours",
        faults.excess_over_neighbours(spectra.values)[:, worst],
        flagged=spikes.rows[spikes.channels == worst],
    )
    columns = tuple(spectra.names[channel] for channel in channels)
    return Finding(CheckKind.CHANNELS, text, evidence, columns, answer=_leave_out_channels(spectra, channels))


def _stray_spikes_finding(spectra: _Spectra, spikes: faults.Spikes) -> Finding:
    data = spectra.data
    numbers = row_numbers(data, np.unique(spikes.rows))
    channels = np.unique(spikes.channels).tolist()
    fault = "has a spike" if len(numbers) == 1 else "have spikes"
    text = (
        f"{named_rows(numbers).capitalize()} {fault} at {spectra.named(channels)}, "
        f"up to {number(spikes.heights.max(), 2)} times the usual scatter about the neighbouring channels."
    )
    excess = faults.excess_over_neighbours(spectra.values)[:, channels]
    largest = np.abs(excess - np.median(excess, axis=0)).max(axis=1)
    evidence = scatter(data, "row", data.rows + 1.0, "height of the spike", largest, flagged=spikes.rows)
    columns = tuple(spectra.names[channel] for channel in channels)
    return Finding(
        CheckKind.CHANNELS, text, evidence, columns, numbers, remedies.leave_out_rows(data, numbers)
    )


def _leave_out_channels(spectra: _Spectra, channels: Sequence[int]) -> Remedy:
    """From the model, and from what a treatment reads."""
    data = spectra.data
    faulty = {spectra.names[channel] for channel in channels}
    rest = [term.name for term in data.terms if faulty.isdisjoint(term.columns)]
    changes = dict(keeping_terms(data, rest))
    treated = [name for treatment in data.recipe.cleaning.treatments for name in treatment.channels]
    if treated:
        changes[Settings.channels] = tuple(name for name in treated if name not in faulty)
    label = "Leave out the channel" if len(channels) == 1 else "Leave out the channels"
    return Remedy(label, changes, f"leave out {spectra.named(channels)}.")
