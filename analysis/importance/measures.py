"""The other measures of relaimpo: first, last, Pratt, Genizi, CAR, PMVD and dominance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.importance import exact
from softmode.analysis.importance.game import Game
from softmode.analysis.importance.shares import Importance, by_player
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.work import checkpoint, serial_blas


@dataclass(frozen=True, eq=False)
class Measures:
    terms: tuple[str, ...]
    inef: Array
    first: Array  # R² alone
    last: Array  # the loss in R² on dropping it
    pratt: Array  # these three are NaN with controls
    genizi: Array
    car: Array
    pmvd: Array  # these two are NaN unless INEF is exact; PMVD also beyond 26 terms
    dominates: Array  # how many other terms gain less at every coalition size

    def to_frame(self) -> pd.DataFrame:
        columns = {name: values for name, values in vars(self).items() if name != "terms"}
        return pd.DataFrame(columns, pd.Index(self.terms, name="term"))


@serial_blas()
def more_measures(data: Dataset, importance: Importance) -> Measures:
    """CAR is (C^−½·R)², and Genizi spreads it back over the features by the squares of C^½."""
    game, modes = importance.game, spectrum(data)
    roots = np.sqrt(modes.positive + game.alpha)
    car = np.square(modes.basis @ (modes.amplitudes(game.alpha) * roots))
    half = (modes.basis * (roots - np.sqrt(game.alpha))) @ modes.basis.T + np.sqrt(game.alpha) * np.eye(
        len(car)
    )
    genizi = np.square(half) @ car / (1 + game.alpha)
    undefined = np.full(game.n_players, np.nan)
    spread = [importance.nef, by_player(game, genizi), by_player(game, car)]
    pmvd = dominates = undefined
    if importance.is_exact:
        gains = importance.gain_by_size
        dominates = (gains[:, None] > gains + 1e-12).all(axis=2).sum(axis=1).astype(float)
        pmvd = _pmvd(game) if game.n_players <= exact.EXACT_BY_DEFAULT else undefined
    pratt, genizi, car = [undefined] * 3 if len(game.controls) else spread
    return Measures(
        game.names,
        importance.shares,
        game.gains([])[1],
        importance.usefulness,
        pratt,
        genizi,
        car,
        pmvd,
        dominates,
    )


def _pmvd(game: Game) -> Array:
    """Feldman's proportional value of the loss w(S) on dropping S. With Q(S) = Σ Q(S − i)/w(S), it is
    Q(all − i)/Q(all). The subsets are filled in by size, in a matrix of high and low bits."""
    n = game.n_players
    table = np.ascontiguousarray(exact.residual_table(game)).ravel()[::-1]  # now indexed by what is dropped
    table -= table[0]
    np.maximum(table, 1e-15, out=table)
    table *= 1e6  # keeps a product of 26 of them within range
    n_low = min(n, 8)
    table = table.reshape(-1, 2**n_low)
    low, high = np.arange(2**n_low), np.arange(len(table))
    layers = [low[np.bitwise_count(low) == size] for size in range(n_low + 1)]
    steps = [(np.bitwise_count(layers[i][:, None] ^ layers[i + 1]) == 1).astype(float) for i in range(n_low)]
    by_size = high[np.argsort(np.bitwise_count(high), kind="stable")]
    done = 0
    for same_size in np.split(by_size, np.cumsum(np.bincount(np.bitwise_count(high)))[:-1]):
        for rows in np.array_split(same_size, len(same_size) // 256 + 1):
            losses, sums = table[rows], np.zeros((len(rows), 2**n_low))
            for bit in 1 << np.arange(n - n_low):
                has = rows & bit > 0
                sums[has] += table[rows[has] ^ bit]
            sums[:, 0] = np.where(rows == 0, 1, sums[:, 0] / losses[:, 0])
            for before, layer, step in zip(layers, layers[1:], steps, strict=False):
                sums[:, layer] = (sums[:, layer] + sums[:, before] @ step) / losses[:, layer]
            table[rows] = sums
            done += len(rows)
            checkpoint(done / len(table))
    without = (2**n - 1) ^ (1 << np.arange(n))[::-1]
    shares = table[without >> n_low, without % 2**n_low]
    return shares * game.total / shares.sum()
