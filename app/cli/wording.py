"""What the commands print for a person to read."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from softmode.analysis.linear.ridge import ols_vif, vif_alpha
from softmode.analysis.messages import count, number, plus_minus
from softmode.analysis.pipeline.results import Results
from softmode.analysis.selection.subsets import Selection

_MOST_ROWS = 12


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(len(row[j]) for row in [head, *rows]) for j in range(len(head))]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in [head, *rows])


def _joined(results: Results, parts: list[str]) -> str:
    notices = "\n".join(f"Note: {notice.text}" for notice in results.notices)
    return "\n\n".join(filter(None, [*parts, notices])) + "\n"


def analysis(results: Results) -> str:
    data, path, at = results.data, results.path, results.at
    verdict, importance, bootstrap = map(results.get, ("verdict", "importance", "bootstrap"))
    alpha = f"alpha {number(results.alpha)} (scikit-learn's: {number(results.alpha * data.n_rows)})"
    facts = (
        f"{alpha}; λmax {number(results.modes.eigenvalues[0])}, λmin {number(results.modes.eigenvalues[-1])}"
    )
    parts = [
        textwrap.fill(results.summary, 100),
        facts + f"; R² of OLS {number(results.modes.r2, 4)}" * bool(data.target and not data.is_saturated),
    ]
    vif = ols_vif(data)
    if importance and bootstrap:
        shares = dict(zip(importance.terms, importance.shares, strict=True))
        inef = np.array([shares.get(name, np.nan) for name in data.term_names])[data.term_of]
        head = ["feature", "INEF", "weight at alpha", "OLS VIF", "verdict"]
        rows = [
            [
                data.features[j],
                number(inef[j]),
                plus_minus(path.weights[at, j], bootstrap.std[at, j]),
                number(vif[j]),
                verdict.statuses[j] if verdict else "",
            ]
            for j in np.argsort(-inef, kind="stable")[:_MOST_ROWS]
        ]
    else:
        head, rows = (
            ["feature", "OLS VIF"],
            [[data.features[j], number(vif[j])] for j in np.argsort(-vif)[:_MOST_ROWS]],
        )
    rest = data.n_features - len(rows)
    parts.append(_table(head, rows) + f"\n… and {rest:,} more; --json or --out gives all." * bool(rest))
    if groups := results.get("group_shares"):
        rows = [[groups.groups[g], number(groups.shares[g])] for g in np.argsort(-groups.shares)[:_MOST_ROWS]]
        parts.append(_table(["group", "INEF"], rows))
    for extra in filter(None, map(results.get, ("inef_intervals", "measures"))):
        frame = extra.to_frame().iloc[np.argsort(-importance.shares)[:_MOST_ROWS]]
        parts.append(
            _table(["term", *frame.columns], [[name, *map(number, row)] for name, row in frame.iterrows()])
        )
    return _joined(results, parts)


def selection(results: Results) -> str:
    chosen: Selection = results["selection"]
    parts = [textwrap.fill(f"{chosen.method} picked {count(chosen.size, 'feature')}. {chosen.summary}", 100)]
    if verdict := chosen.verdict:
        rows = [
            list(row)
            for row in zip(
                verdict.features,
                map(plus_minus, verdict.weights, verdict.errors),
                verdict.statuses,
                strict=True,
            )
        ]
        parts.append(_table(["feature", "weight", "verdict"], rows))
    else:
        parts.append("\n".join(chosen.features))
    if comparison := results.get("comparison"):
        rows = []
        for method, path in comparison.paths.items():
            subset = [each for each in path if each.size <= results.settings.n_features] or path[:1]
            values = (
                subset[-1].size,
                subset[-1].r2,
                subset[-1].held_out_r2,
                subset[-1].max_vif,
                subset[-1].n_interpretable,
            )
            rows.append([method, *(number(np.nan if value is None else value) for value in values)])
        parts.append(_table(["method", "features", "R²", "held-out R²", "max VIF", "interpretable"], rows))
        parts += [f"{method} could not run: {reason}" for method, reason in comparison.failures.items()]
    return _joined(results, parts)


def comparison_row(results: Results) -> dict[str, Any]:
    data, path = results.data, results.path
    return {
        "name": data.name,
        "target": data.target,
        "n_rows": data.n_rows,
        "n_features": data.n_features,
        "lambda_max": results.modes.eigenvalues[0],
        "lambda_min": results.modes.eigenvalues[-1],
        "ols_max_vif": ols_vif(data).max(),
        "alpha_for_vif_10": vif_alpha(data),
        "alphas": path.alphas,
        "max_vif": path.vif.max(axis=1),
        "notices": [{"kind": notice.kind, "text": notice.text} for notice in results.notices],
    }


def comparison(rows: Sequence[dict[str, Any]]) -> str:
    keys = ("lambda_max", "lambda_min", "ols_max_vif", "alpha_for_vif_10")
    cells = [
        [
            row["name"],
            row["target"] or "–",
            f"{row['n_rows']:,}",
            f"{row['n_features']:,}",
            *(number(row[key]) for key in keys),
        ]
        for row in rows
    ]
    notes = [f"Note on {row['name']}: {notice['text']}" for row in rows for notice in row["notices"]]
    table = _table(
        ["data", "target", "rows", "features", "λmax", "λmin", "OLS max VIF", "alpha for VIF 10"], cells
    )
    return "\n".join([table, *[""] * bool(notes), *notes]) + "\n"
