"""1 − R² of every subset of players, at a few operations a subset.

Each player in turn splits every state in two: without it, or with it projected out. Bit i of a
subset's index says whether player i is in.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from softmode.analysis.arrays import Array, upper

SCHUR_LIMIT = 1e-6  # Schur complements are off by eps/λmin; below this λmin, rotate the triangle instead


def _split(triangles: Array, width: int) -> tuple[Array, Array]:
    return upper(triangles[..., width:]), triangles[..., width:, width:]


def branches(
    triangle: Array, widths: Sequence[int], subset: int = 0, depth: int = 0
) -> Iterator[tuple[int, Array]]:
    """(subset of the first players, the triangle left for the others), depth first, so memory stays flat."""
    if depth == len(widths):
        yield subset, triangle
        return
    for inside, rest in enumerate(_split(triangle, widths[depth])):
        yield from branches(rest, widths, subset | inside << depth, depth + 1)


def residuals(
    triangles: Array, widths: Sequence[int], softest: float, scratch: dict[int, Array] | None = None
) -> Array:
    """(2^n, b) for a stack of b triangles. With `scratch`, the result lasts only until its next use."""
    batch = len(triangles)
    n_general = max((i + 1 for i, width in enumerate(widths) if width > 1), default=0)
    for width in widths[:n_general]:
        triangles = np.concatenate(_split(triangles, width))
    size, scratch = triangles.shape[-1], {} if scratch is None else scratch
    # Row i of every state is needed only until player i has had its turn.
    for i in range(size):
        if i not in scratch:
            scratch[i] = np.empty((size - i, len(triangles) << i))
    rows = [scratch[i] for i in range(size)]
    leaves = (_eliminate if softest > SCHUR_LIMIT else _rotate)(triangles, rows)
    return leaves.reshape(-1, batch)


def _eliminate(triangles: Array, rows: list[Array]) -> Array:
    """On the Gram matrix: leaving a player out is free, and taking it in is a Schur complement."""
    n = len(triangles)
    gram = (triangles.mT @ triangles).transpose(1, 2, 0)
    for i, row in enumerate(rows):
        row[:, :n] = gram[i, i:]
    for level, pivot in enumerate(rows[:-1]):
        ratios = pivot[1:] / pivot[0]
        for i, row in enumerate(rows[level + 1 :]):
            new = row[:, n : 2 * n]
            np.multiply(pivot[i + 1 :], ratios[i], out=new)
            np.subtract(row[:, :n], new, out=new)
        n *= 2
    return rows[-1][0]


def _rotate(triangles: Array, rows: list[Array]) -> Array:
    """On the triangle: taking a player in is free, and leaving it out is a sweep of Givens rotations."""
    n = batch = len(triangles)
    for i, row in enumerate(rows):
        row[:, :n] = triangles[:, i, i:].T
    rows[-1][:, :n] **= 2
    for level, top in enumerate(rows[:-1]):
        loose = top[1:]
        for row in rows[level + 1 : -1]:
            old, new = row[:, :n], row[:, n : 2 * n]
            np.sqrt(np.square(old[0]) + np.square(loose[0]), out=new[0])
            cos, sin = old[0] / new[0], loose[0] / new[0]
            loose = loose[1:]
            np.multiply(old[1:], cos, out=new[1:])
            new[1:] += sin * loose
            loose *= cos
            loose -= sin * old[1:]
        np.add(rows[-1][0, :n], np.square(loose[0], out=loose[0]), out=rows[-1][0, n : 2 * n])
        n *= 2
    return rows[-1].reshape(-1, batch)[::-1]  # here a set bit has meant "out"
