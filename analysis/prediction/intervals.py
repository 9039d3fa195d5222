"""Prediction intervals from the held-out residuals, so that they hold under skewed noise and clusters."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.prediction.leverage import typical_rows

# Each tail is measured on its own once it holds this many residuals. With fewer, the two are pooled.
ROWS_IN_A_TAIL = 4


@dataclass(frozen=True, eq=False)
class HeldOutErrors:
    """A row's error is taken to be √(1 + its leverage) times a draw from `scaled`."""

    scaled: Array  # the held-out residuals, each over its √(1 + leverage)
    n_independent: float  # how many independent residuals they are worth

    def limits(self, level: float) -> tuple[float, float]:
        """Between these lies a new row's scaled error, with this probability."""
        n = len(self.scaled)
        upper = (1 + level) / 2
        t_quantile = libraries.special.stdtrit(n - 1, upper)
        # Quantiles at the rank p·(n + 1) cover a further draw with probability p, whatever the distribution.
        if (1 - upper) * self.n_independent >= ROWS_IN_A_TAIL:
            low, high = np.quantile(self.scaled, [1 - upper, upper], method="weibull")
        elif level * (n + 1) <= n:
            high = np.quantile(np.abs(self.scaled), level, method="weibull")
            low = -high
        else:  # too few rows to reach that rank, so Gaussian noise is assumed
            high = t_quantile * np.sqrt(np.mean(self.scaled**2))
            low = -high
        # Residuals that share a cluster pin the quantiles down less than their number suggests.
        allowance = libraries.special.stdtrit(self.n_independent - 1, upper) / t_quantile
        return float(low * allowance), float(high * allowance)


def held_out_errors(residuals: Array, leverages: Array, unit: Array) -> HeldOutErrors:
    """All three go by row; `unit` is the row's cluster or block, or its own number."""
    typical = typical_rows(leverages)
    scaled = residuals[typical] / np.sqrt(1 + leverages[typical])
    return HeldOutErrors(scaled, _n_independent(scaled, unit[typical]))


def _n_independent(residuals: Array, unit: Array) -> float:
    """N over the design effect of the squares, 1 + (m − 1)·ρ², for units of m rows that correlate at ρ."""
    n = len(residuals)
    sizes = np.bincount(unit)
    n_pairs = float(sizes @ (sizes - 1))
    squares = float(residuals @ residuals)
    if not n_pairs or not squares:
        return n
    products = float(np.square(np.bincount(unit, residuals)).sum()) - squares
    correlation = np.clip((products / n_pairs) / (squares / n), 0, 1)
    return max(2.0, n / (1 + n_pairs / n * correlation**2))
