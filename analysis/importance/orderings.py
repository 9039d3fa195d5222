"""Random orderings of the players, and every gain that one factorisation of an ordering can give.

An ordering's factor gives a player's gain at its own position, and also the gain that it would have had
at every earlier position. The dual game's factor of the reversed ordering gives it at every later one.
So each ordering yields a player's gain at all n coalition sizes, not at one.
"""

from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, batches, upper
from softmode.analysis.importance.game import Game
from softmode.analysis.work import checkpoint

_CHOLESKY_LIMIT = 1e-9  # below this λmin, only QR gives the factor accurately
_CELLS_PER_STACK = 60_000  # of the factors in one NumPy call, so that the arrays stay in the cache
_ROWS_PER_BLOCK = 64  # of a large factor, so that the work stays in the cache and skips most of the zeros
_TINY = 1e-300  # turns 0/0 into 0, and changes no other quotient


class Replicate(NamedTuple):
    """One independent estimate."""

    shares: Array
    curves: Array  # (n_players, n_sizes): the mean gain at each of the sampler's coalition sizes


def latin_keys(rng: np.random.Generator, n_orderings: int, n_players: int) -> Array:
    """Sort keys in (0, 1), in which each player comes early, in the middle and late equally often."""
    strata = rng.permuted(np.tile(np.arange(n_orderings)[:, None], n_players), axis=0)
    return (strata + rng.random(strata.shape)) / n_orderings


class OrderingSampler:
    """With `team_of` (a team's index for each player), teams stay together, which gives Owen values."""

    def __init__(self, game: Game, n_orderings: int, team_of: Array | None = None) -> None:
        self.n_draws = n_orderings  # in each replicate
        self.sizes = np.arange(game.n_players)
        self._game = game
        self._team_of = team_of
        # A player can take any position within its team. Without teams, it can take all.
        self._n_positions = np.full(game.n_players, game.n_players)
        self._reach = len(game.columns)  # the most features that lie between two positions of a player
        if team_of is not None:
            self._n_positions = np.bincount(team_of)[team_of]
            self._reach = int(np.bincount(team_of, game.widths).max())
        # λmin is at least 1/trace(C⁻¹), which serves where it is not known.
        softest = max(game.softest, 1 / np.square(game.dual_factor[:-1, :-1]).sum())
        self._needs_qr = softest < _CHOLESKY_LIMIT
        self._primal = self._prepared(game.triangle)
        self._dual = self._prepared(game.dual_factor)

    def on(self, game: Game) -> OrderingSampler:
        """The same draws, in the game of other rows."""
        return OrderingSampler(game, self.n_draws, self._team_of)

    def _prepared(self, factor: Array) -> Array:
        """What each ordering is factorised from: the factor itself for QR, or its Gram matrix for Cholesky."""
        if self._needs_qr:
            return factor
        gram = factor.T @ factor
        gram[-1, -1] += 1  # so that a perfect fit has a factor too; no gain depends on this corner
        return gram

    def replicate(self, rng: np.random.Generator) -> Replicate:
        """From one Latin hypercube of orderings. A share is the mean over the positions that a player can take."""
        gains = self._gains(self._orderings(rng, self.n_draws))
        return Replicate(gains.sum(axis=1) / self._n_positions, gains)

    def _orderings(self, rng: np.random.Generator, n_orderings: int) -> Array:
        """(n_orderings, n_players): the player at each position."""
        keys = latin_keys(rng, n_orderings, self._game.n_players)
        if self._team_of is not None:
            team_keys = latin_keys(rng, n_orderings, self._team_of.max() + 1)
            team_ranks = team_keys.argsort().argsort()
            keys += team_ranks[:, self._team_of]  # whole numbers, so they sort before the players' own keys
        return keys.argsort()

    def _gains(self, orderings: Array) -> Array:
        """(n_players, n_players): the mean over orderings of each player's gain at each position."""
        n_players = self._game.n_players
        stack_size = max(1, _CELLS_PER_STACK // len(self._game.columns) ** 2)
        total = np.zeros((n_players, n_players))
        for stack in batches(len(orderings), stack_size):
            checkpoint()
            forwards = orderings[stack]
            earlier = self._earlier_gains(self._primal, forwards)
            later = self._earlier_gains(self._dual, forwards[:, ::-1])[:, ::-1]
            total += earlier
            total += later
        return total / len(orderings)

    def _earlier_gains(self, prepared: Array, orderings: Array) -> Array:
        """(player, position), summed over orderings: the gains at earlier positions, and half of that at the
        player's own, since the dual game gives that one too."""
        widths = self._game.widths[orderings]
        starts = np.cumsum(widths, axis=1) - widths  # of each position, among the reordered features
        factors = self._lower_factors(prepared, self._column_orders(orderings, widths, starts))
        gains = _feature_gains(factors, self._reach)

        each_ordering = np.arange(len(orderings))[:, None]
        positions = np.arange(self._game.n_players)
        if (widths > 1).any():
            # A player of several features has its gain only at its own position, which stands in for all.
            gains = gains[each_ordering[..., None], starts[..., None], starts[:, None]]
            gains[widths > 1] = 0
            r2_so_far = np.pad(np.cumsum(np.square(factors[:, -1, :-1]), axis=1), ((0, 0), (1, 0)))
            own_gain = r2_so_far[each_ordering, starts + widths] - r2_so_far[each_ordering, starts]
            gains[:, positions, positions] += np.where(widths > 1, own_gain * self._n_positions[orderings], 0)
        if self._team_of is not None:
            team = self._team_of[orderings]
            is_within_team = team[..., None] == team[:, None]
            gains *= is_within_team
        gains[:, positions, positions] /= 2
        position_of_player = orderings.argsort()
        by_player = gains[each_ordering, position_of_player]
        return by_player[0] if len(orderings) == 1 else by_player.sum(axis=0)

    def _column_orders(self, orderings: Array, widths: Array, starts: Array) -> Array:
        """For each ordering of the players, that of their features, with the target last."""
        n_features = len(self._game.columns)
        shift_of_player = self._game.starts[orderings] - starts
        shift_of_feature = np.repeat(shift_of_player.ravel(), widths.ravel()).reshape(-1, n_features)
        orders = np.tile(np.arange(n_features + 1), (len(orderings), 1))
        orders[:, :-1] += shift_of_feature
        return orders

    def _lower_factors(self, prepared: Array, column_orders: Array) -> Array:
        """L with L·Lᵀ the joint matrix in each order."""
        if self._needs_qr:
            return upper(prepared.T[column_orders].mT).mT
        reordered = np.empty((len(column_orders), *prepared.shape))
        for matrix, order in zip(reordered, column_orders, strict=True):
            prepared.take(order, axis=0).take(order, axis=1, out=matrix, mode="clip")  # unchecked: no buffer
        # The matrices are symmetric, and this way round LAPACK's copies of them run along the memory.
        return np.linalg.cholesky(reordered.mT)


def _feature_gains(factors: Array, reach: int) -> Array:
    """[ordering, j, k]: what feature j gains on joining the first k features, for k from j − reach to j.

    With z the target's row of L, that is (Σ L_ji·z_i)² / Σ L_ji², where both sums are over i ≥ k.
    It is 0 where k > j.
    """
    n_features = factors.shape[1] - 1
    gains = np.zeros((len(factors), n_features, n_features))
    for block in batches(n_features, _ROWS_PER_BLOCK):
        rows = slice(block.start, block.stop)
        columns = slice(max(0, block.start - reach), block.stop)
        features = factors[:, rows, columns]
        # The two sums are the parts of one complex sum, since that takes about the time of one real sum.
        sums = np.empty(features.shape, complex)
        np.multiply(features, factors[:, -1:, columns], out=sums.real)
        np.square(features, out=sums.imag)
        np.cumsum(sums[..., ::-1], axis=2, out=sums[..., ::-1])
        np.divide(np.square(sums.real), sums.imag + _TINY, out=gains[:, rows, columns])
    return gains
