"""A feature that is the target again: in other units, as its logarithm, or as a part of its formula."""

import numpy as np

from softmode.analysis.checks import remedies
from softmode.analysis.checks.context import Context
from softmode.analysis.checks.evidence import axis_label, scatter
from softmode.analysis.checks.findings import CheckKind, Finding, Outcome
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import listing, number
from softmode.analysis.resampling.timeline import timeline

LEAK_CORRELATION = 0.99  # Spearman's; a measured cause seldom ranks the rows so nearly as the target does
# No rising or falling function of real data has less, so the rest need no ranking.
MIN_LINEAR_CORRELATION = 0.3
MIN_ROWS = 12  # on fewer, a good feature can rank them alike by chance
MAX_LEAKS = 3  # more features that follow the target so closely are a good instrument, such as a spectrum
MAX_RANKED = 8  # the features that correlate best
FORMULA_RESIDUAL = 1e-6  # in SDs of the target: less than any measurement's noise
IN_FORMULA = 1e-4  # a smaller standardised weight is rounding


def check(context: Context) -> Outcome | None:
    """A lone feature is a calibration, and is meant to follow its target."""
    data = context.data
    if len(data.terms) < 2 or data.n_rows < MIN_ROWS:
        return None
    findings = _copies(context) or _formula(context)
    return Outcome(CheckKind.LEAK, "No feature is a copy of the target.", tuple(findings))


def _copies(context: Context) -> list[Finding]:
    data = context.data
    linear = np.where(data.is_numeric, np.abs(spectrum(data).target_correlation), 0)
    linear[np.array(data.features) == timeline(data).column] = 0  # a steady rise follows the date
    likely = [j for j in np.argsort(-linear)[:MAX_RANKED].tolist() if linear[j] > MIN_LINEAR_CORRELATION]
    target_ranks = context.ranks(-1) if likely else np.zeros(0)
    correlations = {j: float(np.corrcoef(context.ranks(j), target_ranks)[0, 1]) for j in likely}
    leaks = [j for j in likely if abs(correlations[j]) > LEAK_CORRELATION]
    if len(leaks) > MAX_LEAKS or len(leaks) == data.n_features:
        return []
    findings = []
    for feature in leaks:
        name = data.features[feature]
        text = (
            f"{data.label(name)} may be a copy of the target: it ranks the rows alike "
            f"(Spearman's r = {number(correlations[feature], 4)})."
        )
        advice = f"leave out {data.label(name)} if it was computed from the target, or the target from it."
        evidence = scatter(
            data, axis_label(data, feature), data.raw(feature), axis_label(data, -1), data.raw(-1)
        )
        remedy = remedies.leave_out_feature(data, name, advice)
        findings.append(Finding(CheckKind.LEAK, text, evidence, (name,), answer=remedy))
    return findings


def _formula(context: Context) -> list[Finding]:
    data = context.data
    modes = spectrum(data)
    if modes.needs_ridge or modes.residual > FORMULA_RESIDUAL:
        return []
    weights = modes.weights()
    parts = np.unique(data.term_of[np.abs(weights) > IN_FORMULA])
    names = tuple(data.term_names[t] for t in parts)
    text = (
        f"The target is an exact formula of {listing(map(data.label, names))}, so it was probably computed."
    )
    fitted = data.fitted(weights) * data.scale[-1] + data.mean[-1]
    label = axis_label(data, -1)
    return [
        Finding(
            CheckKind.LEAK,
            text,
            scatter(data, f"{label}, by the formula", fitted, label, data.raw(-1)),
            names,
        )
    ]
