"""The methods paragraph says all that was done, and only that."""

import numpy as np
from samples import correlated

from softmode.analysis import analyze, read_example
from softmode.analysis.pipeline.analyses.selection import applying_selection
from softmode.analysis.pipeline.outputs import methods_by_part


def methods_paragraph(results):
    return " ".join(methods_by_part(results).values())


def methods(table, **settings):
    return methods_paragraph(analyze(table, n_resamples=30, **settings))


def test_a_plain_analysis_claims_nothing_that_was_not_done():
    text = methods(correlated(200, 3, 0.2), target="y")
    assert "200 rows and 3 features" in text and "ordinary least squares" in text and "30 resamples" in text
    for absent in (
        "logarithm of",
        "ridge regression",
        "SNV",
        "derivative",
        "selected",
        "weighted",
        "Left out",
        "Owen",
    ):
        assert absent not in text


def test_logarithms_lost_rows_and_weights_are_named():
    table = correlated(200, 3).assign(y=lambda t: np.exp(t.y), w=[1, 2] * 100)
    table.loc[:4, "x1"] = np.nan
    text = methods(table, target="y", log="y", drop_rows=[10], filters="x0<9", row_weight="w")
    for words in (
        "194 of 200 rows",
        "natural logarithm of y",
        "x1 is missing in 5",
        "row 10",
        "x0<9",
        "weighted by w",
    ):
        assert words in text


def test_the_treatment_of_spectra_is_named():
    text = methods(read_example("tecator"), target="fat", snv=True, derivative=2, window=7, tolerance=0.05)
    assert "SNV" in text and "second Savitzky–Golay derivative" in text and "7 channels" in text
    assert "random orderings" in text


def test_error_bars_from_the_formula_are_not_said_to_come_from_resamples():
    text = methods(correlated(16, 12), target="y", alpha=0)
    assert "SD by formula for OLS" in text and "bootstrap mean" not in text


def test_a_selection_is_named_with_the_rows_that_judge_it():
    results = analyze(correlated(200, 8), target="y", n_features=3, method="lasso", n_resamples=30)
    text = methods_paragraph(analyze(results.table, results.settings.edited(applying_selection(results))))
    assert "selected" in text and "lasso" in text and "100 rows" in text
