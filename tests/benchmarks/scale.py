"""Time and memory through the API and the command line. Each memory figure has a process of its own."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from samples import correlated, superconductivity
from timing import duration, row, timed

from softmode.analysis import (
    Settings,
    analyze,
    compare_methods,
    inef,
    prepare,
    read_table,
    select,
    selection_stability,
    share_intervals,
    to_json,
)
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses import importance
from softmode.analysis.pipeline.answer import attention_cards, belief_card, prediction_card
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.work import watched

PARTS = (
    "shapley",
    "selection",
    "reading",
    "cards",
    "wide",
    "options",
    "export",
    "tall",
    "command_line",
    "large",
)
WIDE_SHAPES = ((100, 1500), (300, 1500), (100, 5000))
COMMAND_SHAPES = ((13, 4), (21_263, 81), (60, 401), (1_000_000, 100))
ANALYZE = (sys.executable, "-m", "softmode.app.main", "analyze")


def big_table(n, d):
    """Filled in place, so that making it takes no more memory than it has."""
    rng, values = np.random.default_rng(0), np.empty((d + 1, n))
    rng.standard_normal(out=values)
    for j in range(1, d):
        values[j] = 0.9 * values[j - 1] + 0.44 * values[j]
    values[-1] += rng.normal(size=d) @ values[:-1] / np.sqrt(d)
    return pd.DataFrame(values.T, columns=[*(f"x{j}" for j in range(d)), "y"], copy=False)


def spectra(n, d):
    """Mixtures of 30 broad peaks, with a baseline and a little noise. The target follows three of them."""
    rng = np.random.default_rng(0)
    centres = rng.random((30, 1))
    widths = rng.uniform(0.01, 0.06, (30, 1))
    peaks = np.exp(-0.5 * ((np.linspace(0, 1, d) - centres) / widths) ** 2)
    amounts = rng.lognormal(0, 0.3, (n, 30))
    channels = amounts @ peaks + rng.normal(0, 0.1, (n, 1)) + rng.normal(0, 0.003, (n, d))
    target = amounts[:, :3] @ [1, -1, 0.5] + rng.normal(0, 0.05, n)
    return pd.DataFrame(channels, columns=[str(1000 + j) for j in range(d)]).assign(y=target)


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int

    def __str__(self):
        return f"{duration(self.seconds)}, {self.peak_bytes / 1e6:.0f} MB"


def _measure(work, make_table, n, d):
    table = make_table(n, d)
    seconds, _ = timed(lambda: work(table), 1)
    status = Path("/proc/self/status").read_text()
    peak_kib = status.partition("VmHWM:")[2].split()[0]
    return Cost(seconds, int(peak_kib) * 1024)


def alone(work, make_table, n, d):
    """In a new process, so that the libraries which the work loads count too."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, work, make_table, n, d).result()


def whole_analysis(table):
    analyze(table, target="y")


def exact_inef(table):
    inef(prepare(table, "y"), method="exact")


def on_demand(table, **settings):
    return Engine().on_demand(as_table(table), Settings().changed(**settings))


def shapley():
    for d in (26, 30):
        row(f"exact INEF, d = {d}", alone(exact_inef, big_table, 1000, d))
    data = prepare(correlated(1000, 12), "y")
    row(
        "500 resamples of exact INEF, 1,000 × 12",
        duration(timed(lambda: share_intervals(data, inef(data)))[0]),
    )
    table, pictures, start = correlated(2000, 400, 0.9, noise=5), [], time.perf_counter()
    with watched(lambda fraction, partial: partial and pictures.append(time.perf_counter() - start)):
        seconds = timed(lambda: inef(prepare(table, "y")), 1)[0]
    row("sampled INEF to 0.001, d = 400", f"{duration(seconds)}; first picture at {duration(pictures[0])}")


def selection():
    data = superconductivity()
    seconds, result = timed(lambda: select(data, 10, holdout=0), 1)
    row(
        "select 10 of superconductivity",
        f"{duration(seconds)}; R² {result.r2:.3f} at max VIF {result.max_vif:.1f}",
    )
    row("compare all selection methods on it", duration(timed(lambda: compare_methods(data), 1)[0]))


def reading():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "big.csv"
        big_table(440_000, 49).to_csv(path, index=False, float_format="%.6g")
        ours, theirs = timed(lambda: read_table(path))[0], timed(lambda: pd.read_csv(path))[0]
        row(
            f"read a CSV of {path.stat().st_size / 1e6:.0f} MB",
            f"{duration(ours)}; bare pandas {duration(theirs)}",
        )


def answer_cards(results):
    return prediction_card(results), belief_card(results), attention_cards(results)


def cards():
    table = as_table(superconductivity().to_frame())
    of_verdict, _ = timed(lambda: on_demand(table, target="critical_temp")[steps.advice])
    of_cards, _ = timed(lambda: answer_cards(on_demand(table, target="critical_temp")))
    row(
        "the answer cards on superconductivity, once read",
        f"{duration(of_cards)}; all but the shortlists in {duration(of_verdict)}",
    )


def wide():
    for n, d in WIDE_SHAPES:
        for kind, make_table in (("spectra", spectra), ("Toeplitz", big_table)):
            row(f"whole analysis, {n} × {d:,}, {kind}", alone(whole_analysis, make_table, n, d))


def options():
    table = big_table(2000, 500)
    results = on_demand(table, target="y", groups="bands", intervals=True)
    results[importance.importance]
    for option, step in (
        ("--groups bands", importance.group_shares),
        ("--intervals", importance.inef_intervals),
    ):
        seconds, _ = timed(lambda step=step: results[step], 1)
        row(f"what `{option}` adds, 2,000 × 500", duration(seconds))
    data = prepare(spectra(300, 1500), "y")
    seconds, _ = timed(lambda: selection_stability(data, method="vif"), 1)
    row("stability of `--method vif`, 300 × 1,500", duration(seconds))


def export():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "spectra.csv"
        out = Path(folder) / "out"
        spectra(100, 1500).to_csv(path, index=False)
        seconds = _time_of_command(path, "--out", out)
        n_bytes = sum(file.stat().st_size for file in out.iterdir())
        row("`--out`, 100 × 1,500", f"{n_bytes / 1e6:.1f} MB in {duration(seconds)}")


def tall():
    n, d = 1_000_000, 100
    tenth = alone(whole_analysis, big_table, n // 10, d)
    whole = alone(whole_analysis, big_table, n, d)
    row(
        f"whole analysis, {n:,} × {d}",
        f"{duration(whole.seconds)}, {whole.seconds / tenth.seconds:.1f}× that of {n // 10:,} rows; "
        f"peak memory {whole.peak_bytes / (8 * n * (d + 1)):.1f}× the data",
    )


def _time_of_command(path, *arguments, repeats=1):
    command = [*ANALYZE, path, "--target", "y", *arguments]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True), repeats)[0]


def command_line():
    with tempfile.TemporaryDirectory() as folder:
        for n, d in COMMAND_SHAPES:
            path = Path(folder) / "table.npz"
            np.savez(path, **big_table(n, d))
            seconds = _time_of_command(path, repeats=1 if d * n > 1e7 else 3)
            row(f"`softmode analyze`, {n:,} × {d:,}", duration(seconds))


def large(n=5000, d=2000):
    """Each time includes those before it."""
    results = on_demand(big_table(n, d), target="y")
    stages = {
        "correlation, modes and VIF": lambda: results.path,
        "the answer cards": lambda: (answer_cards(results), results.summary),
        "whole analysis": lambda: to_json(results),
    }
    start = time.perf_counter()
    for name, work in stages.items():
        work()
        row(f"{name}, {n:,} × {d:,}", duration(time.perf_counter() - start))
