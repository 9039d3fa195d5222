"""Exact Shapley values, as each player's mean gain at every coalition size.

A subset is an integer whose bit i says whether player i is in. `subsets.py` gives 1 − R² of them all.
"""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.game import Game
from softmode.analysis.importance.subsets import Branch, branches, residuals
from softmode.analysis.work import checkpoint, parallel

# A block is all the subsets of the last players, finished at once. These keep its arrays at a few MB.
_BLOCK_PLAYERS = 19
_BLOCK_CELLS = 5e5

_HOPELESS_PLAYERS = 60  # far beyond any limit, and 2^n would soon overflow


def exact_cost(widths: Array) -> float:
    """The work, as the number of one-feature players that would take as long."""
    n_players = len(widths)
    if n_players > _HOPELESS_PLAYERS:
        return float(n_players)
    # A player of several features needs a QR for each subset of the players before it. The widest go first.
    widths = np.sort(widths)[::-1]
    columns_left = np.cumsum(widths[::-1])[::-1] + 1.0
    qr_work = 2.0 ** np.arange(n_players) * _qr_cost(columns_left)
    return float(np.log2(max(2.0**n_players, qr_work[widths > 1].sum())))


def _qr_cost(n_columns: Array) -> Array:
    """The measured time of one QR (the call, its copies and its arithmetic), in units of one plain subset's."""
    return 100 + 4 * n_columns**2 + n_columns**3 / 100


def _widest_first(game: Game) -> tuple[Game, Array]:
    """The game with its players reordered, so that the costly ones have few states to split; and that order."""
    order = np.argsort(-game.widths, kind="stable")
    return game.regroup([[player] for player in order]), order


def _fits_in_a_block(widths: list[int]) -> bool:
    if len(widths) > _BLOCK_PLAYERS:
        return False
    for i, width in enumerate(widths):
        cells_to_split = 2**i * (sum(widths[i:]) + 1) ** 2
        if width > 1 and cells_to_split > _BLOCK_CELLS:
            return False
    return True


def _map_blocks[Result](game: Game, reduce: Callable[[int, Array], Result]) -> Iterator[Result]:
    """`reduce(subset of the first players, 1 − R² of that with every subset of the others)`, on all cores."""
    widths = game.widths.tolist()
    n_first = next(n for n in range(len(widths) + 1) if _fits_in_a_block(widths[n:]))
    of_thread = threading.local()

    def finish(branch: Branch) -> Result:
        if not hasattr(of_thread, "scratch"):
            of_thread.scratch = []
        block = residuals(branch.triangle[None], widths[n_first:], game.softest, of_thread.scratch)
        return reduce(branch.subset, block[:, 0])

    if n_first == 0:
        yield finish(Branch(0, game.triangle))
        checkpoint(1.0)
        return
    for n_done, result in enumerate(parallel(finish, branches(game.triangle, widths[:n_first])), 1):
        checkpoint(n_done / 2**n_first)
        yield result


def residual_table(game: Game) -> Array:
    """1 − R² of all subsets, with one axis of length 2 for each player."""
    ordered, order = _widest_first(game)
    n = game.n_players
    table = np.empty(2**n)

    def store(first_players: int, block: Array) -> None:
        table.reshape(len(block), -1)[:, first_players] = block

    list(_map_blocks(ordered, store))
    bit_of_player = np.argsort(order)
    return table.reshape((2,) * n).transpose(n - 1 - bit_of_player)  # the first axis is the highest bit


class _SumsBySize(NamedTuple):
    """Sums of 1 − R² over the subsets of n players, for each size from 0 to n."""

    holding: Array  # (n, n + 1): over the subsets that hold each player
    every: Array  # (n + 1,): over all subsets


def gains_by_size(game: Game) -> Array:
    """(n, n): each player's mean gain in R² on joining a coalition of 0, 1, … others. Its row means are INEF.

    Summed over the coalitions of k others, the gain is 1 − R² of the subsets of size k that lack the
    player, less that of the subsets of size k + 1 that hold it. So only sums by size need to be kept.
    """
    ordered, order = _widest_first(game)
    n = game.n_players
    holding = np.zeros((n, n + 1))
    every = np.zeros(n + 1)

    def summed(first_players: int, block: Array) -> tuple[int, _SumsBySize]:
        return first_players, _sums_by_size(block)

    for first_players, sums in _map_blocks(ordered, summed):
        n_first = n - len(sums.holding)
        members = [player for player in range(n_first) if first_players & (1 << player)]
        sizes = slice(len(members), len(members) + len(sums.every))
        holding[n_first:, sizes] += sums.holding
        holding[members, sizes] += sums.every
        every[sizes] += sums.every

    lacking = every - holding
    n_coalitions = [comb(n - 1, size) for size in range(n)]
    gains = (lacking[:, :-1] - holding[:, 1:]) / n_coalitions
    return np.maximum(gains, 0)[np.argsort(order)]  # only rounding can make a gain negative


class _Indicators(NamedTuple):
    """The subsets of n players, as matrices of 0 and 1."""

    holds: Array  # (n, 2^n): whether each subset holds each player
    has_size: Array  # (2^n, n + 1)


@lru_cache(maxsize=32)
def _indicators(n: int) -> _Indicators:
    subsets = np.arange(2**n)
    holds = (subsets >> np.arange(n)[:, None]) & 1
    return _Indicators(holds.astype(float), np.eye(n + 1)[np.bitwise_count(subsets)])


def _sums_by_size(block: Array) -> _SumsBySize:
    """The block is laid out as a square, by the high and the low half of a subset's bits. Then two products
    with small indicator matrices do the work of a pass over the block for each player."""
    n = _n_players_in(block)
    n_low = n // 2
    n_high = n - n_low
    low = _indicators(n_low)
    high = _indicators(n_high)
    square = np.ascontiguousarray(block).reshape(2**n_high, 2**n_low)
    by_high_size = high.has_size.T @ square
    by_low_size = square @ low.has_size

    # The last two axes of these are the size among the high players, and that among the low.
    holding_low = (low.holds[:, None] * by_high_size) @ low.has_size
    holding_high = high.has_size.T @ (high.holds[..., None] * by_low_size)
    holding = np.concatenate([holding_low, holding_high])
    every = high.has_size.T @ by_low_size

    sums = _SumsBySize(np.zeros((n, n + 1)), np.zeros(n + 1))
    for high_size in range(n_high + 1):
        sizes = slice(high_size, high_size + n_low + 1)
        sums.holding[:, sizes] += holding[:, high_size]
        sums.every[sizes] += every[high_size]
    return sums


def _n_players_in(table: Array) -> int:
    """n, for a table of 2^n subsets."""
    return len(table).bit_length() - 1


def _chance_by_size(n_others: int) -> Array:
    """For each size, the chance that one given subset of the others is what comes before a player."""
    return np.array([1 / ((n_others + 1) * comb(n_others, size)) for size in range(n_others + 1)])


def coalition_weights(n_others: int) -> Array:
    """For each subset of the others, the chance that exactly it comes before a player in a random ordering."""
    return _chance_by_size(n_others)[np.bitwise_count(np.arange(2**n_others))]


def shapley_of(table: Array) -> Array:
    """Shapley values (n, b) from the 1 − R² of all subsets, (2^n, b).

    A player's value adds each subset that lacks it, weighted by the chance p(size), and subtracts each
    that holds it, weighted by p(size − 1). That is one sum over all subsets, the same for every player,
    less a sum over those that hold it, weighted by both.
    """
    n = _n_players_in(table)
    sizes = np.bitwise_count(np.arange(2**n))
    chance = _chance_by_size(n - 1)
    if_lacking = np.append(chance, 0)
    if_holding = np.append(0, chance)
    over_all = if_lacking[sizes] @ table
    weighted = (if_holding + if_lacking)[sizes][:, None] * table
    values = np.empty((n, table.shape[1]))
    for player in reversed(range(n)):
        lacking, holding = np.split(weighted, 2)  # by the highest bit that is left
        values[player] = over_all - holding.sum(axis=0)
        weighted = lacking + holding
    return np.maximum(values, 0)
