"""All that a toy model's figure shows, quickly enough to follow a slider."""

from dataclasses import dataclass
from functools import lru_cache

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.prepare import prepare
from softmode.analysis.importance.shares import Importance, inef
from softmode.analysis.linear.ridge import ridge_path
from softmode.analysis.linear.spectrum import Spectrum, spectrum
from softmode.analysis.linear.toys import Toy, toy_table
from softmode.analysis.resampling.bootstrap import bootstrap


@dataclass(frozen=True, eq=False)
class ToyStudy:
    data: Dataset
    modes: Spectrum
    weights: Array  # OLS
    cloud: Array | None  # of the pair: the bootstrap's weights
    importance: Importance | None  # of the pair


@lru_cache(maxsize=1)
def study(toy: Toy) -> ToyStudy:
    data = prepare(toy_table(toy), "y")
    fit = (data, spectrum(data), ridge_path(data, 0).weights[0])
    if toy.kind != "pair":
        return ToyStudy(*fit, None, None)
    return ToyStudy(*fit, bootstrap(data, 0, 125, resample="rows").ols_draws, inef(data))
