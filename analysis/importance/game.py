"""The game v(S) = R² of the players in S, held as one triangle.

A player is a term, or a team of terms. A coalition is a set of players, and a player's gain is what it
adds to a coalition's R². The triangle T has TᵀT = the joint correlation matrix, so its columns stand in
for the data's: a regression on them has the same R².
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from softmode.analysis.arrays import Array, inverse_of_upper, is_upper, runs, upper


class Coalition(NamedTuple):
    r2: float
    gains: Array  # what each player would add to it; 0 for its members


@dataclass(frozen=True, eq=False)
class Game:
    names: tuple[str, ...]
    widths: Array  # the number of features of each player
    columns: Array  # those features' indices in the data set
    controls: Array  # features that are always in the model
    factor: Array  # F, with FᵀF the joint correlation matrix of the data set
    alpha: float  # 0 for the OLS game
    ridge: float  # what is added to the diagonal of C: alpha, or a trace that breaks exact dependencies
    softest: float  # the smallest eigenvalue, with the ridge

    @cached_property
    def triangle(self) -> Array:
        """The players' features and then the target, less what the controls explain."""
        return triangles(self.factor, self.columns, self.controls, self.ridge)

    @property
    def n_players(self) -> int:
        return len(self.widths)

    @property
    def starts(self) -> Array:
        """Each player's first column in the triangle."""
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def total(self) -> float:
        """What there is to share: R², less the controls' own."""
        explained = self.triangle[:-1, -1]
        return float(explained @ explained)

    @property
    def baseline(self) -> float:
        """The R² of the controls alone."""
        if len(self.controls) == 0:
            return 0.0
        return max(0.0, 1 - self.unexplained_by_controls)

    @property
    def unexplained_by_controls(self) -> float:
        target = self.triangle[:, -1]
        return float(target @ target)

    def by_player(self, of_features: Array) -> Array:
        """A value for each feature of the data set, summed over each player's own."""
        return np.add.reduceat(of_features[self.columns], self.starts)

    def regroup(self, teams: Sequence[Sequence[int]]) -> Self:
        """The game in which each team of players moves as one. Every player must be in one team."""
        columns_of = runs(self.widths)
        order = np.concatenate([columns_of[player] for team in teams for player in team])
        return replace(
            self,
            names=(),
            widths=np.array([self.widths[list(team)].sum() for team in teams]),
            columns=self.columns[order],
        )

    def gains(self, coalition: Sequence[int]) -> Coalition:
        """With the coalition projected out, a player gains the part of the target that lies along it."""
        columns_of = runs(self.widths)
        rest = self.triangle
        if coalition:
            inside = np.concatenate([columns_of[player] for player in coalition])
            basis = np.linalg.qr(rest[:, inside]).Q
            rest = rest - basis @ (basis.T @ rest)
        target = rest[:, -1]
        is_outside = ~np.isin(np.arange(self.n_players), coalition)
        gains = _gains_on_joining(rest, self.widths, is_outside)
        return Coalition(max(0.0, 1 - float(target @ target)), gains)

    def gains_alone(self) -> Array:
        """Each player's gain on coming first."""
        return self.gains([]).gains

    def usefulness(self) -> Array:
        """The loss in R² on dropping each player: its gain on coming first in the dual game."""
        return _gains_on_joining(self.dual_factor, self.widths, np.ones(self.n_players, bool))

    @cached_property
    def dual_factor(self) -> Array:
        """A factor of the game whose v(S) is the loss in R² on dropping S. There C⁻¹ is C, and w is R."""
        factor = self.triangle.copy()
        factor[:-1, :-1] = inverse_of_upper(self.triangle[:-1, :-1]).T
        return factor


def _gains_on_joining(rest: Array, widths: Array, is_outside: Array) -> Array:
    """`rest` is what a coalition leaves of the players' features and the target."""
    target = rest[:, -1]
    starts = np.cumsum(widths) - widths
    gains = np.zeros(len(widths))
    is_single = is_outside & (widths == 1)
    singles = rest[:, starts[is_single]]
    gains[is_single] = (target @ singles) ** 2 / np.einsum("ij,ij->j", singles, singles)
    for player in np.flatnonzero(is_outside & (widths > 1)):
        basis = np.linalg.qr(rest[:, starts[player] : starts[player] + widths[player]]).Q
        gains[player] = np.square(target @ basis).sum()
    return gains


def triangles(factors: Array, columns: Array, controls: Array, ridge: float) -> Array:
    """A game's triangle from a factor of the joint correlation matrix, or a stack from a stack.

    The controls go first, so that cutting off their rows and columns projects them out of the rest.
    """
    chosen = factors.take([*controls, *columns, -1], axis=-1)
    if ridge > 0:  # ridge is OLS with one more row for each feature, which holds √α
        size = chosen.shape[-1]
        penalty = np.sqrt(ridge) * np.eye(size)
        penalty[-1, -1] = 0  # the target
        penalties = np.broadcast_to(penalty, (*chosen.shape[:-2], size, size))
        chosen = np.concatenate([chosen, penalties], axis=-2)
    triangle = chosen if is_upper(chosen) else upper(chosen)
    return triangle[..., len(controls) :, len(controls) :]
