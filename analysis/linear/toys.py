"""Toy models with known weights: two correlated features, and blocks with KMS Toeplitz correlations."""

from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from softmode.analysis.messages import InputError
from softmode.analysis.reading.table import Table


@dataclass(frozen=True, kw_only=True)
class Toy:
    kind: str = "pair"  # or "toeplitz"
    r: float = 0.95  # features i and j of a block correlate by r^|i − j|
    size: int = 10  # features in a Toeplitz block
    n_blocks: int = 3
    n_rows: int = 200
    noise: float = 0.7  # the noise's SD; the features have SD 1
    second_weight: float = -0.3  # in the pair, whose first weight is 1
    seed: int = 0


def toy_table(toy: Toy) -> Table:
    """Draw the model's rows. It is given by weights and noise, so every choice is a possible data set."""
    if not -1 < toy.r < 1:
        raise InputError("The correlation r must lie between −1 and 1.")
    if toy.kind == "pair":
        names, weights, shape = ["x1", "x2"], np.array([1.0, toy.second_weight]), (1, 2)
    elif toy.kind == "toeplitz" and toy.size >= 2 and 1 <= toy.n_blocks <= 26:
        shape = (toy.n_blocks, toy.size)
        names = [f"{block}_{i + 1}" for block in ascii_lowercase[: toy.n_blocks] for i in range(toy.size)]
        bump = np.sin(np.pi * (np.arange(toy.size) + 0.5) / toy.size) ** 2
        weights = np.outer(np.resize([1, -0.6, 0], toy.n_blocks), bump / bump.sum()).ravel()
    else:
        raise InputError("A toy model is a pair, or 1 to 26 Toeplitz blocks of 2 or more features.")
    # Row by row, so that more rows extend the same sample.
    draws = np.random.default_rng(toy.seed).normal(size=(toy.n_rows, len(names) + 1))
    features = draws[:, 1:].reshape(toy.n_rows, *shape).copy()
    for i in range(1, shape[1]):
        features[..., i] = toy.r * features[..., i - 1] + np.sqrt(1 - toy.r**2) * features[..., i]
    matrix = features.reshape(toy.n_rows, -1)
    columns = {**dict(zip(names, matrix.T, strict=True)), "y": matrix @ weights + toy.noise * draws[:, 0]}
    truth = dict(zip(names, weights.tolist(), strict=True))
    return Table(columns, f"toy {toy.kind}, r = {toy.r:g}", from_file=False, true_weights=truth)
