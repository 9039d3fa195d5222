"""The model as an equation in the data's own units, with enough digits to reproduce its predictions."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.recipe import Recipe
from softmode.analysis.dataset.terms import Factor, Feature
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import number
from softmode.analysis.prediction.digits import PLAIN_DIGITS, magnitude, short

# Rounding moves a prediction by about this share of the residuals' SD, or less.
ROUNDING_ERROR = 0.001
# As a share of the target's SD: the residual that a perfect fit is taken to have.
SMALLEST_RESIDUAL = 1e-4
FAR_SDS = 3  # rows this far from a feature's mean must be reproduced too


@dataclass(frozen=True, eq=False)
class Equation:
    """target = intercept + Σ weight × feature, where the data's recipe says what each feature is."""

    data: Dataset
    alpha: float  # 0 for OLS

    @property
    def is_unique(self) -> bool:
        """False for OLS with an exact dependency. The weights are then those of least norm."""
        return self.alpha > 0 or bool(spectrum(self.data).identified.all())

    @property
    def estimator(self) -> str:
        if self.alpha:
            return f"ridge at α = {number(self.alpha)}"
        return "OLS" if self.is_unique else "OLS of least norm"

    @cached_property
    def standardised_weights(self) -> Array:
        return spectrum(self.data).weights(self.alpha)

    @cached_property
    def weights(self) -> Array:
        """(d,), in the data's units."""
        scales = self.data.scale[:-1]
        return self.standardised_weights * self.data.scale[-1] / np.where(scales > 0, scales, np.inf)

    @property
    def intercept(self) -> float:
        return float(self.data.mean[-1] - self.weights @ self.data.mean[:-1])

    @property
    def notes(self) -> tuple[str, ...]:
        """What its symbols mean."""
        return _symbol_notes(self.data.recipe)

    def described(self, most_features: int | None = None) -> str:
        """With its estimator before it, and its notes after it."""
        return " ".join([f"Equation ({self.estimator}): {self.text(most_features)}.", *self.notes])

    def text(self, most_features: int | None = None) -> str:
        data = self.data
        # The rounding errors of the d + 1 numbers add up as independent ones do.
        allowed = _allowed_rounding(data) * data.scale[-1] / math.sqrt(data.n_features + 1)
        reaches = np.abs(data.mean) + FAR_SDS * data.scale
        summands = [_written(self.intercept, allowed)]
        for j, symbol in enumerate(feature_symbols(data, most_features)):
            size = _written(abs(self.weights[j]), allowed / reaches[j] if reaches[j] else allowed)
            summands.append(f"{'−' if self.weights[j] < 0 else '+'} {size}·{symbol}")
        if n_more := data.n_features + 1 - len(summands):
            summands.append(f"+ … ({n_more:,} more)")
        return f"{target_symbol(data)} = {' '.join(summands)}"


def _allowed_rounding(data: Dataset) -> float:
    """As a share of the target's SD."""
    return ROUNDING_ERROR * max(spectrum(data).residual, SMALLEST_RESIDUAL)


def _written(value: float, allowed: float) -> str:
    """To within `allowed`. A value that is far smaller than that is rounding noise, and is written as 0."""
    place = magnitude(allowed)
    if abs(value) > allowed:
        place = min(place, magnitude(value) - PLAIN_DIGITS + 1)
    return short(value, place)


def target_symbol(data: Dataset) -> str:
    return _column_symbol(data, str(data.target))


def feature_symbols(data: Dataset, most: int | None = None) -> list[str]:
    """Each feature as it is computed from the columns: ln(dose), [site = B], (a − 3.2)²."""
    scale_of = {
        (feature.factors[0].column, feature.factors[0].level_index): scale
        for feature, scale in zip(data.recipe.features, data.scale, strict=False)
        if len(feature.factors) == 1
    }

    def factor_symbol(factor: Factor) -> str:
        symbol = _column_symbol(data, factor.column)
        if factor.level_index is not None:
            symbol = f"[{symbol} = {data.recipe.levels[factor.column][factor.level_index]}]"
        if not factor.centre:
            return symbol
        scale = scale_of.get((factor.column, factor.level_index)) or abs(factor.centre)
        centre = _written(abs(factor.centre), _allowed_rounding(data) * scale)
        return f"({symbol} {'−' if factor.centre > 0 else '+'} {centre})"

    def feature_symbol(feature: Feature) -> str:
        symbols = [factor_symbol(factor) for factor in feature.factors]
        if len(symbols) == 2 and symbols[0] == symbols[1]:
            return f"{symbols[0]}²"
        return "·".join(symbols)

    return [feature_symbol(feature) for feature in data.recipe.features[:most]]


def _column_symbol(data: Dataset, column: str) -> str:
    cleaning = data.recipe.cleaning
    symbol = data.label(column)
    if column in cleaning.logged:
        symbol = f"ln({symbol})"
    if any(column in treatment.channels for treatment in cleaning.treatments):
        return f"treated({symbol})"
    if column not in cleaning.logged and symbol[:1].isdigit():  # or a channel such as 850 reads as a number
        return f"x({symbol})"
    return symbol


def _symbol_notes(recipe: Recipe) -> tuple[str, ...]:
    notes = []
    if recipe.target is not None and recipe.target.is_logged:
        notes.append(f"{recipe.target.label} itself is e to the power of the right side.")
    if any(term.is_category for term in recipe.terms):
        notes.append("A square bracket is 1 in the rows of that level, and 0 in the others.")
    for treatment in recipe.cleaning.treatments[:1]:
        steps = []
        if treatment.snv:
            steps.append("SNV")
        if treatment.derivative:
            steps.append(f"Savitzky–Golay derivative {treatment.derivative} over {treatment.window} channels")
        notes.append(f"treated(…) is that channel of the spectrum after {', then '.join(steps)}.")
    return tuple(notes)
