"""Exact Shapley values, as each player's mean gain at every coalition size."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import comb
from typing import TypeVar

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.game import Game
from softmode.analysis.importance.subsets import branches, residuals
from softmode.analysis.work import checkpoint, parallel

EXACT_BY_DEFAULT = 26
EXACT_ON_REQUEST = 30

Result = TypeVar("Result")
_BLOCK = 19  # players whose subsets are finished at once


def exact_cost(widths: Array) -> float:
    """The work, as the number of one-feature players that would take as long."""
    ranked = np.sort(widths)[::-1]
    if len(ranked) > 60:
        return float(len(ranked))
    left = np.cumsum(ranked[::-1])[::-1] + 1.0
    splits = 2.0 ** np.arange(len(ranked)) * (100 + 4 * left**2 + left**3 / 100)  # a QR, measured in subsets
    general = float(splits[ranked > 1].sum())
    return float(np.log2(max(2.0 ** len(ranked), general)))


def _blocks(game: Game, reduce: Callable[[int, Array], Result]) -> Iterator[Result]:
    """`reduce(subset of the first players, 1 − R² of that with every subset of the others)`, on all cores."""
    widths = game.widths.tolist()
    first = next(n for n in range(len(widths) + 1) if _fits(widths[n:]))
    local = threading.local()

    def finish(branch: tuple[int, Array]) -> Result:
        leaves = residuals(
            branch[1][None], widths[first:], game.softest, local.__dict__.setdefault("scratch", {})
        )
        return reduce(branch[0], leaves[:, 0])

    tops = branches(game.triangle, widths[:first])
    for done, result in enumerate(parallel(finish, tops if first else list(tops)), 1):
        checkpoint(done / 2**first)
        yield result


def _fits(widths: list[int]) -> bool:
    stacks = (2**i * (sum(widths[i:]) + 1) ** 2 for i, width in enumerate(widths) if width > 1)
    return len(widths) <= _BLOCK and max(stacks, default=0) <= 5e5


def _widest_first(game: Game) -> tuple[Game, Array]:
    order = np.argsort(-game.widths, kind="stable")
    return game.regroup([[player] for player in order]), order


def residual_table(game: Game) -> Array:
    """1 − R² of all subsets, with one axis of length 2 for each player."""
    ordered, order = _widest_first(game)
    n = game.n_players
    table = np.empty(2**n)

    def store(subset: int, leaves: Array) -> None:
        table.reshape(len(leaves), -1)[:, subset] = leaves

    list(_blocks(ordered, store))
    return table.reshape((2,) * n).transpose(n - 1 - np.argsort(order))


def gains_by_size(game: Game) -> Array:
    """(n, n): each player's mean gain in R² on joining a coalition of 0, 1, … others. Its row means are INEF."""
    ordered, order = _widest_first(game)
    n = game.n_players
    sums = np.zeros((n + 1, n + 1))  # by size: over the subsets that hold each player, and over all
    for subset, block in _blocks(ordered, lambda subset, leaves: (subset, _sums_by_size(leaves))):
        first, sizes = n + 1 - len(block), slice(subset.bit_count(), subset.bit_count() + len(block))
        sums[first:, sizes] += block
        sums[[i for i in range(first) if subset >> i & 1], sizes] += block[-1]
    gains = (sums[-1, :-1] - sums[:-1, :-1] - sums[:-1, 1:]) / [comb(n - 1, size) for size in range(n)]
    return np.maximum(gains, 0)[np.argsort(order)]


@lru_cache(maxsize=32)
def _indicators(n: int) -> tuple[Array, Array]:
    """For the subsets of n players: whether each holds each player (and a row of ones), and its size."""
    subsets = np.arange(2**n)
    holds = np.vstack([subsets >> np.arange(n)[:, None] & 1, np.ones(2**n)])
    return holds, np.eye(n + 1)[np.bitwise_count(subsets)]


def _sums_by_size(leaves: Array) -> Array:
    n = len(leaves).bit_length() - 1
    n_low = n // 2
    (holds_low, size_low), (holds_high, size_high) = _indicators(n_low), _indicators(n - n_low)
    square = np.ascontiguousarray(leaves).reshape(-1, 2**n_low)
    of_low = (holds_low[:-1, None] * (size_high.T @ square)) @ size_low
    of_high = size_high.T @ (holds_high[..., None] * (square @ size_low))
    both = np.concatenate([of_low, of_high])  # (player, size among the high, size among the low)
    sums = np.zeros((n + 1, n + 1))
    for size in range(both.shape[1]):
        sums[:, size : size + n_low + 1] += both[:, size]
    return sums


def coalition_weights(n: int) -> Array:
    """The chance that exactly this subset of n others comes before a player."""
    return np.array([1 / ((n + 1) * comb(n, size)) for size in range(n + 1)])[
        np.bitwise_count(np.arange(2**n))
    ]


def shapley_of(table: Array) -> Array:
    """Shapley values (n, b) from the 1 − R² of all subsets, (2^n, b)."""
    n = len(table).bit_length() - 1
    sizes = np.bitwise_count(np.arange(2**n))
    chance = np.array([0, *(1 / (n * comb(n - 1, size)) for size in range(n)), 0])
    without = chance[1:][sizes] @ table
    weighted = (chance[:-1] + chance[1:])[sizes][:, None] * table
    values = np.empty((n, table.shape[1]))
    for player in reversed(range(n)):
        low, high = np.split(weighted, 2)
        values[player] = without - high.sum(axis=0)
        weighted = low + high
    return np.maximum(values, 0)
