"""Three standard deviations of each weight, where the OLS variance comes from, and what more rows would do."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear import uncertainty as formulas
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.declaration import Analysis, Block, numbers, shown_features
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step


@step("Uncertainty")
def uncertainty(data: Dataset, alphas: Array) -> formulas.Uncertainty:
    return formulas.uncertainty(data, alphas)


@dataclass(frozen=True, eq=False)
class Deviations:
    """Of the standardised weights at alpha, in the order that is shown. All are for the bootstrap's sample size."""

    bootstrap_std: Array
    formula_std: Array
    posterior_std: Array
    ols_variance: Array
    ols_noise_part: Array
    ols_remainder: Array
    rows_needed: Array
    sample_size: int
    noise_variance: float

    def at_sizes(self, std: float, sizes: Array) -> Array:
        """One of these SDs at other sample sizes."""
        return std * np.sqrt(self.sample_size / sizes)

    def uncorrelated_std(self, alpha: float) -> float:
        """What the SD would be with a VIF of 1."""
        return float(np.sqrt(self.noise_variance / self.sample_size) / (1 + alpha))


def deviations(results: Results) -> Deviations:
    by_formula = results[uncertainty]
    bootstrap = results[steps.bootstrap]
    order = results.order
    at_alpha = (results.alpha_index, order)
    to_sample = np.sqrt(results.data.n_rows / bootstrap.sample_size)
    std = bootstrap.std[at_alpha]
    return Deviations(
        sample_size=bootstrap.sample_size,
        noise_variance=by_formula.noise_variance,
        bootstrap_std=std,
        formula_std=to_sample * by_formula.formula_std[at_alpha],
        posterior_std=to_sample * by_formula.posterior_std[at_alpha],
        ols_variance=bootstrap.ols_variance[order],
        ols_noise_part=bootstrap.ols_noise_part[order],
        ols_remainder=(bootstrap.ols_variance - bootstrap.ols_noise_part)[order],
        rows_needed=formulas.rows_needed(results.path.weights[at_alpha], std, bootstrap.sample_size),
    )


def _block(results: Results) -> Block:
    return asdict(deviations(results))


@numbers
def uncertainty_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(_block(results), pd.Index(shown_features(results), name="feature"))


ANALYSIS = Analysis(json={"uncertainty": _block}, tables=(uncertainty_table,))
