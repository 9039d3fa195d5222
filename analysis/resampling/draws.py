"""Draw resamples by a plan, as the Gram matrices of their training and held-out rows."""

import math

import numpy as np

from softmode.analysis import limits
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import InputError
from softmode.analysis.resampling.moments import Moments
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.work import checkpoint, parallel, stream


def rows_by_unit(unit: Array) -> list[Array]:
    return np.split(np.argsort(unit, kind="stable"), np.cumsum(np.bincount(unit))[:-1])


def deal(plan: Plan, n_hands: int, rng: np.random.Generator) -> Array:
    """For each row, one of `n_hands` random sets of whole units, as equal in units as can be."""
    return (rng.permutation(plan.n_units) % n_hands)[plan.unit]


class Draws:
    """Resamples with replacement. The same data, plan and seed give the same draws, whoever asks.

    Where it is cheaper, each unit's Gram matrix is kept, and a resample is a weighted sum of them. Very many
    units are first dealt at random into four buckets per resample (2,000 at least). The cost then no
    longer depends on the rows, and the SDs gain half as much noise as they have from the finite resamples.
    """

    def __init__(
        self, data: Dataset, plan: Plan, n_resamples: int, sample_size: int | None, seed: int
    ) -> None:
        if not 2 <= n_resamples <= limits.MAX_RESAMPLES:
            raise InputError(f"The number of resamples must lie between 2 and {limits.MAX_RESAMPLES:,}.")
        if sample_size is not None and sample_size < 3:
            raise InputError("The sample size must be at least 3 rows.")
        self.moments = Moments(data)
        self.sample_size = min(sample_size or data.n_rows, data.n_rows)
        self._seed = seed
        self._plan = plan
        self._unit, self._n_units = plan.unit, plan.n_units
        size = self.moments.size
        self._upper = np.triu_indices(size)
        self._unpack = np.zeros((size, size), int)
        self._unpack[self._upper] = self._unpack.T[self._upper] = np.arange(len(self._upper[0]))

        n_buckets = max(2000, 4 * n_resamples)
        n_kept = n_buckets if plan.n_units > 2 * n_buckets else plan.n_units
        cells = n_kept * len(self._upper[0])
        cheap = cells < 3e5 or n_kept <= self.sample_size or plan.kind != "rows"
        self._grams: Array | None = None
        if cheap and cells <= max(2.5e7, data.values.size / 2):
            if n_kept < plan.n_units:
                self._unit, self._n_units = deal(plan, n_kept, stream(seed, "buckets")), n_kept
            self._grams = self._unit_grams()
        self._total = self.moments.gram(np.arange(data.n_rows)) if self._grams is None else np.zeros(0)
        most = int(np.clip(2e5 // (size * (data.n_features + 1)), 1, 125))
        # So that 2 or 4 cores end together.
        step = math.ceil(n_resamples / (4 * math.ceil(n_resamples / (4 * most))))
        self.batches = [range(start, min(start + step, n_resamples)) for start in range(0, n_resamples, step)]

    def _unit_grams(self) -> Array:
        if self._n_units == len(self._unit):
            rows = self.moments.rows(np.argsort(self._unit))
            return rows[:, self._upper[0]] * rows[:, self._upper[1]]
        members = rows_by_unit(self._unit)
        grams = np.empty((self._n_units, len(self._upper[0])))
        flat = np.ravel_multi_index(self._upper, self._unpack.shape)

        def fill(units: range) -> None:
            for unit in units:
                self.moments.gram(members[unit]).take(flat, out=grams[unit])

        list(
            parallel(fill, [range(start, min(start + 32, len(grams))) for start in range(0, len(grams), 32)])
        )
        return grams

    def grams(self, batch: range, *, held_out: bool = True) -> tuple[Array, Array]:
        """(training, held-out) for one of `batches`. The held-out rows are those of the units not drawn."""
        rng = stream(self._seed, "bootstrap", batch.start)
        n_rows = len(self._unit)
        thinned = self._plan.kind != "rows" and self.sample_size < n_rows
        n_drawn = self._n_units if thinned else round(self._n_units * self.sample_size / n_rows)
        if self._grams is None:
            step = max(1, 200_000 // (n_drawn * self.moments.size)) if self._plan.kind == "rows" else 1
            stacks = (
                rng.integers(self._n_units, size=(len(batch[i : i + step]), n_drawn))
                for i in range(0, len(batch), step)
            )
            pairs = [self._from_rows(drawn, rng, held_out) for drawn in stacks]
            return np.concatenate([pair[0] for pair in pairs]), np.concatenate([pair[1] for pair in pairs])
        drawn = rng.integers(self._n_units, size=(len(batch), n_drawn))
        offsets = np.arange(len(batch))[:, None] * self._n_units
        counts = np.bincount((drawn + offsets).ravel(), minlength=offsets.size * self._n_units).reshape(
            len(batch), -1
        )
        sums = np.vstack([counts[: 0 if thinned else None], counts[: None if held_out else 0] == 0]).astype(
            float
        )
        grams = (sums @ self._grams).take(self._unpack, axis=1)
        if thinned:
            return np.array([self.moments.gram(self._thin(row, rng)) for row in counts]), grams
        return grams[: len(batch)], grams[len(batch) :]

    def _thin(self, counts: Array, rng: np.random.Generator) -> Array:
        """`sample_size` rows at random from the units that were drawn."""
        rows = np.repeat(np.arange(len(self._unit)), counts[self._unit])
        return rng.choice(rows, min(self.sample_size, len(rows)), replace=False, shuffle=False)

    def _from_rows(self, drawn: Array, rng: np.random.Generator, held_out: bool) -> tuple[Array, Array]:
        checkpoint()
        gram = self.moments.gram
        if self._plan.kind == "rows" and len(drawn) > 1:  # small samples: one product for many
            drawn = np.sort(drawn)
            repeats = np.diff(drawn, prepend=-1) == 0
            places = np.argsort(~repeats, kind="stable")[:, : repeats.sum(axis=1).max()]
            train = gram(drawn)
            twice = gram(
                np.take_along_axis(drawn, places, 1), np.take_along_axis(repeats, places, 1).astype(float)
            )
            return train, self._total - train + twice
        of_units = np.bincount(drawn[0], minlength=self._n_units)
        rows = np.flatnonzero(of_units[self._unit])
        if self._plan.kind != "rows" and self.sample_size < len(self._unit):
            return gram(self._thin(of_units, rng)[None]), self._total - gram(
                rows[None, : None if held_out else 0]
            )
        counts, once = of_units[self._unit[rows]], gram(rows[None])
        return once + gram(rows[counts > 1], counts[counts > 1] - 1), self._total - once
