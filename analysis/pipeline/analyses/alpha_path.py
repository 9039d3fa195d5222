"""How VIF, roughness, the weights and the prediction change along alpha."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear import ridge
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.declaration import Analysis, Block, Columns, Part, numbers, shown_features
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step
from softmode.analysis.resampling.bootstrap import SCORES


@dataclass(frozen=True, eq=False)
class Roughness:
    along_path: Array
    limit: float  # at large alpha, where the weights are the correlations with the target


@step()
def roughness(data: Dataset, modes: Spectrum, path: ridge.RidgePath, shown_order: Array) -> Roughness:
    data.require_target()
    numeric = shown_order[data.is_numeric[shown_order]]
    if len(numeric) < 2:
        raise Unavailable("Roughness needs at least two numeric features.")
    limit = ridge.roughness(modes.target_correlation[numeric])
    return Roughness(ridge.roughness(path.weights[:, numeric]), float(limit))


@step()
def largest_vif(path: ridge.RidgePath) -> Array:
    return path.vif.max(axis=1)


@dataclass(frozen=True, eq=False)
class HeldOutRows:
    """Rows as predicted by the fit that did not see them, in the target's units."""

    rows: Array  # indices into the table
    measured: Array
    predicted: Array

    @property
    def residuals(self) -> Array:
        return self.measured - self.predicted


def held_out_rows(results: Results, rows: Array | None = None) -> HeldOutRows:
    """By the model that predicts: each fold at the alpha that the other rows chose, unless the user has set one.

    `rows` are indices into the data set; None means all.
    """
    data = results.data
    validation = results[steps.validation]
    if rows is None:
        rows = np.arange(data.n_rows)
    alpha_indices = np.array(results[steps.score].fold_alphas)[validation.fold[rows]]
    predicted = np.empty(len(rows))
    for index in np.unique(alpha_indices):
        is_at_alpha = alpha_indices == index
        predicted[is_at_alpha] = validation.predictions(data, index, rows[is_at_alpha])
    return HeldOutRows(data.rows[rows], data.raw(-1, rows), predicted)


def mean_scores(results: Results) -> dict[str, Array]:
    """The bootstrap's R and R² on training and held-out rows, along the path."""
    bootstrap = results[steps.bootstrap]
    return {name: getattr(bootstrap, name) for name in SCORES}


def _by_alpha(results: Results, columns: Columns) -> pd.DataFrame:
    alphas = results.path.alphas
    columns = {"scikit_learn_alpha": alphas * results.data.n_rows, **columns}
    return pd.DataFrame(columns, pd.Index(alphas, name="alpha"))


def _curves(results: Results) -> Columns:
    """What the table and the JSON share."""
    curves: Columns = {"max_vif": results[largest_vif]}
    if results.data.target is not None:
        rough = results.get(roughness)
        curves["r2"] = results.path.r2
        curves["cv_r2"] = results[steps.validation].r2
        curves["roughness"] = rough.along_path if rough else None
    return curves


@numbers
def alpha_path_table(results: Results) -> pd.DataFrame:
    columns = _curves(results)
    rough = columns.pop("roughness", None)
    if validation := results.get(steps.validation):
        columns["cv_rmse"] = validation.rmse
    if rough is not None:  # last, since not every table has it
        columns["roughness"] = rough
    return _by_alpha(results, columns)


@numbers
def prediction_table(results: Results) -> pd.DataFrame:
    columns: Columns = {**mean_scores(results), "cv_r2": results[steps.validation].r2}
    for name, band in zip(SCORES, results[steps.bootstrap].score_bands, strict=True):
        for point, values in zip(("low", "median", "high"), band, strict=True):
            columns[f"{name}_{point}"] = values
    return _by_alpha(results, columns)


@numbers
def predictions_table(results: Results) -> pd.DataFrame:
    held_out = held_out_rows(results)
    columns = {
        "measured": held_out.measured,
        "cross_validated": held_out.predicted,
        "residual": held_out.residuals,
    }
    return pd.DataFrame(columns, pd.Index(held_out.rows + 1, name="row"))


@numbers
def ridge_trace_table(results: Results) -> pd.DataFrame:
    results.data.require_target()
    path = results.path
    return pd.DataFrame(
        path.weights[:, results.order], pd.Index(path.alphas, name="alpha"), shown_features(results)
    )


def _cross_validation(results: Results) -> Block:
    validation = results[steps.validation]
    plateau = results[steps.plateau]
    return {
        "r2": validation.r2[results.alpha_index],
        "rmse": validation.rmse[results.alpha_index],
        "best_alpha": plateau.best_alpha,
        "best_r2": plateau.best_r2,
        "plateau": [plateau.low, plateau.high],
    }


def _path(results: Results) -> Block:
    path = results.path
    block: Block = {"alphas": path.alphas, **_curves(results)}
    if results.data.target is not None:
        block.update(mean_scores(results))
        block["cosine"] = path.cosines(results.alpha_index)
        block["weights"] = path.weights[:, results.order]
    return block


def _methods(results: Results) -> list[str]:
    n_folds = len(np.unique(results[steps.validation].fold))
    units = results[steps.plan].description
    return [f"Held-out R² is from {n_folds}-fold cross-validation over {units}."]


ANALYSIS = Analysis(
    json={"cross_validation": _cross_validation, "path": _path},
    tables=(alpha_path_table, prediction_table, predictions_table, ridge_trace_table),
    methods=_methods,
    part=Part.PREDICTION,
)
