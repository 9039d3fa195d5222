import importlib

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import correlated

from softmode.analysis import prepare, spectrum
from softmode.analysis.linear import triangle


@pytest.mark.parametrize(
    ("gap", "by_cholesky"), [(1, True), (2e-2, True), (1e-2, True), (2e-5, True), (1e-7, False)]
)
def test_every_route_keeps_the_softest_mode(gap, by_cholesky):
    table = correlated(300, 8).assign(weight=np.linspace(0.5, 2, 300))
    data = prepare(table.assign(x1=table.x0 + gap * table.x1), "y", row_weight="weight")
    truth = np.linalg.svd(data.values * np.sqrt(data.row_weights[:, None] / 300), compute_uv=False)
    assert (triangle._by_cholesky(data) is not None) == by_cholesky
    found = np.linalg.svd(triangle.triangle(data), compute_uv=False)
    assert_allclose(found, truth, rtol=1e-11, atol=1e-15)


@pytest.mark.parametrize("gap", [1, 0])
def test_a_large_triangle_has_the_modes_of_its_svd(gap, monkeypatch):
    table = correlated(100, 40, 0.9)
    table = table.assign(x1=table.x0 + gap * table.x1)
    truth = spectrum(prepare(table, "y"))
    monkeypatch.setattr(importlib.import_module(spectrum.__module__), "_LARGE_TRIANGLE", 10)
    found = spectrum(prepare(table, "y"))
    for name in ("eigenvalues", "modes", "target_parts", "residual"):
        assert_allclose(getattr(found, name), getattr(truth, name), atol=1e-10, err_msg=name)
