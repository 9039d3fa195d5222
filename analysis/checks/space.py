"""Neighbours in space. Two smooth maps are correlated by chance far more often than independent rows are."""

import re

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.checks.changes import CHANGES_LEVEL, changes
from softmode.analysis.checks.context import Context
from softmode.analysis.checks.evidence import raw_residuals, residual_label, scatter
from softmode.analysis.checks.findings import CheckKind, Finding, Outcome, Refit
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import number
from softmode.analysis.resampling.plan import cluster_plan
from softmode.analysis.resampling.timeline import timeline

N_TILES = 12  # few enough to be larger than the patches, and enough for a jackknife
MIN_ROWS = 3 * N_TILES
TILING_ROUNDS = 20
# Mutual neighbours count twice, so by chance the correlation scatters by about 1.3/√N; this is three times that.
CLEAR_LIKENESS = 4
SOME_LIKENESS = 1.5  # enough for a refit, which costs little
# Noise in each row hides a part of how alike the maps beneath are, so more than the correlation is taken out.
NOISE_ALLOWANCE = 2
MAX_AXIS_CORRELATION = 0.9  # an x and a y that agree better are two sizes, and no map

_EAST = re.compile(
    r"(lon|long|lng|longitude|easting|(utm|coord)[ _.]?x|x[ _.]?(coord\w*|utm|pos\w*)|x)", re.I
)
_NORTH = re.compile(r"(lat|latitude|northing|(utm|coord)[ _.]?y|y[ _.]?(coord\w*|utm|pos\w*)|y)", re.I)


def check(context: Context) -> Outcome | None:
    data = context.data
    names = coordinates(data)
    if names is None or not context.spare_rows or data.n_rows < MIN_ROWS:
        return None
    east, north = names
    # In a fixed order, so that ties between neighbours and the tiles do not depend on the file's.
    order = np.argsort(timeline(data).ranks)
    places = np.column_stack([data.table.numbers(name)[data.rows[order]] for name in names])
    places = np.where(np.isnan(places), np.nanmedian(places, axis=0), places)
    if not np.ptp(places, axis=0).all() or len(np.unique(places, axis=0)) < N_TILES:
        return None
    if len(east) == 1 and abs(np.corrcoef(places.T)[0, 1]) > MAX_AXIS_CORRELATION:
        return None

    neighbour = np.empty(data.n_rows, int)
    neighbour[order] = order[_nearest_neighbours(places)]
    errors = raw_residuals(data)
    correlation = float(context.errors @ context.errors[neighbour] / (context.errors @ context.errors))
    where = f"Neighbours in {data.label(east)} and {data.label(north)}"
    all_clear = f"{where} are no more alike than other rows."
    if correlation <= SOME_LIKENESS / np.sqrt(data.n_rows):
        return Outcome(CheckKind.SPACE, all_clear)

    tiles = np.empty(data.n_rows, int)
    tiles[order] = _tiles(places)
    plan = cluster_plan(data, tiles)
    text = f"{where} have alike residuals (r = {number(correlation, 2)}), so the rows are not independent."
    evidence = scatter(
        data, "residual of the nearest neighbour", errors[neighbour], residual_label(data), errors
    )
    is_clear = correlation > CLEAR_LIKENESS / np.sqrt(data.n_rows)
    finding = Finding(CheckKind.SPACE, text, evidence, names, is_slight=not is_clear)
    differences = changes(data, np.arange(data.n_rows), neighbour, NOISE_ALLOWANCE * correlation)
    refits = [
        Refit(
            CheckKind.SPACE, "in the differences between neighbours", differences, plan, level=CHANGES_LEVEL
        )
    ]
    refits.append(Refit(CheckKind.SPACE, f"with {plan.n_units} regions as clusters", data, plan))
    return Outcome(CheckKind.SPACE, all_clear, (finding,), tuple(refits))


def coordinates(data: Dataset) -> tuple[str, str] | None:
    """The columns that are named as a map's."""
    east = _coordinate(data, _EAST)
    north = _coordinate(data, _NORTH)
    return None if east is None or north is None else (east, north)


def _coordinate(data: Dataset, pattern: re.Pattern[str]) -> str | None:
    for name, column in data.table.columns.items():
        is_named = name != data.target and pattern.fullmatch(name)
        if is_named and isinstance(column, np.ndarray) and np.isfinite(column[data.rows]).any():
            return name
    return None


def _nearest_neighbours(places: Array) -> Array:
    """For each row, one at the nearest other place."""
    distinct, first_rows, site = np.unique(places, axis=0, return_index=True, return_inverse=True)
    nearest_site = np.asarray(libraries.spatial.KDTree(distinct).query(distinct, k=2)[1])[:, 1]
    return first_rows[nearest_site[site]]


def _tiles(places: Array) -> Array:
    """k-means, from the rows at even steps along the first coordinate."""
    ranked = np.lexsort(places.T[::-1])
    centres = places[ranked[np.linspace(0, len(places) - 1, N_TILES).astype(int)]]
    tiles = np.zeros(len(places), int)
    for _ in range(TILING_ROUNDS):
        tiles = libraries.vq.vq(places, centres)[0]
        centres = np.array([places[tiles == tile].mean(axis=0) for tile in np.unique(tiles)])
    return tiles
