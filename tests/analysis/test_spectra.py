"""A treatment gives each channel the same values whatever is ticked, and its dependencies are exact."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from softmode.analysis import (
    InputError,
    Project,
    Settings,
    load_project,
    prepare,
    read_example,
    ridge_path,
    save_project,
    spectrum,
)
from softmode.analysis.dataset.prepare import prepare_with
from softmode.analysis.dataset.subsets import keeping_terms
from softmode.analysis.dataset.tables import as_table

TREATMENTS = [{"snv": True}, {"derivative": 1}, {"derivative": 2}, {"snv": True, "derivative": 1}]
NUMBERED = [f"{400 + 10 * j} nm" for j in range(12)]
WORDED = list("abcdefghijkl")


def spectra(names):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, len(names))).cumsum(axis=1)
    return pd.DataFrame(values, columns=names).assign(y=rng.normal(size=40))


@pytest.mark.parametrize("names", [NUMBERED, WORDED, [f"x{j}" for j in range(30)]])
@pytest.mark.parametrize("treatment", TREATMENTS)
def test_a_saved_subset_has_the_values_that_it_was_picked_on(names, treatment, tmp_path):
    table = as_table(spectra(names))
    settings = Settings(target="y", window=5, **treatment)
    whole = prepare_with(table, settings)
    picked = [names[0], names[7]]
    save_project(Project(table, settings.edited(keeping_terms(whole, picked))), tmp_path / "p.softmode")
    project = load_project(tmp_path / "p.softmode")
    subset = prepare_with(project.table, project.settings)
    assert subset.features == tuple(picked)
    assert_allclose(subset.values, whole.values[:, [0, 7, -1]], atol=1e-12)
    assert_allclose(subset.recipe.apply(table).values(), subset.values[:, :-1], atol=1e-12)


def test_a_column_beside_the_spectrum_is_not_treated():
    heat = np.linspace(20, 30, 40)
    for names, choices in [(NUMBERED, {}), (WORDED, {"channels": WORDED})]:
        data = prepare(spectra(names).assign(heat=heat), "y", snv=True, **choices)
        assert_allclose(data.to_frame().heat, heat)
        assert_allclose(data.to_frame()[names].std(axis=1), 1)


def test_a_derivative_needs_only_its_windows_in_a_new_table():
    frame = spectra(NUMBERED)
    data = prepare(frame, "y", derivative=1, window=3, features=NUMBERED[5])
    assert_allclose(data.recipe.apply(frame[NUMBERED[4:7]]).values(), data.values[:, :-1], atol=1e-12)
    with pytest.raises(InputError, match="'440 nm'"):
        data.recipe.apply(frame[NUMBERED[5:7]])


def test_a_flat_spectrum_has_no_snv():
    frame = spectra(NUMBERED)
    frame.loc[3, NUMBERED] = 0.1
    data = prepare(frame, "y", snv=True)
    assert 3 not in data.rows
    assert "flat" in data.recipe.apply(frame).reasons[3]


@pytest.mark.parametrize("order", [1, 2])
def test_the_derivative_of_a_parabola_is_exact_on_uneven_channels(order):
    places = np.array([1, 2, 4, 7, 11, 16, 22, 40.0])
    heights = np.arange(1.0, 6)[:, None]
    frame = pd.DataFrame(heights * places**2, columns=[f"{place:g} nm" for place in places])
    treated = prepare(frame, no_target=True, derivative=order, window=5).to_frame()
    assert_allclose(treated, 2 * heights * places ** (2 - order))


@pytest.mark.parametrize(
    ("treatment", "rank", "n_unidentified"),
    [
        ({"snv": True}, 99, 100),  # the channels sum to zero
        ({"derivative": 2}, 90, 12),  # six channels at each end are one value
        ({"derivative": 1}, 92, 12),  # or lie on one line
        ({"derivative": 1, "window": 3}, 99, 100),  # 100 slopes from 99 steps
        ({"snv": True, "derivative": 2}, 90, 12),
        ({"snv": True, "derivative": 1}, 92, 12),
    ],
)
@pytest.mark.parametrize("baseline", [0, 1000])
def test_the_dependencies_of_a_treatment_are_found_exactly(treatment, rank, n_unidentified, baseline):
    data = prepare(read_example("tecator").to_frame() + baseline, "fat", **treatment)
    modes = spectrum(data)
    assert (modes.rank, (~modes.identified).sum()) == (rank, n_unidentified)
    assert np.abs(np.nan_to_num(ridge_path(data, 0).weights)).max() < 1e3
