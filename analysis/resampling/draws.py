"""Draw resamples by a plan, as the Gram matrices of their training and held-out rows."""

import math
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, batches
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.resampling.moments import Moments
from softmode.analysis.resampling.plan import Plan, PlanKind
from softmode.analysis.resampling.wide_moments import moments_of
from softmode.analysis.settings import Settings
from softmode.analysis.work import checkpoint, parallel, stream

# With this many buckets, the SDs gain half as much noise as they have from the finite resamples.
_BUCKETS_PER_RESAMPLE = 4
_LEAST_BUCKETS = 2000

# The sizes below are numbers of floats. A change to any of them changes which rows a seed draws.
_SMALL_STORE = 3e5  # units' matrices that fit the cache are always the faster route
_LARGEST_STORE = 2.5e7  # 200 MB, or half the size of the data if that is more
_CELLS_PER_STACK = 200_000  # what one NumPy call works on: few calls, and still within the cache
_LARGEST_BATCH = 125  # resamples, so that the default 500 give several cores work
_BATCHES_MULTIPLE = 4  # so that 2 or 4 cores end together
_UNITS_PER_TASK = 32  # a task for each unit would cost more than its Gram matrix


def rows_by_unit(unit: Array) -> list[Array]:
    """For each unit, its rows in their order."""
    ends = np.cumsum(np.bincount(unit))
    return np.split(np.argsort(unit, kind="stable"), ends[:-1])


def assign_units(plan: Plan, n_sets: int, rng: np.random.Generator) -> Array:
    """For each row, one of `n_sets` random sets of whole units, as equal in units as can be."""
    set_of_unit = rng.permutation(plan.n_units) % n_sets
    return set_of_unit[plan.unit]


class Grams(NamedTuple):
    """A Gram matrix of each kind for each resample of a batch."""

    training: Array
    held_out: Array  # of the units that were not drawn


class Draws:
    """Resamples with replacement. The same data, plan and seed give the same draws, whoever asks.

    There are two routes to a resample's Gram matrix. Where it is cheaper, each unit's matrix is stored,
    and a resample is their sum, weighted by how often each was drawn. Very many units are first put at
    random into buckets, which are drawn in their place, so that the cost no longer depends on the rows.
    Otherwise the drawn rows are multiplied out for each resample.

    A smaller sample of clusters or blocks is thinned: all the units are drawn, and then some of their rows.
    """

    def __init__(
        self, data: Dataset, plan: Plan, n_resamples: int, sample_size: int | None, seed: int
    ) -> None:
        n_resamples = Settings.n_resamples.checked(n_resamples)
        sample_size = Settings.sample_size.checked(sample_size)
        self.moments = moments_of(data)
        self.sample_size = min(sample_size or data.n_rows, data.n_rows)
        self.batches = batches(n_resamples, _batch_size(n_resamples, self.moments.size, data.n_features))
        self.seed = seed
        self._units_are_rows = plan.kind is PlanKind.ROWS
        self._is_thinned = not self._units_are_rows and self.sample_size < data.n_rows
        self._unit = plan.unit
        self._n_units = plan.n_units

        n_buckets = max(_LEAST_BUCKETS, _BUCKETS_PER_RESAMPLE * n_resamples)
        buckets_pay = plan.n_units > 2 * n_buckets
        self._store: _UnitStore | None = None
        n_stored = n_buckets if buckets_pay else plan.n_units
        if isinstance(self.moments, Moments) and self._should_store(n_stored, data):
            if buckets_pay:
                self._unit = assign_units(plan, n_buckets, stream(seed, "buckets"))
                self._n_units = n_buckets
            self._store = _UnitStore(self.moments, self._unit, self._n_units)
        else:
            self._gram_of_all = self.moments.gram(np.arange(data.n_rows))

        self._n_drawn = self._n_units  # in each resample
        if not self._is_thinned:
            self._n_drawn = round(self._n_units * self.sample_size / data.n_rows)

    def _should_store(self, n_units: int, data: Dataset) -> bool:
        size = self.moments.size
        n_cells = n_units * size * (size + 1) // 2
        if n_cells > max(_LARGEST_STORE, data.values.size / 2):
            return False
        # Only a small sample of single rows is quicker to multiply out than to sum over all the units.
        return n_cells < _SMALL_STORE or n_units <= self.sample_size or not self._units_are_rows

    def grams(self, batch: range, *, held_out: bool = True) -> Grams:
        """For one of `batches`. Without `held_out`, that stack may be left empty, which saves time."""
        rng = self._stream(batch)
        if self._store is not None:
            return self._from_store(self._store, len(batch), rng, held_out)
        stack_size = _CELLS_PER_STACK // (self._n_drawn * self.moments.size)
        if self._units_are_rows and stack_size > 1:
            return self._from_small_samples(self._draw(len(batch), rng), stack_size)
        parts = []
        for _ in batch:
            checkpoint()
            parts.append(self._from_one_sample(self._draw(1, rng)[0], rng, held_out))
        if len(parts) == 1:
            return parts[0]
        return Grams(
            training=np.concatenate([part.training for part in parts]),
            held_out=np.concatenate([part.held_out for part in parts]),
        )

    def factors(self, batch: range) -> Array:
        """For each resample of a batch, F with FᵀF the joint correlation matrix of its training rows."""
        training = self.grams(batch, held_out=False).training
        return self.moments.factors(training).factors

    def row_counts(self, batch: range) -> Array:
        """(b, N): how often each resample of a batch takes each row, before any thinning."""
        drawn = self._draw(len(batch), self._stream(batch))
        return _count_each_row(drawn, self._n_units)[:, self._unit]

    def _stream(self, batch: range) -> np.random.Generator:
        return stream(self.seed, "bootstrap", batch.start)

    def _draw(self, n_resamples: int, rng: np.random.Generator) -> Array:
        return rng.integers(self._n_units, size=(n_resamples, self._n_drawn))

    def _from_store(
        self, store: _UnitStore, n_resamples: int, rng: np.random.Generator, held_out: bool
    ) -> Grams:
        counts = _count_each_row(self._draw(n_resamples, rng), self._n_units)
        not_drawn = counts == 0 if held_out else np.empty((0, self._n_units))
        if self._is_thinned:
            training = [self.moments.gram(self._thinned_rows(each, rng)) for each in counts]
            return Grams(np.array(training), store.sums(not_drawn))
        both = store.sums(np.vstack([counts, not_drawn]))  # in one pass over the store
        return Grams(both[:n_resamples], both[n_resamples:])

    def _thinned_rows(self, unit_counts: Array, rng: np.random.Generator) -> Array:
        """`sample_size` rows at random from the units that were drawn."""
        rows = np.repeat(np.arange(len(self._unit)), unit_counts[self._unit])
        return rng.choice(rows, min(self.sample_size, len(rows)), replace=False, shuffle=False)

    def _from_small_samples(self, drawn_rows: Array, stack_size: int) -> Grams:
        """One product for many samples. Held out is all the rows, less those drawn, plus their repeats."""
        drawn_rows = np.sort(drawn_rows)
        training = self._in_stacks(stack_size, drawn_rows)
        is_repeat = np.diff(drawn_rows, prepend=-1) == 0
        # Each sample's repeats, padded to the same length with rows that count 0 times.
        most_repeats = int(is_repeat.sum(axis=1).max())
        places = np.argsort(~is_repeat, kind="stable")[:, :most_repeats]
        held_out = self._in_stacks(
            stack_size * self._n_drawn // max(1, most_repeats),
            np.take_along_axis(drawn_rows, places, axis=1),
            np.take_along_axis(is_repeat, places, axis=1).astype(float),
        )
        held_out -= training
        held_out += self._gram_of_all
        return Grams(training, held_out)

    def _in_stacks(self, stack_size: int, rows: Array, counts: Array | None = None) -> Array:
        """The Gram matrix of each set of rows, so many at a time."""
        stacks = batches(len(rows), stack_size)
        return np.concatenate(
            [self.moments.gram(rows[stack], None if counts is None else counts[stack]) for stack in stacks]
        )

    def _from_one_sample(self, drawn_units: Array, rng: np.random.Generator, held_out: bool) -> Grams:
        """The rows that were drawn, or the others if they are fewer, are multiplied out once for both matrices."""
        gram = self.moments.gram
        unit_counts = np.bincount(drawn_units, minlength=self._n_units)
        row_counts = unit_counts[self._unit]
        distinct_rows = np.flatnonzero(row_counts)
        if self._is_thinned:
            training = gram(self._thinned_rows(unit_counts, rng))[None]
            if not held_out:
                return Grams(training, np.empty((0, *self._gram_of_all.shape)))
            return Grams(training, self._gram_of_all - gram(distinct_rows)[None])
        if 2 * len(distinct_rows) <= len(row_counts):
            once = gram(distinct_rows)
            not_drawn = self._gram_of_all - once
        else:
            not_drawn = gram(np.flatnonzero(row_counts == 0))
            once = self._gram_of_all - not_drawn
        repeated_rows = np.flatnonzero(row_counts > 1)
        repeats = gram(repeated_rows, row_counts[repeated_rows] - 1)
        return Grams((once + repeats)[None], not_drawn[None])


class _UnitStore:
    """Each unit's Gram matrix. They are symmetric, so only the upper triangles are kept, each as one row."""

    def __init__(self, moments: Moments, unit: Array, n_units: int) -> None:
        first, second = np.triu_indices(moments.size)
        self._place_in_row = np.zeros((moments.size, moments.size), int)
        self._place_in_row[first, second] = np.arange(len(first))
        self._place_in_row[second, first] = np.arange(len(first))
        if n_units == len(unit):  # each unit is one row
            rows = moments.rows(np.argsort(unit))
            self._triangles = rows[:, first] * rows[:, second]
            return

        self._triangles = np.empty((n_units, len(first)))
        members = rows_by_unit(unit)
        upper_cells = first * moments.size + second

        def fill(units: range) -> None:
            for each in units:
                moments.gram(members[each]).take(upper_cells, out=self._triangles[each])

        list(parallel(fill, batches(n_units, _UNITS_PER_TASK)))

    def sums(self, counts: Array) -> Array:
        """A Gram matrix for each row of `counts`, which says how often to take each unit."""
        return (counts.astype(float) @ self._triangles).take(self._place_in_row, axis=1)


def _batch_size(n_resamples: int, gram_size: int, n_features: int) -> int:
    fitting_in_cache = _CELLS_PER_STACK // (gram_size * (n_features + 1))
    largest = min(max(fitting_in_cache, 1), _LARGEST_BATCH)
    n_batches = _BATCHES_MULTIPLE * math.ceil(n_resamples / (_BATCHES_MULTIPLE * largest))
    return math.ceil(n_resamples / n_batches)


def _count_each_row(drawn: Array, n_units: int) -> Array:
    """np.bincount of each row, in one call: each row's values are shifted to a range of their own."""
    n_resamples = len(drawn)
    shifted = drawn + np.arange(n_resamples)[:, None] * n_units
    return np.bincount(shifted.ravel(), minlength=n_resamples * n_units).reshape(n_resamples, n_units)
