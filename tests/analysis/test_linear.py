import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import correlated, digits, frame, from_r, nist, ridge, superconductivity

from softmode.analysis import (
    InputError,
    Toy,
    Unavailable,
    alpha_grid,
    analyze,
    belsley,
    generalised_vif,
    near_relation,
    prepare,
    read_example,
    ridge_path,
    spectrum,
    to_json,
    toy_table,
    uncertainty,
)
from softmode.analysis.linear.relations import slide, vif_parts
from softmode.analysis.linear.ridge import roughness, vif_alpha

ALPHAS = [0, 1e-4, 1e-3, 0.01, 0.1, 1]


@pytest.mark.parametrize("name", ["cement", "swiss", "mtcars"])
def test_agrees_with_r(name):
    table, r = from_r(name)
    data = prepare(table, r["target"])
    modes, path = spectrum(data), ridge_path(data, r["ridge"]["alphas"])
    assert_allclose(modes.correlation, r["corr_xx"], atol=1e-13)
    assert_allclose(modes.target_correlation, r["corr_xy"], atol=1e-13)
    assert_allclose(modes.eigenvalues, r["corr_eigenvalues"], rtol=1e-10)
    assert_allclose([path.intercept[0], *path.raw_weights[0]], r["ols_raw"]["coef"], rtol=1e-10)
    assert path.r2[0] == pytest.approx(r["r2"], abs=1e-13)
    for key in ("weights", "vif", "roughness"):
        assert_allclose(getattr(path, key), r["ridge"][key], rtol=1e-9)
    assert_allclose(uncertainty(data, 0).formula_std[0], r["ols_standardized"]["se"], rtol=1e-10)
    for centred, key in ((True, "belsley_centred"), (False, "belsley_uncentred")):
        result = belsley(data, centred=centred)
        assert_allclose(result.condition_indices, r[key]["condition_indices"], rtol=1e-6)
        assert_allclose(result.proportions, r[key]["proportions"], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("Longley", 11),
        ("Pontius", 11),
        ("Wampler5", 5),
        *((n, 6.5) for n in ("Norris", "Filip", "Wampler1", "Wampler2", "Wampler3", "Wampler4")),
    ],
)
def test_nist_certified_coefficients(name, least):
    table, certified = nist(name)
    path = ridge_path(prepare(table, "y"), 0)
    assert digits(np.array([path.intercept[0], *path.raw_weights[0]]), certified) >= least


def test_superconductivity():
    data = superconductivity()
    path = ridge_path(data, ALPHAS)
    assert_allclose(spectrum(data).eigenvalues[[0, -1]], [31.535, 4.960e-5], rtol=1e-4)
    assert_allclose(path.vif.max(axis=1), [8433.87, 1447.79, 158.843, 17.2997, 1.82529, 0.126831], rtol=1e-5)
    assert_allclose(path.roughness, [2.50457, 2.32835, 2.17938, 1.99160, 1.76697, 1.34249], rtol=1e-5)
    assert_allclose(path.r2, [0.737267, 0.736683, 0.733803, 0.719491, 0.688631, 0.619497], atol=1e-6)
    assert_allclose(path.weights[0, [1, 3]], [0.735, -0.462], atol=1e-3)


def test_glass_keeps_its_softest_modes():
    data = prepare(read_example("glass"))
    path = ridge_path(data, ALPHAS)
    assert spectrum(data).eigenvalues[-1] == pytest.approx(1.2e-14, rel=0.03)
    assert_allclose(path.vif.max(axis=1), [1.646e13, 937.586, 100.373, 10.8181, 1.43683, 0.163303], rtol=3e-4)
    assert_allclose(path.r2, [0.603426, 0.581904, 0.578053, 0.576551, 0.573492, 0.557696], atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_bounds_and_limits_hold_on_any_table(seed):
    rng = np.random.default_rng(seed)
    data = prepare(
        correlated(int(rng.integers(8, 90)), int(rng.integers(2, 40)), rng.uniform(-0.99, 0.999), seed), "y"
    )
    grid, modes = alpha_grid(data), spectrum(data)
    alphas = grid[grid > 0]
    assert alphas[0] < modes.positive[-1] and alphas[-1] > modes.positive[0]
    assert (ridge_path(data, alphas).vif <= (1 + 1e-12) / (4 * alphas[:, None])).all()
    far = ridge_path(data, 1e9)
    assert_allclose(far.vif, 1e-18, rtol=1e-6)
    assert far.roughness[0] == pytest.approx(roughness(modes.target_correlation), rel=1e-6)
    assert vif_parts(modes, 1, 0.03).sum() == pytest.approx(ridge_path(data, 0.03).vif[0, 1])


@pytest.mark.parametrize("r", [-0.9, 0.0, 0.5, 0.999])
def test_two_feature_closed_forms(r):
    data = prepare(toy_table(Toy(r=r)), "y")
    modes, path = spectrum(data), ridge_path(data, 0)
    c, (a, b) = modes.correlation[0, 1], modes.target_correlation
    assert_allclose(modes.eigenvalues, [1 + abs(c), 1 - abs(c)], atol=1e-13)
    assert_allclose(np.abs(modes.modes), np.sqrt(0.5), atol=1e-10)
    assert_allclose(path.weights[0], np.array([a - c * b, b - c * a]) / (1 - c * c), rtol=1e-9)
    assert_allclose(path.vif[0], 1 / (1 - c * c), rtol=1e-9)


def test_toeplitz_toy_has_the_stated_correlations_and_weights():
    data = prepare(toy_table(Toy(kind="toeplitz", r=0.8, size=5, n_rows=100_000)), "y")
    lags = np.abs(np.subtract.outer(range(5), range(5)))
    assert_allclose(spectrum(data).correlation, np.kron(np.eye(3), 0.8**lags), atol=0.015)
    assert_allclose(ridge_path(data, 0).weights[0], data.true_weights, atol=0.02)
    with pytest.raises(InputError, match="between"):
        toy_table(Toy(r=1))


def test_a_soft_mode_costs_little_and_is_spelled_out():
    data = prepare(toy_table(Toy(r=0.995)), "y")
    modes = spectrum(data)
    weights, r2 = slide(modes, 0.01, 1, np.array([2.0]))
    assert r2[0] == pytest.approx(1 - np.mean((data.values @ [*weights[0], -1]) ** 2))
    assert near_relation(modes, 1) in ("0.71 x1 − 0.71 x2 ≈ 0", "−0.71 x2 + 0.71 x1 ≈ 0")


def test_default_alpha_is_where_the_vif_reaches_ten():
    data = prepare(from_r("cement")[0], "y")
    above, below = ridge_path(data, np.array([1, 0.99]) * vif_alpha(data)).vif.max(axis=1)
    assert above <= 10 < below
    assert analyze(correlated(100, 3, 0.2), target="y").alpha == 0


def test_shifts_and_units_change_nothing():
    table = correlated(200, 3, 0.0)
    moved = table.assign(x0=table.x0 + 100, x1=table.x1 * 1e-18, x2=table.x2 * 1e200, y=table.y + 50)
    plain, other = (ridge_path(prepare(each, "y"), [0, 0.1]) for each in (table, moved))
    assert_allclose(other.weights, plain.weights, atol=1e-12)
    assert other.vif[0].max() < 1.05


def test_huge_x_with_an_exactly_linear_target():
    x = np.linspace(1.9e14, 2.5e14, 30)
    path = ridge_path(prepare(pd.DataFrame({"x": x, "y": 3e-14 * x - 2}), "y"), 0)
    assert (path.r2[0], path.vif[0, 0], path.intercept[0]) == pytest.approx((1, 1, -2))
    assert np.isnan(path.roughness[0])


@pytest.mark.parametrize(
    ("extra", "relation", "members"),
    [
        (lambda t: {"c": t.x0 + t.x1}, "c = x0 + x1", {"x0", "x1", "c"}),
        (lambda t: {"c": t.x2}, "c = x2", {"x2", "c"}),
        (lambda t: {"c": 1.8 * t.x0 + 32}, "c = 32 + 1.8 x0", {"x0", "c"}),
        (lambda t: {k: 1.0 * (t.index % 3 == i) for i, k in enumerate("abc")}, "c = 1 − a − b", set("abc")),
    ],
)
def test_an_exact_dependency_is_named_and_spares_the_others(extra, relation, members):
    table = correlated(60, 4)
    table = table.assign(**extra(table))
    result = to_json(analyze(table, target="y", alpha=0.1))
    assert any(relation + "." in notice["text"] for notice in result["notices"])
    reduced = table.drop(columns=["y", "c"])
    expected = dict(zip(reduced, ridge(reduced.to_numpy(), table.y.to_numpy(), 0), strict=True))
    for name, weight, vif in zip(
        result["features"], result["ols"]["weights"], result["ols"]["vif"], strict=True
    ):
        assert (weight, vif) == (None, None) if name in members else weight == pytest.approx(expected[name])
    assert_allclose(
        result["ridge"]["weights"],
        ridge(table.drop(columns="y").to_numpy(), table.y.to_numpy(), 0.1),
        atol=1e-12,
    )


@pytest.mark.parametrize(("n", "d"), [(13, 13), (60, 401)])
def test_more_features_than_rows_opens_on_ridge(n, d):
    table = correlated(n, d, 0.9)
    result = to_json(analyze(table, target="y", n_resamples=20, tolerance=0.05))
    assert result["ols"] is None and "not determined" in result["unavailable"]["ols"]
    assert result["alpha"] == result["cross_validation"]["plateau"][1] > 0
    assert_allclose(
        result["ridge"]["weights"],
        ridge(table.to_numpy()[:, :-1], table.y.to_numpy(), result["alpha"]),
        atol=1e-10,
    )
    with pytest.raises(Unavailable):
        uncertainty(prepare(table, "y"), 0.1)


def test_ridge_approaches_ols_smoothly_without_noise():
    weights = ridge_path(prepare(correlated(50, 6, noise=0), "y"), [1e-15, 1e-30, 1e-300, 0]).weights
    assert_allclose(weights, weights[[-1] * 4], atol=1e-13)


def test_gvif_agrees_with_car():
    data = prepare(from_r("mtcars")[0], "mpg", features=["cyl", "hp", "am"], categories="cyl")
    assert data.features == ("cyl=6", "cyl=8", "hp", "am")
    assert_allclose(generalised_vif(data), [5.486920, 4.238903, 1.668652], rtol=1e-6)
    assert ridge_path(data, 0).roughness[0] == pytest.approx(roughness(ridge_path(data, 0).weights[0, 2:]))


@pytest.mark.parametrize("alpha", [0, 0.1])
def test_the_formula_gives_the_spread_over_fresh_noise(alpha):
    rng = np.random.default_rng(1)
    x = correlated(400, 4, 0.95).to_numpy()[:, :-1]
    sets = [prepare(frame(x, 0.2 * x[:, 0] + rng.normal(size=400)), "y") for _ in range(500)]
    spread = np.std([ridge_path(data, alpha).weights[0] for data in sets], axis=0)
    assert_allclose(
        np.mean([uncertainty(data, alpha).formula_std[0] for data in sets], axis=0), spread, rtol=0.1
    )


def test_the_posterior_sd_is_the_error_when_the_weights_come_from_the_prior():
    rng = np.random.default_rng(2)
    x, alpha, errors, stated = prepare(correlated(400, 4, 0.95), "y").values[:, :-1], 0.1, [], []
    for _ in range(500):
        truth = rng.normal(size=4) / np.sqrt(400 * alpha)
        data = prepare(frame(x, x @ truth + rng.normal(size=400)), "y")
        errors.append(ridge_path(data, alpha).raw_weights[0] - truth)
        stated.append(uncertainty(data, alpha).posterior_std[0] * data.scale[-1])
    assert_allclose(np.mean(stated, axis=0), np.std(errors, axis=0), rtol=0.1)
