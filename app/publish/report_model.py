"""What the report says of the model: the coefficient table, the equation, and what else can be believed."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable, count, plus_minus
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.coefficients import beside, printed, shown_equation, shown_fit
from softmode.analysis.pipeline.analyses.new_rows import (
    model_sentence,
    predicting_equation,
    predictions_of,
    rows_sentences,
)
from softmode.analysis.pipeline.analyses.shortlists import band_errors, sentences
from softmode.analysis.pipeline.results import Results
from softmode.analysis.prediction.coefficients import Coefficients
from softmode.analysis.prediction.printed import VERDICT, Beside, PrintedTable, printed_table
from softmode.analysis.shortlists.wording import assumptions, fragile_statements, headline, statements
from softmode.analysis.verdict.groups import GroupVerdict
from softmode.analysis.verdict.rules import Status

MOST_ROWS = 500  # of any table; Export all has the whole
_MOST_PRINTED = 20  # features; about half a page
_N_LEADING = 10  # of more features, the printed table has this many, or more if more can be believed
_LONGEST_EQUATION = 360  # characters, about three printed lines
_MOST_MEMBERS = 5  # of a group, that are listed
_MOST_STATEMENTS = 12  # that are printed, of shortlists or of groups

_JOINT_EFFECT = (
    "The change in the target, in SDs, for one SD more of what a group's members share; OLS, ± SE. "
    "It does not say which member acts."
)
_MEANINGS = {
    Status.INTERPRETABLE: "a stable association, which need not be a cause",
    Status.NEGLIGIBLE: "too small to matter",
    Status.FRAGILE: "does not survive a check",
    Status.NOISY: "fails the verdict's test, which is stricter than p < 0.05 and allows for the number of weights",
    Status.CANCELLING: "a near twin pulls the other way",
    Status.ALPHA_DEPENDENT: "changes with the ridge α",
    Status.UNIDENTIFIED: "the data does not determine it",
}


@dataclass(frozen=True)
class Model:
    table: PrintedTable  # the one that is printed
    whole_table: PrintedTable | None  # for the appendix, if the printed one is only a part
    meanings: dict[Status, str]  # of the verdicts in the printed table
    equation: str
    prints_equation: bool  # if not, it is in the appendix
    predicting_equation: str | None  # if it is another
    on_predicting: list[str]


@dataclass(frozen=True)
class Statements:
    title: str
    introduction: str
    lines: list[str]


def model_of(results: Results) -> Model | None:
    try:
        whole = printed(results)
        equation = shown_equation(results).described(MOST_ROWS)
        predicting = predicting_equation(results).described(MOST_ROWS)
        on_predicting = [model_sentence(results)]
    except Unavailable:
        return None
    with suppress(Unavailable):
        on_predicting += rows_sentences(results, predictions_of(results))
    is_long = results.data.n_features > _MOST_PRINTED
    table = _leading_table(results) if is_long else whole
    used = {cell for column in table.columns if column.head == VERDICT for cell in column.cells}
    return Model(
        table=table,
        whole_table=whole if is_long else None,
        meanings={status: meaning for status, meaning in _MEANINGS.items() if status in used},
        equation=equation,
        prints_equation=not is_long and len(equation) <= _LONGEST_EQUATION,
        predicting_equation=predicting if predicting != equation else None,
        on_predicting=on_predicting,
    )


def _leading_table(results: Results) -> PrintedTable:
    """The weights that can be believed, and then the most important of the others."""
    data = results.data
    fit = shown_fit(results)
    others = beside(results, fit)
    is_marked = np.zeros(data.n_features, dtype=bool)
    if others.statuses is not None:
        is_marked = np.array([status == Status.INTERPRETABLE for status in others.statuses])
    ranked = np.lexsort((-_sizes(results, fit, others), ~is_marked))
    n_marked = int(is_marked.sum())
    n_shown = min(max(n_marked, _N_LEADING), _MOST_PRINTED)
    table = printed_table(data, fit, ranked[:n_shown].tolist(), others)

    rule = "the largest standardised weights" if others.shares is None else "the largest shares of R²"
    if n_marked >= n_shown:
        rule += " among the weights that can be believed"
    elif n_marked:
        rule += ", after the weights that can be believed"
    note = f"Shown are {n_shown} of {count(data.n_features, 'feature')}: {rule}. The appendix has the rest."
    return replace(table, notes=(note, *table.notes))


def _sizes(results: Results, fit: Coefficients, others: Beside) -> Array:
    """Shares of R² where there are any, since collinearity inflates the weights themselves."""
    data = results.data
    if others.shares is None:
        return np.abs(np.nan_to_num(fit.standardised))
    return np.array([others.shares.get(data.terms[term].name, 0.0) for term in data.term_of])


def marked_features(results: Results) -> set[str]:
    verdict = results.get(steps.verdict)
    return set(verdict.having(Status.INTERPRETABLE)) if verdict else set()


def shortlists_add_something(results: Results) -> bool:
    found = results.get(steps.shortlists)
    return found is not None and bool(headline(found, marked_features(results)))


def _shortlists(results: Results) -> Statements:
    """Those that hold a weight that can be believed would only repeat the table."""
    found = results[steps.shortlists]
    marked = marked_features(results)
    listed = zip(
        [*statements(found), *fragile_statements(found)], sentences(found, results[band_errors]), strict=True
    )
    lines = [line for statement, line in listed if marked.isdisjoint(statement.features)]
    introduction = " ".join([*assumptions(found), "The percentage is the probability that one acts."])
    return _statements("Shortlists, beyond those weights" if marked else "Shortlists", introduction, lines)


def further_claims(results: Results) -> list[Statements]:
    """What can be believed beyond single weights."""
    found = []
    if shortlists_add_something(results):
        found.append(_shortlists(results))
    if verdict := results.get(steps.verdict):
        label = results.data.label
        of_several = {
            term.name for term in results.data.terms if len(term.features) > 1
        }  # one level is in the table
        lines = [
            f"{label(each.term)}: {each.status}. {each.reason}"
            for each in verdict.terms
            if each.term in of_several
        ]
        if lines and not verdict.obstacle:
            found.append(_statements("Categories, each as a whole", "", lines))
        groups = [each for each in verdict.groups if each.status is Status.INTERPRETABLE]
        if groups:
            lines = [f"{_members(results, group)}: {plus_minus(group.effect, group.std)}" for group in groups]
            found.append(_statements("Groups that can be believed", _JOINT_EFFECT, lines))
    return found


def _members(results: Results, group: GroupVerdict) -> str:
    """Its name and, where that does not give them and they are few, its members."""
    labels = list(map(results.data.label, group.features))
    if len(labels) > _MOST_MEMBERS or all(label in group.name for label in labels):
        return group.name
    return f"{group.name} ({', '.join(labels)})"


def _statements(title: str, introduction: str, lines: list[str]) -> Statements:
    shown = lines[:_MOST_STATEMENTS]
    if n_more := len(lines) - len(shown):
        shown.append(f"The appendix has {n_more:,} more.")
    return Statements(title, introduction, shown)
