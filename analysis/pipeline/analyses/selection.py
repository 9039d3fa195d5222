"""Feature selection. It runs only when asked for, so it has a JSON document and a text of its own."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.fields import Changes
from softmode.analysis.messages import Notice, Notices, Unavailable, count, number, plus_minus
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.verdict import group_records, records
from softmode.analysis.pipeline.declaration import Analysis, Block, Blocks, Part, numbers
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step
from softmode.analysis.pipeline.terminal import aligned, paragraph
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.selection import sizing
from softmode.analysis.selection.applied import applying
from softmode.analysis.selection.comparison import Comparison, compare_on
from softmode.analysis.selection.split import LARGEST_OPEN_SIZE, Split, split_rows
from softmode.analysis.selection.stability import Stability, stability_on
from softmode.analysis.selection.subsets import Selection, choose
from softmode.analysis.settings import Method, Resample, Settings
from softmode.analysis.verdict.rules import Status

type Names = tuple[str, ...]

START_AGAIN: Changes = {Settings.n_features: None, Settings.force_in: (), Settings.method: Method.SEARCH}


@step("Splitting the rows")
def split(
    data: Dataset, plan: Plan, holdout: float, resample: Resample, seed: int, judged_rows: str | None
) -> Split:
    if judged_rows is not None:
        raise Unavailable("A selected subset is in use. Go back to all features to select again.")
    return split_rows(data, holdout, resample, seed)


@step("Selection")
def selection(
    split: Split,
    n_features: int | None,
    method: Method,
    max_vif: float | None,
    force_in: Names,
    force_out: Names,
) -> Selection:
    return choose(split, split.problem(n_features, max_vif, force_in, force_out), method)


@step("R² against size")
def size_curve(
    split: Split, selection: Selection, method: Method, force_in: Names, force_out: Names
) -> sizing.SizeCurve:
    if selection.curve:
        return selection.curve
    problem = split.problem(None, selection.cap, force_in, force_out)
    return sizing.size_curve(split, replace(problem, size=max(problem.size, selection.size)), method)


@step(by_value=True)
def largest_subset(n_features: int | None) -> int:
    return max(LARGEST_OPEN_SIZE, n_features or 0)


@step("Comparing methods")
def comparison(
    split: Split, largest_subset: int, max_vif: float | None, force_in: Names, force_out: Names
) -> Comparison:
    return compare_on(split, split.problem(largest_subset, max_vif, force_in, force_out))


@step("Selection on resamples")
def stability(
    split: Split,
    n_features: int | None,
    method: Method,
    max_vif: float | None,
    force_in: Names,
    force_out: Names,
) -> Stability:
    return stability_on(split, split.problem(n_features, max_vif, force_in, force_out), method)


@step()
def selection_notices(way_back: Changes) -> Notices:
    if not way_back:
        return Notices()
    text = "These features were selected. The verdict uses only rows held back from that; other panels flatter them."
    return Notices([Notice(NoticeKind.SELECTED, text, "Back to all features", way_back)])


def applying_selection(results: Results) -> Changes:
    """The changes to the settings that make the selected subset the model."""
    return applying(results.data, results[selection])


def swapping(chosen: Selection, member: str, stand_in: str) -> Changes:
    """The changes that keep the subset as it is, but for this one swap."""
    members = tuple(stand_in if name == member else name for name in chosen.features)
    return {Settings.force_in: members, Settings.n_features: chosen.size}


class MemberVerdict(NamedTuple):
    status: str
    reason: str


def member_verdicts(data: Dataset, chosen: Selection) -> dict[str, MemberVerdict]:
    """For each selected term: that of its weight, or of a category as a whole."""
    verdict = chosen.verdict
    if verdict is None:
        return dict.fromkeys(chosen.features, MemberVerdict("", ""))
    members = map(MemberVerdict, verdict.statuses, verdict.reasons, strict=True)
    judged = dict(zip(verdict.features, members, strict=True))
    of_terms = {each.term: MemberVerdict(each.status, each.reason) for each in verdict.terms}
    return {
        term.name: of_terms.get(term.name) or judged[data.features[term.features[0]]]
        for term in data.terms
        if term.name in chosen.features
    }


@numbers
def small_model_table(results: Results) -> pd.DataFrame:
    chosen = results[selection]
    verdicts = member_verdicts(results.data, chosen)
    rows = [
        (*verdicts[name], ", ".join(each.term for each in chosen.stand_ins[name])) for name in chosen.features
    ]
    return pd.DataFrame(rows, pd.Index(chosen.features, name="term"), ["status", "reason", "stand_ins"])


@numbers
def selection_sizes_table(results: Results) -> pd.DataFrame:
    return results[size_curve].to_frame()


@numbers
def selection_table(results: Results) -> pd.DataFrame:
    return results[comparison].to_frame()


@numbers
def selection_stability_table(results: Results) -> pd.DataFrame:
    return results[stability].to_frame()


def _subset(subset: Selection) -> Block:
    return {
        "method": subset.method,
        "size": subset.size,
        "features": subset.features,
        "r2": subset.r2,
        "held_out_r2": subset.held_out_r2,
        "max_vif": subset.max_vif,
        "roughness": subset.roughness,
        "n_interpretable": subset.n_interpretable,
    }


def chosen_block(results: Results) -> Block:
    """The top level of the JSON of `softmode select`."""
    chosen = results[selection]
    verdict = chosen.verdict
    return {
        **_subset(chosen),
        "verdict": records(verdict.to_frame()) if verdict else None,
        "group_verdict": group_records(verdict) if verdict else None,
        "term_verdict": records(verdict.terms_frame()) if verdict else None,
        "stand_ins": {name: list(map(asdict, others)) for name, others in chosen.stand_ins.items()},
        "vif_cap": chosen.cap,
        "r2_by_size": records(chosen.curve.to_frame()) if chosen.curve else None,
    }


def _comparison_block(results: Results) -> Block:
    compared = results[comparison]
    return {
        "methods": {method: list(map(_subset, path)) for method, path in compared.paths.items()},
        "failures": dict(compared.failures),
    }


def _not_asked_for(results: Results) -> Block:
    raise Unavailable("It was not asked for.")


def comparison_blocks(asked_for: bool) -> Blocks:
    blocks: Blocks = {"stability": lambda results: vars(results[stability]), "comparison": _comparison_block}
    return blocks if asked_for else dict.fromkeys(blocks, _not_asked_for)


def chosen_text(results: Results) -> list[str]:
    chosen = results[selection]
    label = results.data.label
    sections = [paragraph(chosen.summary)]
    if verdict := chosen.verdict:
        weights = map(plus_minus, verdict.weights, verdict.errors, strict=True)
        rows = list(zip(map(label, verdict.features), weights, verdict.statuses, strict=True))
        sections.append(aligned(["feature", "standardised OLS weight ± SE", "verdict"], rows))
        fragile = [
            paragraph(f"{label(name)}: {reason}")
            for name, status, reason in zip(verdict.features, verdict.statuses, verdict.reasons, strict=True)
            if status is Status.FRAGILE
        ]
        if fragile:
            sections.append("\n".join(fragile))
    stand_ins = [
        (label(name), ", ".join(label(each.term) for each in others))
        for name, others in chosen.stand_ins.items()
    ]
    if verdict is None or any(others for _, others in stand_ins):
        sections.append(aligned(["feature", "nearly as good in its place"], stand_ins))
    return sections


def comparison_text(results: Results) -> list[str]:
    compared = results[comparison]
    rows = []
    for method, path in compared.paths.items():
        small_enough = [subset for subset in path if subset.size <= results[selection].size]
        subset = small_enough[-1] if small_enough else path[0]
        n_interpretable = np.nan if subset.n_interpretable is None else subset.n_interpretable
        values = (subset.size, subset.r2, subset.held_out_r2, subset.max_vif, n_interpretable)
        rows.append([method, *map(number, values)])
    table = aligned(["method", "features", "R²", "held-out R²", "max VIF", "interpretable"], rows)
    return [table, *(f"{method} could not run: {reason}" for method, reason in compared.failures.items())]


def _methods(results: Results) -> list[str]:
    settings = results.settings
    if settings.judged_rows is None:
        return []
    whole = results.get(steps.unselected)
    source = count(len(whole.terms), "candidate") if whole else "a larger set"
    how = f" by {Settings.method.options[settings.selected_by]}" if settings.selected_by else ""
    sentences = [f"These features were selected from {source}{how}."]
    if verdict := results.get(steps.verdict):
        sentences.append(
            f"The selection did not see {count(verdict.n_rows, 'row')}, and the tests use only those; "
            "all other numbers use all rows, and so flatter the subset. A weight was not called interpretable "
            "if it was lost, on all rows, when dropped features were put back."
        )
    else:
        sentences.append("No rows were held back from the selection, so all numbers flatter the subset.")
    return sentences


ANALYSIS = Analysis(methods=_methods, part=Part.DATA)
