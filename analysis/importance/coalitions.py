"""Random coalitions of a wide game, each of which gives every player a marginal gain.

Take a random coalition of s of the n players, and let each player's gain be what it adds to the rest of
it. The mean of that gain over s = 0 … n is the player's Shapley value. Gains fall steeply with s, so the
sizes are cut into strata that grow geometrically, and a replicate draws coalitions from each.
Most of the scatter comes from a few strata, where the coalition nearly spans the data. Those get more draws.
"""

from typing import NamedTuple, cast

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.game import Game
from softmode.analysis.importance.orderings import Replicate
from softmode.analysis.importance.wide_game import Field, WideGame
from softmode.analysis.work import checkpoint, parallel, stream

_STRATUM_GROWTH = 1.5  # gives 1,500 players 18 strata, which is also enough for a smooth gain curve
_PILOT_REPLICATES = 3  # each has a gain of every player, so few tell which strata scatter most
_MOST_REPEATS = 32  # draws from one stratum in one replicate, so that the first picture comes soon
_CALL_COST = 0.15  # of a coalition however small, as a share of that of a large one


class _Strata(NamedTuple):
    """Of the coalition sizes 0 … n."""

    starts: Array
    lengths: Array

    @staticmethod
    def of(n_players: int) -> _Strata:
        edges = [0]
        while edges[-1] <= n_players:
            edges.append(max(edges[-1] + 1, round(_STRATUM_GROWTH * edges[-1])))
        edges[-1] = n_players + 1
        return _Strata(np.array(edges[:-1]), np.diff(edges))

    @property
    def n_players(self) -> int:
        return int(self.lengths.sum()) - 1

    @property
    def weights(self) -> Array:
        return self.lengths / self.lengths.sum()

    @property
    def mean_sizes(self) -> Array:
        return self.starts + (self.lengths - 1) / 2

    def draw(self, stratum: int, n_coalitions: int, rng: np.random.Generator) -> Array:
        """(n_coalitions, n_players): who is in each."""
        sizes = self.starts[stratum] + rng.integers(self.lengths[stratum], size=n_coalitions)
        is_member = np.zeros((n_coalitions, self.n_players), bool)
        for row, size in zip(is_member, sizes, strict=True):
            row[rng.choice(self.n_players, size, replace=False, shuffle=False)] = True
        return is_member


def _shapley_values(field: Field, rng: np.random.Generator, repeats: Array | int = 1) -> Replicate:
    strata = _Strata.of(field.n_players)
    curves = np.zeros((len(strata.starts), field.n_players))
    for stratum, n_coalitions in enumerate(np.broadcast_to(repeats, len(curves))):
        for is_member in strata.draw(stratum, n_coalitions, rng):
            checkpoint()
            curves[stratum] += field.gains(is_member) / n_coalitions
    return Replicate(strata.weights @ curves, curves.T)


def allot_draws(game: WideGame, error: float, seed: int) -> Array:
    """The draws from each stratum that give one replicate about this error at the least cost.

    They go as SD/√cost (Neyman's allocation). The SDs come from a pilot that the estimate does not use.
    """
    strata = _Strata.of(game.n_players)
    field = Field(game, game.empty_kernel, game.lineup)

    def pilot(index: int) -> Array:
        return _shapley_values(field, stream(seed, "pilot", index)).curves

    curves = np.array(list(parallel(pilot, range(_PILOT_REPLICATES))))
    spreads = strata.weights * np.sqrt(curves.var(axis=0, ddof=1).sum(axis=0))
    root_costs = np.sqrt(np.minimum(_CALL_COST + strata.mean_sizes / len(game.factor), 1))
    repeats = spreads / root_costs * (spreads @ root_costs) / error**2
    repeats /= max(1, repeats.max() / _MOST_REPEATS)
    return np.maximum(repeats.round(), 1).astype(int)


class CoalitionSampler:
    def __init__(self, game: WideGame, repeats: Array) -> None:
        self._field = Field(game, game.empty_kernel, game.lineup)
        self._repeats = repeats
        self.n_draws = int(repeats.sum())  # in each replicate
        # A player is itself one of the s members with the chance s/n, and then joins one fewer.
        self.sizes = _Strata.of(game.n_players).mean_sizes * (1 - 1 / game.n_players)

    def on(self, game: Game) -> CoalitionSampler:
        """The same draws, in the game of other rows."""
        return CoalitionSampler(cast(WideGame, game), self._repeats)

    def replicate(self, rng: np.random.Generator) -> Replicate:
        return _shapley_values(self._field, rng, self._repeats)


class TeamSampler:
    """Owen values. It draws coalitions of whole teams, after which each team's members play among themselves."""

    def __init__(self, game: WideGame, team_of: Array) -> None:
        self._game = game
        self._team_of = team_of
        self._team_sizes = np.bincount(team_of)
        self._strata = _Strata.of(len(self._team_sizes))
        self.n_draws = len(self._strata.starts)
        self.sizes = np.empty(0)  # it gives no gain curves

    def replicate(self, rng: np.random.Generator) -> Replicate:
        values = np.zeros(self._game.n_players)
        for stratum, weight in enumerate(self._strata.weights):
            team_is_in = self._strata.draw(stratum, 1, rng)[0]
            values += weight * self._after(team_is_in[self._team_of], rng)
        return Replicate(values, np.empty((len(values), 0)))

    def _after(self, is_member: Array, rng: np.random.Generator) -> Array:
        """Each player's share of what its team adds to the other teams of this coalition."""
        game = self._game
        kernel = game.empty_kernel + game.lineup.kernel_of(is_member)
        shares = np.empty(game.n_players)
        is_alone = self._team_sizes[self._team_of] == 1
        shares[is_alone] = Field(game, kernel, game.lineup.only(is_alone)).gains_on_base(is_member[is_alone])
        for team in np.flatnonzero(self._team_sizes > 1):
            in_team = self._team_of == team
            of_others = kernel - game.lineup.kernel_of(in_team & is_member)
            shares[in_team] = _shapley_values(Field(game, of_others, game.lineup.only(in_team)), rng).shares
        return shares
