"""What is drawn as one unit: a row, a cluster of rows, or a block of neighbouring rows or clusters."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.prepare import same_features
from softmode.analysis.fields import Changes
from softmode.analysis.linear.residuals import residuals
from softmode.analysis.messages import Notice, count, number
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.resampling.repeats import MIN_UNITS, Likeness, found_clusters
from softmode.analysis.resampling.series import is_series, memory
from softmode.analysis.resampling.timeline import is_autocorrelated, timeline
from softmode.analysis.settings import Resample, Settings
from softmode.analysis.work import serial_blas

MEMORIES_IN_BLOCK = 5  # a block this many times the noise's memory has little in common with the next
MANY_REPEATS = 0.1  # the share of repeated rows from which they may matter


class PlanKind(StrEnum):
    ROWS = "rows"
    CLUSTERS = "clusters"
    BLOCKS = "blocks"

    @property
    def singular(self) -> str:
        return self.removesuffix("s")


@dataclass(frozen=True, eq=False)
class Plan:
    """Units are numbered by the rows' own values where the table has a date or an ID, so that the same seed
    gives the same folds however the rows are sorted."""

    kind: PlanKind
    unit: Array  # for each row, 0 … n_units − 1
    n_units: int
    keeps_clusters: bool = False  # whether each block is made of whole clusters
    found: Likeness | None = None  # the cluster column, if it was found and not declared

    @property
    def description(self) -> str:
        if self.kind == PlanKind.BLOCKS:
            blocks = f"blocks of {round(len(self.unit) / self.n_units):,} rows"
            return f"{blocks} that keep each cluster whole" if self.keeps_clusters else blocks
        return count(self.n_units, "cluster") if self.kind == PlanKind.CLUSTERS else "rows"

    @property
    def has_clusters(self) -> bool:
        return self.kind == PlanKind.CLUSTERS or self.keeps_clusters

    def of_rows(self, rows: Array) -> Plan:
        """The same units, for a data set of these rows alone."""
        kept, unit = np.unique(self.unit[rows], return_inverse=True)
        return replace(self, unit=unit, n_units=len(kept))


@serial_blas()
def make_plan(data: Dataset, resample: str | Plan = Resample.AUTO) -> Plan:
    """Under "auto": clusters, declared or found; blocks if the rows form a series; with both, blocks of
    whole clusters; and else rows."""
    if isinstance(resample, Plan):
        return resample
    resample = Settings.resample.checked(resample)
    rows = Plan(PlanKind.ROWS, timeline(data).ranks, data.n_rows)
    if resample == Resample.ROWS:
        return rows
    clusters = _clusters(data)
    if clusters is None:
        return _blocks(data) if resample == Resample.BLOCKS or is_series(data) else rows
    if resample == Resample.BLOCKS or _clusters_form_a_series(data, clusters):
        return _blocks_of_clusters(data, clusters)
    return clusters


def cluster_plan(data: Dataset, codes: Array) -> Plan:
    """Rows with the same code form a cluster."""
    first_ranks = np.full(codes.max() + 1, data.n_rows)
    np.minimum.at(first_ranks, codes, timeline(data).ranks)
    firsts, unit = np.unique(first_ranks[codes], return_inverse=True)
    return Plan(PlanKind.CLUSTERS, unit, len(firsts))


def _clusters(data: Dataset) -> Plan | None:
    if data.clusters is not None:
        return cluster_plan(data, data.clusters)
    found = found_clusters(data)
    return None if found is None else replace(cluster_plan(data, found.codes), found=found)


def _blocks(data: Dataset) -> Plan:
    n_rows = data.n_rows
    length = min(max(np.sqrt(n_rows), MEMORIES_IN_BLOCK * memory(data)), n_rows / MIN_UNITS)
    n_blocks = min(n_rows, int(round(n_rows / length, 9)))
    places = np.argsort(timeline(data).order)
    return Plan(PlanKind.BLOCKS, places * n_blocks // n_rows, n_blocks)


def _cluster_order(data: Dataset, clusters: Plan) -> Array:
    """The clusters, by the mean place of their rows on the timeline."""
    places = np.argsort(timeline(data).order)
    return np.argsort(np.bincount(clusters.unit, places) / np.bincount(clusters.unit), kind="stable")


def _clusters_form_a_series(data: Dataset, clusters: Plan) -> bool:
    """Rows that are sorted by their cluster always look like a series, so the clusters' means must too."""
    if clusters.n_units < 2 * MIN_UNITS or not is_series(data):
        return False
    means = np.bincount(clusters.unit, residuals(data)) / np.bincount(clusters.unit)
    return is_autocorrelated(means[_cluster_order(data, clusters)])


def _blocks_of_clusters(data: Dataset, clusters: Plan) -> Plan:
    n_blocks = min(_blocks(data).n_units, clusters.n_units)
    places = np.argsort(_cluster_order(data, clusters))
    block_of_cluster = places * n_blocks // clusters.n_units
    unit = block_of_cluster[clusters.unit]
    return Plan(PlanKind.BLOCKS, unit, n_blocks, keeps_clusters=True, found=clusters.found)


def found_clusters_notice(found: Likeness) -> Notice:
    text = (
        f"Rows with the same {found.column} are alike (r = {number(found.correlation, 2)}), so they are taken "
        f"for repeated measurements, in {count(found.n_values, 'cluster')}."
    )
    return Notice(NoticeKind.FOUND_CLUSTERS, text, "Do not cluster", {Settings.no_cluster: True})


def blocks_notice(plan: Plan) -> Notice:
    text = f"Neighbouring rows are alike, as in a time series, so {plan.description} are resampled."
    return Notice(NoticeKind.BLOCKS, text, "Resample rows", {Settings.resample: Resample.ROWS})


def plan_notices(data: Dataset, plan: Plan, resample: str, cluster: str | None) -> list[Notice]:
    notices = []
    if plan.found:
        notices.append(found_clusters_notice(plan.found))
    if plan.kind == PlanKind.BLOCKS and resample == Resample.AUTO:
        notices.append(blocks_notice(plan))
    if plan.has_clusters and plan.n_units < MIN_UNITS:
        notices.append(_few_clusters_notice(data, plan, cluster))
    if data.clusters is not None and not plan.has_clusters:
        text = f"The clusters are ignored, since {plan.kind} are resampled."
        changes: Changes = {Settings.resample: Resample.AUTO}
        notices.append(Notice(NoticeKind.CLUSTERS_IGNORED, text, "Resample clusters", changes))
    if data.clusters is None and not plan.has_clusters:
        notices += _repeated_rows_notices(data, resample)
    return notices


def _few_clusters_notice(data: Dataset, plan: Plan, cluster: str | None) -> Notice:
    text = f"Only {count(plan.n_units, 'cluster')}: the error bars are too small, and there is no verdict."
    if cluster is None:
        return Notice(NoticeKind.FEW_CLUSTERS, text)
    features = data.choices.features
    changes: Changes = {
        Settings.cluster: None,
        Settings.categories: (*data.choices.categories, cluster),
        Settings.features: None if features is None else (*features, cluster),
    }
    return Notice(NoticeKind.FEW_CLUSTERS, text, f"Make {cluster} a category", changes)


def _repeated_rows_notices(data: Dataset, resample: str) -> list[Notice]:
    n_distinct = int(same_features(data).max()) + 1
    n_repeats = data.n_rows - n_distinct
    if n_repeats < MANY_REPEATS * data.n_rows or n_distinct < MIN_UNITS:
        return []
    changes: Changes = {
        Settings.cluster_repeats: True,
        Settings.resample: Resample.AUTO if resample == Resample.ROWS else resample,
    }
    text = f"{count(n_repeats, 'row')} repeat another row's features."
    return [Notice(NoticeKind.REPEATED_ROWS, text, "Make them clusters", changes)]
