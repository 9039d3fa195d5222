"""The result in plain words: how well the model predicts, what can be read, and what to do next."""

import math
from collections import Counter
from collections.abc import Sequence

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.ridge import ols_vif
from softmode.analysis.messages import count, listing, number
from softmode.analysis.resampling.nested import USEFUL_R2, Score
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.analysis.verdict.rules import Status
from softmode.analysis.verdict.statuses import Verdict

MAX_NAMES = 3
MAX_NAMES_LENGTH = 60  # characters; longer lists of groups are left to the Verdict panel
BETTER_R2 = 0.05  # the best alpha is mentioned beside the user's if it gains this much
_NEARLY_ALL = 0.99  # of R²
_SMALL_LOG_ERROR = 0.3  # beyond, the percentages up and down differ too much to give as one
_TROUBLES = {
    Status.FRAGILE: "fragile under a check",
    Status.CANCELLING: "cancelling a twin",
    Status.NOISY: "lost in noise",
    Status.ALPHA_DEPENDENT: "changing with alpha",
    Status.UNIDENTIFIED: "unidentified",
    Status.NEGLIGIBLE: "negligible",
}


def opening(data: Dataset, score: Score | None, best: Score | None) -> list[str]:
    """The size and the prediction. `score` is at the user's alpha, if there is one; None goes unsaid."""
    size = f"{count(data.n_rows, 'row')}, {count(data.n_features, 'feature')}"
    severe = int((ols_vif(data) > VIF_LIMIT).sum())
    if severe:
        size += f"; {severe:,} with VIF > {VIF_LIMIT:g}."
    else:
        size += f"; no VIF is above {VIF_LIMIT:g}."
    if data.target is None:
        return [size, "Choose a target to see the weights."]
    if score is None or best is None:
        return [size]
    prediction = _prediction(data, score, best)
    return [size, prediction] if best.predicts else [prediction, size]


def _prediction(data: Dataset, score: Score, best: Score) -> str:
    target = data.label(str(data.target))
    if not best.predicts and not score.predicts:
        if best.r2 < USEFUL_R2:
            return f"The model hardly predicts {target}: R² is {r2_text(best.r2)} on held-out rows."
        return f"There is too little data to tell if the model predicts {target}: R² {r2_text(best.r2)} may be luck."
    alpha = f"ridge α = {number(score.alpha)}" if score.alpha else "OLS"
    at_best = f"{r2_text(best.r2)} at the best alpha"
    if not score.predicts:
        return f"With {alpha} it hardly predicts {target}: R² is {r2_text(score.r2)} on held-out rows ({at_best})."
    error = typical_error(data, score)
    sentence = f"It predicts {target} with R² {r2_text(score.r2)} and an RMSE of {error} on held-out rows"
    if score.is_best:
        return f"{sentence}, at the best alpha."
    return (
        f"{sentence}, with {alpha} ({at_best})."
        if best.r2 > score.r2 + BETTER_R2
        else f"{sentence}, with {alpha}."
    )


def typical_error(data: Dataset, score: Score) -> str:
    """The RMSE with its unit. An error in a logarithm is a relative one."""
    target = data.recipe.target
    if target is None or not target.is_logged:
        return f"{number(score.rmse, 2)} {data.units.get(str(data.target), '')}".strip()
    if score.rmse > _SMALL_LOG_ERROR:
        return f"a factor of {number(math.exp(score.rmse), 2)}"
    return f"{number(100 * math.expm1(score.rmse), 2)}%"


def r2_text(value: float) -> str:
    """With more digits where two would round it to 1."""
    if 0 < value < 0.99:
        return f"{value:.2f}"
    return number(round(value, 2 if value < _NEARLY_ALL else 4), 4)


def what_can_be_read(data: Dataset, verdict: Verdict) -> list[str]:
    sentences = [verdict.obstacle] if verdict.obstacle else _weights(data, verdict)
    groups = [group.name for group in verdict.groups if group.status is Status.INTERPRETABLE]
    if groups:
        sentences.append(f"{count(len(groups), 'group')} can be read jointly{_if_short(groups)}.")
    # A category of two levels has been named with its one weight.
    several = {term.name for term in data.terms if len(term.features) > 1}
    categories = [
        data.label(each.term)
        for each in verdict.terms
        if each.status is Status.INTERPRETABLE and each.term in several
    ]
    if categories:
        matter = "matters" if len(categories) == 1 else "matter"
        sentences.append(
            f"{count(len(categories), 'category', 'categories')} {matter} as a whole{_if_short(categories)}."
        )
    if verdict.after_selection:
        sentences.append(
            f"This is judged on {count(verdict.n_rows, 'row')} that the selection never saw. The weights are "
            "those of the smaller model, where a feature also speaks for its dropped neighbours."
        )
    return sentences


def _if_short(names: Sequence[str]) -> str:
    text = f": {listing(names)}"
    return text if len(text) < MAX_NAMES_LENGTH else ""


def troubles(verdict: Verdict) -> str:
    """Such as "6 lost in noise and 2 negligible"."""
    tally = Counter(status for status in verdict.statuses if status is not Status.INTERPRETABLE)
    return listing(f"{n:,} {_TROUBLES[status]}" for status, n in tally.most_common())


def _weights(data: Dataset, verdict: Verdict) -> list[str]:
    weights = dict(zip(verdict.features, verdict.weights, strict=True))
    marked = [
        f"{data.label(name)} ({'+' if weights[name] > 0 else '−'})"
        for name in verdict.having(Status.INTERPRETABLE)
    ]
    unread = troubles(verdict)
    if not marked:
        return [f"No single weight can be read: {unread}."]
    sentences = [f"{count(len(marked), 'weight')} can be read, as association: {listing(marked, MAX_NAMES)}."]
    if unread:
        sentences.append(f"The rest: {unread}.")
    return sentences
