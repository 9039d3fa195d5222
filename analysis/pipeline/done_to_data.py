"""What was done to the data, in a few words for each thing."""

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.messages import count, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.plan import Plan, PlanKind

_MOST_NAMES = 2


def is_target_guessed(data: Dataset) -> bool:
    return any(notice.kind == NoticeKind.GUESSED_TARGET for notice in data.notices)


def target_phrase(data: Dataset) -> str:
    if data.target is None:
        return "No target"
    target = data.label(data.target)
    if data.target in data.recipe.cleaning.logged:
        target = f"ln {target}"
    return f"Target: {target}"


def phrases(results: Results) -> list[str]:
    """All but the target's. The plan's is left out while it is pending."""
    data = results.data
    features = features_phrase(data)
    if results.settings.judged_rows is not None:
        features += ", selected"
    found = [features, _rows(data), *_transforms(data)]
    if data.choices.row_weight:
        found.append(f"rows weighted by {data.label(data.choices.row_weight)}")
    plan = results.get(steps.plan)
    if plan and plan.kind is not PlanKind.ROWS:
        found.append(_dependence(data, plan))
    return found


def features_phrase(data: Dataset) -> str:
    """A category is one, however many weights it has."""
    features = count(len(data.terms), "feature")
    if data.n_features > len(data.terms):
        features += f" ({count(data.n_features, 'weight')})"
    return features


def _rows(data: Dataset) -> str:
    n_left_out = data.table.n_rows - data.n_rows
    if not n_left_out:
        return count(data.n_rows, "row")
    causes = list(data.choices.filters)
    if data.choices.drop_rows:
        causes.append(f"{len(set(data.choices.drop_rows)):,} left out by hand")
    if any(notice.kind == NoticeKind.MISSING_ROWS for notice in data.notices):
        causes.append("complete rows only")
    text = f"{data.n_rows:,} of {count(data.table.n_rows, 'row')}"
    return f"{text} ({', '.join(causes)})" if causes else text


def _transforms(data: Dataset) -> list[str]:
    cleaning = data.recipe.cleaning
    found = []
    if logged := [data.label(name) for name in cleaning.logged if name != data.target]:
        found.append(f"ln of {listing(logged, _MOST_NAMES)}")
    if any(treatment.snv for treatment in cleaning.treatments):
        found.append("SNV")
    if order := max((treatment.derivative for treatment in cleaning.treatments), default=0):
        found.append("first derivative" if order == 1 else "second derivative")
    if added := [term.label for term in data.terms if term.kind is TermKind.PRODUCT]:
        found.append(f"with {listing(added, _MOST_NAMES)}")
    return found


def _dependence(data: Dataset, plan: Plan) -> str:
    column = plan.found.column if plan.found else data.choices.cluster
    if column and plan.has_clusters:
        return f"{plan.description}, by {data.label(column)}"
    return f"resampled in {plan.description}"
