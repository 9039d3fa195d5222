"""The coefficients in the data's own units, with the verdict's standard errors."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis import libraries
from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.linear.arguments import takes_dataset
from softmode.analysis.linear.ridge import ridge_path
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import Unavailable, count
from softmode.analysis.prediction.equation import Equation
from softmode.analysis.resampling.plan import Plan, PlanKind, make_plan
from softmode.analysis.resampling.repeats import MIN_UNITS
from softmode.analysis.settings import Resample
from softmode.analysis.verdict.errors import standard_errors
from softmode.analysis.work import serial_blas

CONFIDENCE = 0.95
INTERCEPT = "intercept"


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The arrays of d + 1 values begin with the intercept. NaN is a value that the data cannot give."""

    features: tuple[str, ...]
    estimates: Array  # (d + 1,)
    errors: Array
    low: Array
    high: Array
    p_values: Array
    standardised: Array  # (d,)
    vif: Array  # (d,)
    r2: float
    n_rows: int
    equation: Equation
    plan_kind: PlanKind | None  # what the errors take as independent; None where there are no errors
    n_units: int
    obstacle: str = ""  # why there are no errors

    @property
    def steps(self) -> Array:
        """(d,): a change in each feature that makes the weights comparable: its SD, or 1 for a level."""
        data = self.equation.data
        is_level = np.array([term.kind is TermKind.CATEGORY for term in data.terms])[data.term_of]
        return np.where(is_level, 1.0, data.scale[:-1])

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "estimate": self.estimates,
            "std": self.errors,
            "low": self.low,
            "high": self.high,
            "p": self.p_values,
        }
        return pd.DataFrame(columns, pd.Index([INTERCEPT, *self.features], name="feature"))


@takes_dataset
@serial_blas()
def coefficients(data: Dataset, *, resample: str | Plan = Resample.AUTO) -> Coefficients:
    """OLS, with 95% intervals and two-sided p-values from Student's t.

    The SE is the larger of HC3 and the textbook one; with clusters or blocks, the jackknife over them.
    The members of an exact dependency get NaN. Unavailable with d ≥ N − 1.
    """
    data.require_target()
    if spectrum(data).needs_ridge:
        shape = f"{count(data.n_rows, 'row')} for {count(data.n_features, 'feature')}"
        fate = "is not determined" if spectrum(data).is_wide else "fits any target exactly"
        raise Unavailable(f"With {shape}, OLS {fate}.")
    plan = make_plan(data, resample)
    if plan.kind != PlanKind.ROWS and plan.n_units < MIN_UNITS:
        reason = f"Standard errors need {MIN_UNITS} {plan.kind}, and there are only {plan.n_units}."
        return without_errors(data, 0.0, reason)

    fit = without_errors(data, 0.0, "")
    errors, freedom = _errors_in_units(data, plan)
    errors[np.isnan(fit.estimates) | np.isinf(errors)] = np.nan
    half_width = libraries.special.stdtrit(freedom, (1 + CONFIDENCE) / 2) * errors
    return replace(
        fit,
        errors=errors,
        low=fit.estimates - half_width,
        high=fit.estimates + half_width,
        p_values=2 * libraries.special.stdtr(freedom, -np.abs(ratio(fit.estimates, errors))),
        plan_kind=plan.kind,
        n_units=plan.n_units,
    )


def without_errors(data: Dataset, alpha: float, obstacle: str) -> Coefficients:
    """The estimates alone. Ridge has no more than these: it is biased, so an interval would mislead."""
    path = ridge_path(data, alpha)
    unknown = np.full(data.n_features + 1, np.nan)
    return Coefficients(
        features=data.features,
        estimates=np.append(path.intercept[0], path.raw_weights[0]),
        errors=unknown,
        low=unknown,
        high=unknown,
        p_values=unknown,
        standardised=path.weights[0],
        vif=path.vif[0],
        r2=float(path.r2[0]),
        n_rows=data.n_rows,
        equation=Equation(data, alpha),
        plan_kind=None,
        n_units=0,
        obstacle=obstacle,
    )


def _errors_in_units(data: Dataset, plan: Plan) -> tuple[Array, int]:
    """The intercept is the fit at the place where every feature is 0, so it is a contrast like the others."""
    scales = np.where(data.scale[:-1] > 0, data.scale[:-1], np.inf)
    contrasts = np.column_stack([-data.mean[:-1] / scales, np.eye(data.n_features)])
    of_intercept = np.append(1.0, np.zeros(data.n_features))
    errors = standard_errors(data, plan, contrasts, of_intercept)
    with np.errstate(invalid="ignore"):  # a constant feature has neither an error nor a scale
        return errors.values * data.scale[-1] / np.append(1, scales), errors.freedom
