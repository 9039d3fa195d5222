"""The terminal's main table: the features that matter most, with what each analysis says of them."""

import numpy as np

from softmode.analysis.linear.ridge import ols_vif
from softmode.analysis.messages import number, plus_minus
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.importance import importance
from softmode.analysis.pipeline.analyses.weights import Estimator, error_bars_of, fit_of
from softmode.analysis.pipeline.declaration import Analysis, shown_features
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.terminal import MOST_ROWS, aligned


def _terminal(results: Results) -> list[str]:
    data = results.data
    order = results.order
    vif = ols_vif(data)[order]
    columns = {"feature": [data.label(name) for name in shown_features(results)]}
    ranking = vif
    if shares := results.get(importance):
        of_term = dict(zip(shares.terms, shares.shares, strict=True))
        ranking = np.array([of_term.get(name, np.nan) for name in data.term_names])[data.term_of[order]]
        columns["INEF"] = list(map(number, ranking))
    columns["OLS VIF"] = list(map(number, vif))
    if verdict := results.get(steps.verdict):
        title = "OLS weight ± SE, rows held back" if verdict.after_selection else "OLS weight ± SE"
        if not np.isnan(verdict.weights).all():
            columns[title] = list(map(plus_minus, verdict.weights[order], verdict.errors[order], strict=True))
        columns["verdict"] = [verdict.statuses[j] for j in order]
    if data.target is not None and results.alpha:
        fit = fit_of(results, Estimator.RIDGE)
        columns["ridge weight ± SD"] = list(
            map(plus_minus, fit.weights, error_bars_of(results, fit).half_width, strict=True)
        )

    largest = np.argsort(-ranking, kind="stable")[:MOST_ROWS]
    lines = [aligned(list(columns), [[cells[i] for cells in columns.values()] for i in largest])]
    if n_more := data.n_features - len(largest):
        lines.append(f"… and {n_more:,} more; --json or --out gives all.")
    if data.target is not None:
        lines.append("These weights are standardised.")
    return ["\n".join(lines)]


ANALYSIS = Analysis(terminal=_terminal)
