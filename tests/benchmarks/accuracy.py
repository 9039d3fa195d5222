"""The tables of the validation page."""

import warnings

import numpy as np
import statsmodels.api as sm
from samples import digits, from_r, nist, public, superconductivity
from sklearn.linear_model import LinearRegression
from timing import row

from softmode.analysis import (
    belsley,
    bootstrap,
    inef,
    more_measures,
    prepare,
    read_table,
    ridge_path,
    spectrum,
)
from softmode.analysis.linear.ridge import vif_alpha
from softmode.analysis.messages import number

PARTS = ("paper", "other_data", "certified", "r_packages")


def paper():
    data = superconductivity()
    modes, path = spectrum(data), ridge_path(data, [0, 0.1])
    large = bootstrap(data, 0, sample_size=200 * 81, resample="rows")
    small = bootstrap(data, np.geomspace(1e-4, 1, 17), sample_size=810, resample="rows")
    row("λmax, λmin", number(modes.eigenvalues[0]), number(modes.eigenvalues[-1]))
    row("R², training and test, n = 200·d", f"{large.train_r2[0]:.3f}", f"{large.test_r2[0]:.3f}")
    row("best held-out alpha, n = 10·d", number(small.alphas[small.test_r2.argmax()], 1))
    row("largest VIF", data.features[path.vif[0].argmax()], number(path.vif[0].max()))
    row("wtd_mean_atomic_radius", number(path.vif[0, data.features.index("wtd_mean_atomic_radius")]))
    row("alpha for max VIF = 10", number(vif_alpha(data)))
    row("mean and gmean atomic mass", *map(number, path.weights[0, [1, 3]]))
    row("roughness at 0 and 0.1", *map(number, path.roughness))


def other_data():
    targets = {
        "winequality-red.csv": "quality",
        "winequality-white.csv": "quality",
        "thermography.csv": "aveOralM",
        "appliances_energy.csv.gz": "Appliances",
        "online_news_subset.csv.gz": "shares",
        "el_nino.dat.gz": None,
    }
    for name, target in targets.items():
        data = prepare(
            read_table(public(f"paper/{name}")),
            target,
            no_target=not target,
            exclude=["aveOralF"] * (target == "aveOralM"),
        )
        path = ridge_path(data, [0, 0.01, 1000])
        largest = path.vif.max(axis=1)
        size = f"{data.n_rows:,} × {data.n_features}"
        row(
            f"`{name}`",
            size,
            number(path.r2[0]),
            number(largest[0]),
            f"{0.04 * largest[1]:.2f}",
            f"{1e6 * largest[2]:.2f}",
            number(vif_alpha(data)),
        )


def certified():
    for name in ("Norris", "Pontius", "Longley", "Filip", *(f"Wampler{k}" for k in range(1, 6))):
        table, truth = nist(name)
        x, path = table.drop(columns="y").to_numpy(), ridge_path(prepare(table, "y"), 0)
        with warnings.catch_warnings(action="ignore"):
            model, fit = (
                LinearRegression().fit(x, table.y),
                sm.OLS(table.y.to_numpy(), sm.add_constant(x)).fit(),
            )
        estimates = ([path.intercept[0], *path.raw_weights[0]], fit.params, [model.intercept_, *model.coef_])
        row(name, *(f"{max(0, digits(np.array(each), truth)):.1f}" for each in estimates))


def r_packages():
    """The largest absolute difference over cement, swiss and mtcars; for VIF, the relative one."""
    worst = {}
    for name in ("cement", "swiss", "mtcars"):
        table, r = from_r(name)
        data = prepare(table, r["target"])
        path, shares = ridge_path(data, r["ridge"]["alphas"]), inef(data)
        measures, keys = more_measures(data, shares), ("first", "last", "pratt", "genizi", "car")
        differences = {
            "ridge weights | lmridge": path.weights - r["ridge"]["weights"],
            "VIF, relative | car, lmridge": np.vstack([path.vif / r["ridge"]["vif"], path.vif[0] / r["vif"]])
            - 1,
            "INEF | relaimpo": shares.shares - r["relaimpo"]["lmg"],
            "first, last, Pratt, Genizi, CAR | relaimpo": [
                getattr(measures, key) - r["relaimpo"][key] for key in keys
            ],
            "PMVD | sensitivity": measures.pmvd - r["sensitivity"]["pmvd"],
            "gain by coalition size | domir": shares.gain_by_size - r["domir"]["conditional_dominance"],
            "variance proportions | mctest": belsley(data).proportions - r["belsley_centred"]["proportions"],
        }
        worst = {key: max(worst.get(key, 0), np.abs(values).max()) for key, values in differences.items()}
    for key, value in worst.items():
        row(key, number(value, 1))
