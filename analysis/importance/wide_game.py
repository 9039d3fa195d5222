"""The ridge game of a table with far more features than rows, played among the rows.

Let F be the factor of the joint correlation matrix, which has at most N rows, and y its target column.
A coalition S has the kernel K = F_S·F_Sᵀ + αI, which is N × N, and its R² is 1 − α·yᵀK⁻¹y. With
c = xᵀK⁻¹y and h = xᵀK⁻¹x, a feature x gains αc²/(1 + h) on joining S, and a member loses αc²/(1 − h)
on leaving it. So one kernel gives every player's gain, and no d × d matrix is formed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmode.analysis.arrays import Array, inverse_of_upper
from softmode.analysis.importance.game import Coalition, Game
from softmode.analysis.work import checkpoint, parallel

_SMALL_COALITION = 0.7  # of the rows; below it, the matrices of its own features are the quicker route
_PLAYERS_PER_TASK = 6  # of a table of all subsets: 64 kernels


@dataclass(frozen=True, eq=False)
class Lineup:
    """Some players' features, side by side."""

    features: Array  # (n_features, rank + 1): each is a row, since rows are quick to pick
    widths: Array

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def categories(self) -> dict[int, slice]:
        """The features of each player that has several."""
        players = np.flatnonzero(self.widths > 1).tolist()
        return {p: slice(self.starts[p], self.starts[p] + self.widths[p]) for p in players}

    def kernel_of(self, is_member: Array) -> Array:
        """What these players add to a kernel."""
        chosen = self.features[np.repeat(is_member, self.widths)]
        return chosen.T @ chosen

    def only(self, is_kept: Array) -> Lineup:
        return Lineup(self.features[np.repeat(is_kept, self.widths)], self.widths[is_kept])


class Field:
    """Some players, and what they gain in coalitions among themselves, when those of a kernel are always in.

    Everything is whitened by that kernel, so a coalition's own kernel is I + G_Sᵀ·G_S, with a feature in each
    row of G.
    """

    def __init__(self, game: WideGame, kernel: Array, lineup: Lineup) -> None:
        whitener = _whitener(kernel)
        self._lineup = Lineup(lineup.features @ whitener, lineup.widths)
        self._target = game.factor[:, -1] @ whitener
        self._ridge = game.ridge
        features = self._lineup.features
        self._with_target = features @ self._target
        self._leverages = np.einsum("ij,ij->i", features, features)
        self.n_players = len(lineup.widths)

    def gains_on_base(self, is_in_base: Array) -> Array:
        """What each player adds to the rest of the kernel's own coalition, whether it is in it or not."""
        return self._gains_of_whitened(self._lineup.features, self._target, is_in_base)

    def gains(self, is_member: Array) -> Array:
        """What each player adds to the rest of this coalition, whether it is in it or not."""
        lineup = self._lineup
        n_rows = len(self._target)
        if lineup.widths[is_member].sum() < _SMALL_COALITION * n_rows:
            return self._gains_of_small(is_member)
        whitener = _whitener(np.eye(n_rows) + lineup.kernel_of(is_member))
        return self._gains_of_whitened(lineup.features @ whitener, self._target @ whitener, is_member)

    def _gains_of_whitened(self, features: Array, target: Array, is_member: Array) -> Array:
        signs = np.where(is_member, -1, 1)
        with_target = features @ target
        leverages = np.einsum("ij,ij->i", features, features)
        starts = self._lineup.starts
        gains = with_target[starts] ** 2 / (1 + signs * leverages[starts])
        for player, own in self._lineup.categories.items():
            among = features[own] @ features[own].T
            gains[player] = _joint_gain(with_target[own], np.eye(len(among)) + signs[player] * among)
        return self._ridge * gains

    def _gains_of_small(self, is_member: Array) -> Array:
        """K⁻¹ = I − G_Sᵀ·A⁻¹·G_S, where A = I + G_S·G_Sᵀ has only the coalition's size."""
        lineup = self._lineup
        inside = np.flatnonzero(np.repeat(is_member, lineup.widths))
        members = lineup.features[inside]
        whitener = _whitener(np.eye(len(inside)) + members @ members.T)
        along_members = lineup.features @ (members.T @ whitener)
        target_along = self._with_target[inside] @ whitener
        with_target = self._with_target - along_members @ target_along
        room = 1 + self._leverages - np.einsum("ij,ij->i", along_members, along_members)
        # For a member those differences would lose their digits. Its c is in A⁻¹·G_S·y, and its 1 − h in A⁻¹.
        with_target[inside] = whitener @ target_along
        room[inside] = np.einsum("ij,ij->i", whitener, whitener)
        gains = (with_target**2 / room)[lineup.starts]
        for player, own in lineup.categories.items():
            if is_member[player]:
                rows = whitener[(inside >= own.start) & (inside < own.stop)]
                own_room = rows @ rows.T
            else:
                among = lineup.features[own] @ lineup.features[own].T
                own_room = np.eye(len(among)) + among - along_members[own] @ along_members[own].T
            gains[player] = _joint_gain(with_target[own], own_room)
        return self._ridge * gains


def _whitener(kernel: Array) -> Array:
    """W, with W·Wᵀ = K⁻¹."""
    return inverse_of_upper(np.linalg.cholesky(kernel).T)


def _joint_gain(with_target: Array, room: Array) -> float:
    """cᵀ(I ± H)⁻¹c, for a player of several features."""
    return float(with_target @ np.linalg.solve(room, with_target))


class WideGame(Game):
    @cached_property
    def lineup(self) -> Lineup:
        return Lineup(self.factor.T[self.columns], self.widths)

    @cached_property
    def empty_kernel(self) -> Array:
        """Of the controls alone."""
        held = self.factor[:, self.controls]
        return held @ held.T + self.ridge * np.eye(len(held))

    @cached_property
    def total(self) -> float:
        everybody = np.ones(self.n_players, bool)
        return self._unexplained(self.empty_kernel) - self._unexplained(self._kernel_of(everybody))

    @property
    def unexplained_by_controls(self) -> float:
        return self._unexplained(self.empty_kernel)

    def gains(self, coalition: Sequence[int]) -> Coalition:
        is_member = np.isin(np.arange(self.n_players), coalition)
        kernel = self._kernel_of(is_member)
        gains = Field(self, kernel, self.lineup).gains_on_base(is_member)
        return Coalition(max(0.0, 1 - self._unexplained(kernel)), np.where(is_member, 0, gains))

    def usefulness(self) -> Array:
        everybody = np.ones(self.n_players, bool)
        return Field(self, self._kernel_of(everybody), self.lineup).gains_on_base(everybody)

    def residuals_of_subsets(self) -> Array:
        """1 − R² of all subsets, where bit i of the index says whether player i is in."""
        parts = [self.lineup.kernel_of(alone) for alone in np.eye(self.n_players, dtype=bool)]

        def below(kernel: Array, n_players: int) -> list[float]:
            """With each subset of the first players added."""
            if n_players == 0:
                checkpoint()
                return [self._unexplained(kernel)]
            return below(kernel, n_players - 1) + below(kernel + parts[n_players - 1], n_players - 1)

        n_first = min(self.n_players, _PLAYERS_PER_TASK)

        def with_later_players(subset: int) -> list[float]:
            later = [part for bit, part in enumerate(parts[n_first:]) if subset & (1 << bit)]
            return below(sum(later, self.empty_kernel), n_first)

        return np.concatenate(list(parallel(with_later_players, range(2 ** (self.n_players - n_first)))))

    def _kernel_of(self, is_member: Array) -> Array:
        return self.empty_kernel + self.lineup.kernel_of(is_member)

    def _unexplained(self, kernel: Array) -> float:
        target = self.factor[:, -1]
        return self.ridge * float(target @ np.linalg.solve(kernel, target))
