"""The weights of OLS and of ridge at the current alpha, with their error bars and VIFs."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear import ridge
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import Notice, Notices, count, number
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.alpha_path import mean_scores, roughness
from softmode.analysis.pipeline.declaration import (
    Analysis,
    Block,
    Columns,
    Part,
    by_feature,
    numbers,
    shown_features,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step
from softmode.analysis.prediction.printed import coefficient_units
from softmode.analysis.resampling.bootstrap import ErrorBar
from softmode.analysis.resampling.plan import PlanKind
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.analysis.verdict.errors import standard_errors


@step("GVIF")
def gvif(data: Dataset, modes: Spectrum) -> Array:
    return ridge.generalised_vif(data)


@step()
def sample_size_notices(data: Dataset, sample_size: int | None) -> Notices:
    if sample_size is None or sample_size <= data.n_rows:
        return Notices()
    text = f"The sample size is cut to the {count(data.n_rows, 'row')} that there are."
    return Notices([Notice(NoticeKind.SAMPLE_SIZE, text)])


class Estimator(StrEnum):
    OLS = "ols"
    RIDGE = "ridge"  # at the current alpha


@dataclass(frozen=True, eq=False)
class Fit:
    """One estimator on all rows. The features are in the order that is shown."""

    alpha: float
    index: int  # of that alpha on the paths
    weights: Array  # standardised
    raw_weights: Array  # in the data's units
    vif: Array


@dataclass(frozen=True, eq=False)
class ErrorBars:
    """Of the standardised weights, in the order that is shown."""

    centre: Array
    half_width: Array
    kind: ErrorBar


def has_ols(results: Results) -> bool:
    return bool(results[steps.grid][0] == 0)


def fit_of(results: Results, estimator: Estimator) -> Fit:
    path = results.path  # first, or the window's own thread would factor the data for the next check
    if estimator is Estimator.OLS or not results.alpha:
        ridge.require_ols(results.data)
    index = 0 if estimator is Estimator.OLS else results.alpha_index
    order = results.order
    return Fit(
        alpha=float(path.alphas[index]),
        index=index,
        weights=path.weights[index, order],
        raw_weights=path.raw_weights[index, order],
        vif=path.vif[index, order],
    )


def error_bars_of(results: Results, fit: Fit) -> ErrorBars:
    bootstrap = results[steps.bootstrap]
    return ErrorBars(
        centre=bootstrap.mean[fit.index, results.order],
        half_width=bootstrap.std[fit.index, results.order],
        kind=ErrorBar.SD if fit.alpha else bootstrap.ols_kind,
    )


def _raw_errors(results: Results, fit: Fit) -> Array:
    """The SE of the weights in the data's units, as the verdict works it out.

    The error bars cannot be converted: each resample has SDs of its own, whose noise is in them.
    """
    data = results.data
    modes = results.modes
    if modes.needs_ridge:
        return np.full(data.n_features, np.nan)
    shrinkage = modes.positive / (modes.positive + fit.alpha)
    ridge_from_ols = (modes.basis * shrinkage) @ modes.basis.T
    errors = standard_errors(data, results[steps.plan], ridge_from_ols).values
    in_units = (errors * ratio(data.scale[-1], data.scale[:-1]))[results.order]
    return np.where(np.isnan(fit.weights), np.nan, in_units)


@numbers
def weights_table(results: Results) -> pd.DataFrame:
    """Standardised columns first, then those in the data's units. Each set ends with its unit."""
    results.data.require_target()
    standardised: Columns = {}
    raw: Columns = {}
    for estimator in Estimator if has_ols(results) else [Estimator.RIDGE]:
        fit = fit_of(results, estimator)
        bars = error_bars_of(results, fit)
        standardised[f"{estimator}_weight"] = fit.weights
        standardised[f"{estimator}_std"] = bars.half_width
        standardised[f"{estimator}_bootstrap_mean"] = bars.centre
        raw[f"{estimator}_raw_weight"] = fit.raw_weights
        raw[f"{estimator}_raw_std"] = _raw_errors(results, fit)
    _, *units = coefficient_units(results.data)  # the first is the intercept's
    columns = {**standardised, "unit": "standardised", **raw, "raw_unit": [units[j] for j in results.order]}
    return pd.DataFrame(columns, pd.Index(shown_features(results), name="feature"))


@numbers
def vif_table(results: Results) -> pd.DataFrame:
    data = results.data
    columns: Columns = {}
    if has_ols(results):
        columns["ols_vif"] = results.path.vif[0]
    columns["ridge_vif"] = results.path.vif[results.alpha_index]
    if has_ols(results) and not data.is_numeric.all():
        columns["term_gvif"] = results[gvif][data.term_of]
        columns["term_df"] = np.bincount(data.term_of)[data.term_of]
    return by_feature(results, columns)


def _fit_block(results: Results, estimator: Estimator) -> Block:
    fit = fit_of(results, estimator)
    rough = results.get(roughness)
    has_target = results.data.target is not None
    return {
        "r2": results.path.r2[fit.index],
        "weights": fit.weights if has_target else None,
        "raw_weights": fit.raw_weights if has_target else None,
        "intercept": results.path.intercept[fit.index],
        "vif": fit.vif,
        "roughness": rough.along_path[fit.index] if rough else None,
    }


def _gvif_block(results: Results) -> Block:
    data = results.data
    ridge.require_ols(data)
    return {
        "terms": data.term_names,
        "gvif": results[gvif],
        "df": [len(term.features) for term in data.terms],
    }


def _bootstrap_block(results: Results) -> Block:
    bootstrap = results[steps.bootstrap]
    of_ols = error_bars_of(results, fit_of(results, Estimator.OLS)) if has_ols(results) else None
    of_ridge = error_bars_of(results, fit_of(results, Estimator.RIDGE))
    return {
        "ols_mean": of_ols.centre if of_ols else None,
        "ols_std": of_ols.half_width if of_ols else None,
        "ols_kind": bootstrap.ols_kind if of_ols else None,
        "ridge_mean": of_ridge.centre,
        "ridge_std": of_ridge.half_width,
        **{name: scores[results.alpha_index] for name, scores in mean_scores(results).items()},
        "n_resamples": bootstrap.n_resamples,
        "sample_size": bootstrap.sample_size,
        "resampled": results[steps.plan].kind,
    }


def _methods(results: Results) -> list[str]:
    bootstrap = results[steps.bootstrap]
    models = []
    bars = {}
    if has_ols(results):
        models.append("ordinary least squares (OLS)")
        bars["OLS"] = error_bars_of(results, fit_of(results, Estimator.OLS)).kind.description
    if results.alpha:
        models.append(f"ridge regression at α = {number(results.alpha)}")
        bars["ridge"] = error_bars_of(results, fit_of(results, Estimator.RIDGE)).kind.description
    target = results.data.label(results.data.target or "")
    sentences = [f"We fitted {target} by {' and by '.join(models)}."]
    if results.alpha:
        sentences.append(f"Ridge adds α to the diagonal of the correlation matrix; {_why_alpha(results)}.")

    shown = ", and the ".join(f"{bar} for {model}" for model, bar in bars.items())
    if len(set(bars.values())) == 1:
        shown = f"{next(iter(bars.values()))} for {' and '.join(bars)}"
    drawn = f"{bootstrap.n_resamples:,} resamples of {count(bootstrap.sample_size, 'row')}"
    if results[steps.plan].kind is not PlanKind.ROWS:
        drawn += f", drawn as {bootstrap.units}"
    sentences.append(
        f"Plots of the standardised weights show the {shown} ({drawn}; seed {results.settings.seed})."
    )
    if has_ols(results) and bootstrap.ols_kind is ErrorBar.FORMULA:
        sentences.append("That formula is √(σ²·VIF/n), since most resamples could not determine OLS.")
    return sentences


def _why_alpha(results: Results) -> str:
    if results.settings.alpha is not None:
        return "we set its value"
    if results.modes.needs_ridge:
        return "we took the largest that predicts about as well as the best"
    return f"we took the smallest that keeps every variance inflation factor at {VIF_LIMIT:g} or less"


ANALYSIS = Analysis(
    json={
        "alpha": lambda results: results.alpha,
        "scikit_learn_alpha": lambda results: results.alpha * results.data.n_rows,
        "ols": lambda results: _fit_block(results, Estimator.OLS),
        "ridge": lambda results: _fit_block(results, Estimator.RIDGE),
        "gvif": _gvif_block,
        "bootstrap": _bootstrap_block,
    },
    tables=(weights_table, vif_table),
    methods=_methods,
    part=Part.MODEL,
)
