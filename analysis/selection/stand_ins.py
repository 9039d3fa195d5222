"""What could take the place of each member of a subset."""

from dataclasses import dataclass, replace

import numpy as np

from softmode.analysis.selection.problem import Problem, Subset
from softmode.analysis.selection.search import grown_r2

RECOVERED = 0.7  # of what the member adds to R²; a twin at r = 0.85 recovers about this much
# The least abs(r) with the member. Without this, anything could replace a member that adds little.
ALIKE = 0.5
MOST = 4


@dataclass(frozen=True)
class StandIn:
    term: str
    r2: float  # with it in the member's place, on the rows that selected


def find_stand_ins(
    problem: Problem, subset: Subset, names: tuple[str, ...]
) -> dict[str, tuple[StandIn, ...]]:
    """For each member, the best first. The cap on VIF does not bind them."""
    uncapped = replace(problem, max_vif=np.inf).balanced
    full_r2 = problem.fit(subset).r2
    found: dict[str, tuple[StandIn, ...]] = {}
    for member in sorted(subset):
        rest = tuple(term for term in subset if term != member)
        found[names[member]] = ()
        if not problem.free or member in problem.with_parents(rest):
            continue
        rest_r2 = problem.fit(rest).r2 if rest else 0.0
        r2 = grown_r2(uncapped, [rest])[0]
        likeness = np.abs(uncapped.joint[uncapped.columns([member])]).max(axis=0)
        good = np.flatnonzero(r2 - rest_r2 >= RECOVERED * (full_r2 - rest_r2))
        stand_ins = []
        for place in good[np.argsort(-r2[good], kind="stable")]:
            term = problem.free[place]
            is_alike = likeness[uncapped.columns([term])].max() >= ALIKE
            if is_alike and term not in subset and set(problem.parents[term]) <= set(rest):
                stand_ins.append(StandIn(names[term], float(r2[place])))
            if len(stand_ins) == MOST:
                break
        found[names[member]] = tuple(stand_ins)
    return found
