"""A curved effect. The straight line misses a part of it, and a correlated neighbour is credited with that."""

from functools import partial
from itertools import islice

import numpy as np

from softmode.analysis.arrays import EPS, Array, in_batches
from softmode.analysis.checks import remedies
from softmode.analysis.checks.codes import is_code
from softmode.analysis.checks.context import MATERIAL_GAIN, Context
from softmode.analysis.checks.evidence import percent
from softmode.analysis.checks.findings import Addition, CheckKind, Finding, Outcome, Refit, Remedy, Veto
from softmode.analysis.checks.profiles import Profile, profile
from softmode.analysis.checks.space import coordinates
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import count, listing
from softmode.analysis.resampling.plan import PlanKind
from softmode.analysis.work import parallel

KNOTS = [0.2, 0.4, 0.6, 0.8, 0.95]  # quantiles; the last catches the end of a long tail
BIN_EDGES = [0.05, *KNOTS]  # of the means that show the curve, with a narrow bin at either end
FEW_KNOTS = [1 / 3, 2 / 3]
ROWS_FOR_ALL_KNOTS = 30  # spare rows; with fewer, five hinges would follow the noise
CURVE_LEVEL = 0.01  # the chance that any straight feature is called curved (Bonferroni)
REFIT_LEVEL = 0.01  # for each feature: a needless refit costs little, and a missed curve a false mark
MAX_TESTED = 200  # features, the largest weights first; the cost grows with their square
MAX_FINDINGS = 3
MAX_CANDIDATES = 6  # for those findings
TURN_SHARE = 0.25  # of a curve's range that must run against its weight, for the sign to mislead
TURN_ERRORS = 2.58  # and by this many SEs, which one step in 100 reaches by chance
BATCH = 8  # features that are tested in one product; more would fill the memory
HELPFUL_SHARE = 0.5  # of the curve's gain that a remedy must bring


def check(context: Context) -> Outcome | None:
    features = _candidates(context)
    if not features or context.spare_rows < len(FEW_KNOTS):
        return None
    all_clear = "No feature's effect is clearly curved."
    gains = _suspects(context, features)
    if not gains:
        return Outcome(CheckKind.CURVATURE, all_clear)
    clear = _clear_curves(context, gains, CURVE_LEVEL / len(features))
    findings = [_finding(context, j, gains[j], is_slight=not clear) for j in clear or list(gains)[:1]]

    data = context.data
    additions = [Addition(partial(_hinges, context, j), context.restating(j)) for j in gains]
    names = [data.label(data.features[j]) for j in gains]
    whose = listing(names) if len(names) <= MAX_FINDINGS else count(len(names), "feature")
    refit = Refit(
        CheckKind.CURVATURE, f"with a curve allowed for {whose}", data, context.plan, tuple(additions)
    )
    vetoes = [Veto(j, "its effect both rises and falls", partial(_turns_back, context, j)) for j in gains]
    return Outcome(CheckKind.CURVATURE, all_clear, tuple(findings), (refit,), tuple(vetoes))


def _candidates(context: Context) -> list[int]:
    data = context.data
    sizes = np.abs(spectrum(data).weights())
    can_curve = data.is_numeric & (context.n_distinct[:-1] > 2)
    on_map = [name for name in coordinates(data) or () if len(name) > 1]  # left to the check of space
    can_curve &= ~np.isin(data.features, on_map)
    ranked = [
        j for j in np.argsort(-sizes, kind="stable").tolist() if can_curve[j] and not is_code(context, j)
    ]
    return ranked[:MAX_TESTED]


def _knots(context: Context, feature: int) -> Array:
    return context.quantiles(feature, KNOTS if context.spare_rows >= ROWS_FOR_ALL_KNOTS else FEW_KNOTS)


def _hinges(context: Context, feature: int) -> Array:
    """(n_rows, n_knots): with the feature itself, they make any line that bends at the knots."""
    hinges = context.columns[feature] - _knots(context, feature)[:, None]
    return np.maximum(hinges, 0, out=hinges).T


def _p_robust(context: Context, feature: int) -> float:
    fit = context.fit_added(_hinges(context, feature))
    return 1.0 if fit is None else fit.p_robust


def _suspects(context: Context, features: list[int]) -> dict[int, float]:
    """The gain of each that may be curved, the strongest first, and no more than a refit can afford."""

    def test(batch: list[int]) -> tuple[Array, Array]:
        return context.plain_tests(np.array([_hinges(context, j).T for j in batch]))

    gains, p_values = np.hstack(list(parallel(test, in_batches(features, BATCH))))
    ranked = np.argsort(-gains, kind="stable")
    suspects = {features[i]: float(gains[i]) for i in ranked if p_values[i] < REFIT_LEVEL}
    if context.plan.kind == PlanKind.CLUSTERS:  # there the plain test always fires
        suspects = {j: gain for j, gain in suspects.items() if _p_robust(context, j) < REFIT_LEVEL}
    affordable = context.spare_rows // (2 * len(_knots(context, features[0])))
    return dict(islice(suspects.items(), max(1, affordable)))


def _clear_curves(context: Context, gains: dict[int, float], level: float) -> list[int]:
    """The strongest that are beyond doubt. One that only echoes a correlated feature's curve is left out."""
    clear: list[int] = []
    explained = 0.0
    for feature in islice(gains, MAX_CANDIDATES):
        if gains[feature] < MATERIAL_GAIN or len(clear) == MAX_FINDINGS:
            break
        together = np.vstack([_hinges(context, j).T for j in (*clear, feature)])
        (gain,), _ = context.plain_tests(together[None])
        own_gain = (gain - explained) / max(1 - explained, EPS)
        is_own = (
            own_gain >= MATERIAL_GAIN and context.p_value(own_gain, len(_knots(context, feature))) < level
        )
        if is_own and _p_robust(context, feature) < level:
            clear.append(feature)
            explained = gain
    return clear


def _profile(context: Context, feature: int) -> Profile:
    edges = context.quantiles(feature, BIN_EDGES if context.spare_rows >= ROWS_FOR_ALL_KNOTS else FEW_KNOTS)
    return profile(context, feature, _hinges(context, feature), edges)


def _turns_back(context: Context, feature: int) -> bool:
    """Beside its square, a feature's weight is the slope at the mean, and claims no more."""
    is_alone = len(context.restating(feature)) == 1
    return is_alone and _profile(context, feature).turns_back(TURN_SHARE, TURN_ERRORS)


def _finding(context: Context, feature: int, gain: float, *, is_slight: bool) -> Finding:
    data = context.data
    name = data.features[feature]
    shape = _profile(context, feature)
    how = "both rises and falls" if shape.turns_back(TURN_SHARE, TURN_ERRORS) else "is curved"
    text = f"The effect of {data.label(name)} {how}: the curve holds {percent(gain)} of what the fit leaves unexplained."
    remedy = _best_remedy(context, feature, gain)
    return Finding(CheckKind.CURVATURE, text, shape.evidence(), (name,), answer=remedy, is_slight=is_slight)


def _best_remedy(context: Context, feature: int, curve_gain: float) -> Remedy:
    """Each is tried, and the one that leaves the least unexplained is offered, if it helps."""
    data = context.data
    name = data.features[feature]
    target = context.columns[-1]
    column = context.columns[feature]
    targets: dict[tuple[str, ...], Array] = {(): target}
    if remedies.can_take_logarithm(data, -1):
        targets[(str(data.target),)] = context.logarithm(-1)
    replacements: dict[tuple[str, ...], Array] = {(): column}
    if remedies.can_take_logarithm(data, feature) and len(context.restating(feature)) == 1:
        replacements[(name,)] = context.logarithm(feature)

    tried = [
        (_gain(context, feature, [replacement], values), remedies.take_logarithm(data, (*own, *of_target)))
        for own, replacement in replacements.items()
        for of_target, values in targets.items()
        if own or of_target
    ]
    if name not in data.choices.squares:
        tried.append((_gain(context, feature, [column, column**2], target), remedies.add_square(data, name)))
    gain, remedy = max(tried, key=lambda trial: trial[0], default=(0.0, Remedy()))
    return remedy if gain >= HELPFUL_SHARE * curve_gain else Remedy()


def _gain(context: Context, feature: int, replacements: list[Array], target: Array) -> float:
    """The share of the residual variance that goes, with these columns in the feature's place."""
    _, errors = context.fit_instead(feature, np.column_stack(replacements), target)
    return float(1 - np.square(errors * context.roots).sum() / (context.errors @ context.errors))
