"""Results as strict JSON: an undefined number is null, and so is a block that is unavailable."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from softmode.analysis.linear.relations import near_relation
from softmode.analysis.linear.ridge import require_ols
from softmode.analysis.linear.uncertainty import rows_needed
from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.resampling.bootstrap import SCORES
from softmode.analysis.selection.subsets import Selection
from softmode.analysis.verdict.statuses import Verdict
from softmode.resources import __version__

FORMAT = 1
Block = dict[str, Any]


def plain(value: Any) -> Any:
    """Python's own types, with None for NaN and infinity."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f" and np.isfinite(value).all():
            return value.tolist()
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def dumps(document: Block) -> str:
    """One line for each block."""
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in plain(document).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _head(results: Results) -> Block:
    return {
        "format": FORMAT,
        "version": __version__,
        "target": results.data.target,
        "n_rows": results.data.n_rows,
        "notices": [{"kind": notice.kind, "text": notice.text} for notice in results.notices],
        "settings": asdict(results.settings),
    }


def _blocks(results: Results, blocks: dict[str, Callable[[Results], Any]]) -> Block:
    document, reasons = dict[str, Any](), {}
    for name, build in blocks.items():
        try:
            document[name] = build(results)
        except Unavailable as error:
            document[name], reasons[name] = None, error.reason
        except Pending:
            document[name], reasons[name] = None, "It was not asked for."
    return {**document, "unavailable": reasons}


def to_json(results: Results) -> Block:
    """The document that `softmode analyze --json` prints."""
    data, order = results.data, results.order
    head = {
        "features": [data.features[j] for j in order],
        "units": {name: unit for name, unit in data.units.items() if name in (*data.term_names, data.target)},
        "summary": results.summary,
        "alpha": results.alpha,
        "scikit_learn_alpha": results.alpha * data.n_rows,
        "eigenvalues": results.modes.eigenvalues,
        "target_correlation": results.modes.target_correlation[order] if data.target else None,
    }
    blocks: dict[str, Callable[[Results], Any]] = {
        "ols": _ols,
        "ridge": lambda r: _fit(r, r.at),
        "gvif": _gvif,
        "cross_validation": _cross_validation,
        "bootstrap": _bootstrap,
        "importance": _importance,
        "importance_groups": lambda r: vars(r["group_shares"]),
        "importance_intervals": _intervals,
        "importance_measures": lambda r: vars(r["measures"]),
        "uncertainty": _uncertainty,
        "soft_modes": _soft_modes,
        "path": _path,
        "verdict": lambda r: np.array(_statuses(r["verdict"]))[order],
        "group_verdict": lambda r: [asdict(group) for group in r["verdict"].groups],
    }
    return plain({**_head(results), **head, **_blocks(results, blocks)})


def selection_json(results: Results) -> Block:
    """The document that `softmode select --json` prints."""
    chosen: Selection = results["selection"]
    blocks: dict[str, Callable[[Results], Any]] = {
        "stability": lambda r: vars(r["stability"]),
        "comparison": lambda r: {
            "methods": {
                name: [_subset(each) for each in path] for name, path in r["comparison"].paths.items()
            },
            "failures": dict(r["comparison"].failures),
        },
    }
    judged = {
        "verdict": chosen.verdict and _statuses(chosen.verdict),
        "group_verdict": chosen.verdict and [asdict(group) for group in chosen.verdict.groups],
    }
    return plain({**_head(results), **_subset(chosen), **judged, **_blocks(results, blocks)})


def _subset(subset: Selection) -> Block:
    names = ("method", "size", "features", "r2", "held_out_r2", "max_vif", "roughness", "n_interpretable")
    return {name: getattr(subset, name) for name in names}


def _statuses(verdict: Verdict) -> list[Block]:
    rows = zip(
        verdict.features, verdict.statuses, verdict.reasons, verdict.weights, verdict.errors, strict=True
    )
    return [dict(zip(("feature", "status", "reason", "weight", "std"), row, strict=True)) for row in rows]


def _fit(results: Results, at: int) -> Block:
    path, order, roughness = results.path, results.order, results.get("roughness")
    fitted = results.data.target is not None
    return {
        "r2": path.r2[at],
        "weights": path.weights[at, order] if fitted else None,
        "raw_weights": path.raw_weights[at, order] if fitted else None,
        "intercept": path.intercept[at],
        "vif": path.vif[at, order],
        "roughness": roughness and roughness[0][at],
    }


def _ols(results: Results) -> Block:
    require_ols(results.data)
    return _fit(results, 0)


def _gvif(results: Results) -> Block:
    require_ols(results.data)
    terms = results.data.terms
    return {"terms": [t.name for t in terms], "gvif": results["gvif"], "df": [len(t.features) for t in terms]}


def _cross_validation(results: Results) -> Block:
    validation, plateau = results["validation"], results["plateau"]
    return {
        "r2": validation.r2[results.at],
        "rmse": validation.rmse[results.at],
        "best_alpha": plateau.best_alpha,
        "best_r2": plateau.best_r2,
        "plateau": [plateau.low, plateau.high],
    }


def _bootstrap(results: Results) -> Block:
    bootstrap, order, at = results["bootstrap"], results.order, results.at
    has_ols = results.data.n_features < results.data.n_rows
    return {
        "ols_mean": bootstrap.mean[0, order] if has_ols else None,
        "ols_std": bootstrap.std[0, order] if has_ols else None,
        "ols_kind": bootstrap.ols_kind if has_ols else None,
        "ridge_mean": bootstrap.mean[at, order],
        "ridge_std": bootstrap.std[at, order],
        **{name: getattr(bootstrap, name)[at] for name in SCORES},
        "n_resamples": bootstrap.n_resamples,
        "sample_size": bootstrap.sample_size,
        "resampled": results["plan"].kind,
    }


def _importance(results: Results) -> Block:
    shares = results["importance"]
    order = results.terms_in_order(shares.terms)
    return {
        "terms": [shares.terms[t] for t in order],
        "inef": shares.shares[order],
        "inef_error": shares.errors[order],
        "nef": shares.nef[order],
        "usefulness": shares.usefulness[order],
        "exact": shares.is_exact,
        "r2": shares.r2,
        "controls_r2": shares.baseline,
        "alpha": shares.game.alpha,
        "gain_by_size": shares.gain_by_size[order] if len(order) <= 100 else None,
    }


def _intervals(results: Results) -> Block:
    intervals = results["inef_intervals"]
    n = len(intervals.terms)
    block = {name: values for name, values in vars(intervals).items() if name != "draws"}
    return {**block, "differs": [intervals.differs(term) for term in range(n)] if n <= 100 else None}


def _uncertainty(results: Results) -> Block:
    formulas, bootstrap, order, at = results["uncertainty"], results["bootstrap"], results.order, results.at
    return {
        "formula_std": formulas.formula_std[at, order],
        "posterior_std": formulas.posterior_std[at, order],
        "noise_variance": formulas.noise_variance,
        "ols_variance": bootstrap.ols_variance[order],
        "ols_noise_part": bootstrap.ols_noise_part[order],
        "ols_remainder": (bootstrap.ols_variance - bootstrap.ols_noise_part)[order],
        "rows_needed": rows_needed(results.path.weights[at], bootstrap.std[at], bootstrap.sample_size)[order],
    }


def _soft_modes(results: Results) -> Block:
    """Proportions and relations are for the 20 softest modes; the CSV table has all."""
    modes, belsley = results.modes, results["belsley"]
    softest = np.arange(modes.rank)[-20:]
    return {
        "condition_indices": belsley.condition_indices,
        "modes": softest + 1,
        "variance_proportions": belsley.proportions[softest][:, results.order],
        "relations": [near_relation(modes, k) for k in softest],
    }


def _path(results: Results) -> Block:
    path = results.path
    block = {"alphas": path.alphas, "max_vif": path.vif.max(axis=1)}
    if results.data.target is None:
        return block
    roughness = results.get("roughness")
    return {
        **block,
        "r2": path.r2,
        "roughness": roughness and roughness[0],
        "cv_r2": results["validation"].r2,
        **{name: getattr(results["bootstrap"], name) for name in SCORES},
        "cosine": path.cosines(results.at),
        "weights": path.weights[:, results.order],
    }
