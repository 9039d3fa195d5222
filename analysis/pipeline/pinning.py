"""Make a pin of an analysis. Its numbers are those of the coefficient table, the verdict and the headline."""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.tables import choose_sheet
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.coefficients import ols_coefficients
from softmode.analysis.pipeline.pins import Interval, Pin, PinnedFeature, PinnedModel, PinnedScore, Target
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step
from softmode.analysis.prediction.coefficients import Coefficients
from softmode.analysis.reading.table import Table
from softmode.analysis.verdict.rules import INTERVAL_ERRORS
from softmode.analysis.work import checkpoint

type Intervals = Sequence[Interval | None]  # one for each feature, in the data's order


@step("Comparing")
def table_digest(table: Table) -> int:
    """A checksum of its names and values, which tells a corrected file from the same one opened again."""
    digest = 0
    for name, column in table.columns.items():
        checkpoint()
        digest = zlib.crc32(ascii(name).encode(), digest)
        if isinstance(column, np.ndarray):
            digest = zlib.crc32(column.tobytes(), digest)
        else:
            digest = zlib.crc32(ascii(list(column.categories)).encode(), digest)
            digest = zlib.crc32(column.codes.tobytes(), digest)
    return digest


def pin(results: Results, name: str = "", *, always_ridge: bool = True) -> Pin:
    """The name is by default the data's.

    Ridge weights take a bootstrap. Without `always_ridge`, only a model that is told by them gets them.
    """
    if not isinstance(results, Results):
        raise InputError(f"pin takes what analyze gives, not a {type(results).__name__}.")
    data = results.data
    path = results.path
    for needed in (steps.score, steps.verdict, ols_coefficients, table_digest):
        results.get(needed)  # the window then works on all of them at once
    model = _model(results)

    nothing = [None] * data.n_features
    fit = results.finished(ols_coefficients)
    verdict = results.finished(steps.verdict)
    raw_ols = _intervals(fit.estimates[1:], fit.low[1:], fit.high[1:]) if fit else nothing
    ols = _standardised(fit, data) if fit else nothing
    ridge = _ridge(results) if always_ridge or model.needs_ridge else nothing
    features = tuple(
        PinnedFeature(
            name=data.features[j],
            label=data.weight_label(data.features[j]),
            status=verdict.statuses[j] if verdict else None,
            ols=ols[j],
            raw_ols=raw_ols[j],
            ridge=ridge[j],
        )
        for j in results.order.tolist()
    )
    max_vif = tuple(path.vif.max(axis=1).tolist())
    table = choose_sheet(results.table, results.settings)
    return Pin(name or data.name, tuple(path.alphas.tolist()), max_vif, features, model, table)


def _model(results: Results) -> PinnedModel:
    data = results.data
    settings = results.settings
    score = results.finished(steps.score)
    is_set_by_hand = bool(settings.alpha or settings.sample_size)
    return PinnedModel(
        data_name=data.name,
        data_digest=results[table_digest],
        settings=settings,
        target=_target(data),
        terms=data.term_names,
        n_rows=data.n_rows,
        alpha=results.alpha,
        score=PinnedScore(float(score.alpha), _finite(score.r2), _finite(score.rmse)) if score else None,
        after_selection=settings.judged_rows is not None,
        needs_ridge=bool(is_set_by_hand or results.modes.needs_ridge or not results.modes.identified.all()),
    )


def _target(data: Dataset) -> Target | None:
    term = data.recipe.target
    return Target(term.name, data.label(term.name), term.model_unit, term.is_logged) if term else None


def _standardised(fit: Coefficients, data: Dataset) -> Intervals:
    """The fit's own scales are used where they can be told, since it may be of the rows held back."""
    estimates = fit.estimates[1:]
    factors = data.scale[:-1] / data.scale[-1]
    np.divide(fit.standardised, estimates, out=factors, where=estimates != 0)
    return _intervals(estimates * factors, fit.low[1:] * factors, fit.high[1:] * factors)


def _ridge(results: Results) -> Intervals:
    bootstrap = results.finished(steps.bootstrap)
    if bootstrap is None:
        return [None] * results.data.n_features
    mean = bootstrap.mean[results.alpha_index]
    reach = INTERVAL_ERRORS * bootstrap.std[results.alpha_index]
    return _intervals(mean, mean - reach, mean + reach)


def _intervals(estimates: Array, lows: Array, highs: Array) -> Intervals:
    return [
        _interval(estimate, low, high)
        for estimate, low, high in zip(estimates.tolist(), lows.tolist(), highs.tolist(), strict=True)
    ]


def _interval(estimate: float, low: float, high: float) -> Interval | None:
    if not math.isfinite(estimate):
        return None
    has_error = math.isfinite(low) and math.isfinite(high)
    return Interval(estimate, low, high) if has_error else Interval(estimate, None, None)


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
